"""Prints every requirement in pyproject.toml, one a line.

An editable install needs its build tools in the environment, and so turns build isolation off.
Its dependencies are installed first and apart, since some of them build from source.
"""

import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text("utf-8"))
groups = [project["build-system"]["requires"], project["project"]["dependencies"]]
# JupyterLab is large, so `make notebook` installs it.
extras = project["project"]["optional-dependencies"] | {"notebook": []}
for group in [*groups, *extras.values()]:
    print(*group, sep="\n")
