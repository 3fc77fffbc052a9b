"""Runs the two commands in this process, or in one of their own."""

import shlex
import subprocess
import sys

from click.testing import CliRunner

import curvesearch.cli as search_cli
import ecfast.cli.main as ecfast_cli


def _run(main, arguments, code):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def ecfast(*arguments, code=0):
    return _run(ecfast_cli.main, arguments, code)


def curvesearch(line, code=0):
    return _run(search_cli.main, shlex.split(line), code)


def start_curvesearch(line):
    command = [sys.executable, "-c", "from curvesearch.cli import main; main()", *shlex.split(line)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
