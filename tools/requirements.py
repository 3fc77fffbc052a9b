"""Prints the requirements in pyproject.toml, one a line: with the extras named, or the usual ones.

An editable install needs its build tools in the environment, and so turns build isolation off.
Its dependencies are installed first and apart, since some of them build from source.
"""

import sys
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text("utf-8"))
groups = [project["build-system"]["requires"], project["project"]["dependencies"]]
extras = project["project"]["optional-dependencies"]
# JupyterLab is large, so only `make notebook` installs it.
names = sys.argv[1:] or [name for name in extras if name != "notebook"]
for group in [*groups, *(extras[name] for name in names)]:
    print(*group, sep="\n")
