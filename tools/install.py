"""Installs ecfast into a virtual environment, as an editable package.

Needs the standard library only. Importing an editable ecfast rebuilds whatever has changed, so the
build tools stay in the environment and build isolation is off. The other requirements, some of
which build from source, are installed by a second pip while the first one compiles.
"""

import argparse
import os
import subprocess
import sys
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
_REPORT_SECONDS = 10
_START = time.monotonic()

Command = list[str | Path]


def _report(text: str) -> None:
    print(f"[install] {time.monotonic() - _START:3.0f} s  {text}", file=sys.stderr, flush=True)


def run_together(jobs: dict[str, Command], environment: dict[str, str]) -> None:
    """Run the commands at once, saying which are still at work. A failure shows its output."""

    def run(command: Command) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False
        )

    with ThreadPoolExecutor(len(jobs)) as pool:
        labels = {pool.submit(run, command): label for label, command in jobs.items()}
        while running := [future for future in labels if not future.done()]:
            _report("; ".join(labels[future] for future in running))
            wait(running, _REPORT_SECONDS)
    for future, label in labels.items():
        if future.result().returncode:
            sys.stderr.buffer.write(future.result().stdout)
            sys.exit(f"This step failed: {label}.")


def at_lowest(requirements: list[str]) -> list[str]:
    """Pin each requirement that has a lower bound to that bound."""
    return [each.replace(">=", "==") for each in requirements]


def main() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    extras = project["project"]["optional-dependencies"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", type=Path)
    parser.add_argument("extras", nargs="+", choices=list(extras))
    parser.add_argument("--kernels", default="", help="all, or catalogue names with commas")
    parser.add_argument("--lowest", action="store_true", help="take the lowest declared versions")
    options = parser.parse_args()

    folder = options.environment.absolute()
    tools = [*project["build-system"]["requires"], "ninja"]
    requirements = list(project["project"]["dependencies"])
    for name in options.extras:
        requirements += extras[name]
    # The pip of Debian 12 does not know this option's short name.
    settings = [f"--config-settings=setup-args=-Dkernels={options.kernels}"]
    if options.lowest:
        tools = at_lowest(tools)
        requirements = at_lowest(requirements)
        settings.append(f"--config-settings=build-dir={folder / 'build'}")

    environment = os.environ | {"PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    # Most of Sage is never imported, so its bytecode is left to be compiled on first use.
    pip: Command = [folder / "bin/python", "-m", "pip", "install", "--no-compile"]
    editable: Command = ["--no-build-isolation", "--no-deps", *settings, "--editable", ROOT]
    run_together({"making the environment": [sys.executable, "-m", "venv", folder]}, environment)
    run_together({"installing the build tools": [*pip, *tools]}, environment)
    run_together(
        {
            # Naming the tools again keeps this pip from replacing one under the build.
            "installing Sage and the other requirements": [*pip, *tools, *requirements],
            "compiling ecfast": [*pip, *editable],
        },
        environment,
    )
    _report("done")


if __name__ == "__main__":
    main()
