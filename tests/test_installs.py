"""What is committed installs into a new environment, outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from specimens import EVERYTHING

pytestmark = pytest.mark.install
ROOT = Path(__file__).parent.parent
WITHOUT_SAGE = """
import ecfast, importlib.resources
curve = ecfast.curve("secp256k1")
assert curve.kernel().backend != "generic"
assert 2 * curve.generator == curve.generator + curve.generator
assert ecfast.cost.expected(curve, "naf").M > 1000
for path in ["ecfast/py.typed", "curvesearch/py.typed", "ecfast/_ext/point.pyi"]:
    package, _, name = path.partition("/")
    assert importlib.resources.files(package).joinpath(name).is_file()
"""


def run(*command, cwd, code=0, **environment):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    result = subprocess.run(
        command, cwd=cwd, env=inherited | environment, capture_output=True, text=True, check=False
    )
    assert result.returncode == code, result.stdout + result.stderr
    return result.stdout + result.stderr


def requirement(kind, folder):
    if kind == "git":
        # An older pip refuses a named requirement whose URL has no host.
        return ROOT.as_uri().replace("file://", "git+file://localhost", 1)
    run("git", "clone", "--quiet", ROOT, "clone", cwd=folder)
    # Unless it is asked for the sdist alone, `build` makes the wheel from the sdist.
    flags = ["--sdist"] * (kind == "sdist")
    run(sys.executable, "-m", "build", *flags, "--outdir", "dist", "clone", cwd=folder)
    (built,) = folder.glob("dist/*.whl" if kind == "wheel" else "dist/*.tar.gz")
    return built.as_uri()


@pytest.mark.parametrize("kind", ["wheel", "sdist", "git"] if EVERYTHING else ["wheel"])
def test_an_install(kind, tmp_path):
    source, programs = requirement(kind, tmp_path), tmp_path / "environment/bin"
    run(sys.executable, "-m", "venv", "environment", cwd=tmp_path)
    if kind == "wheel":
        run(programs / "pip", "install", f"ecfast @ {source}", cwd=tmp_path)
        run(programs / "python", "-c", WITHOUT_SAGE, cwd=tmp_path, CC="no-such-compiler")
        hidden = run(programs / "python", "-c", "import ecfast", cwd=tmp_path / "clone", code=1)
        assert "Start Python in another folder" in hidden
        find = "find", "--family", "j0", "--bits", "64"
        assert "passagemath" in run(programs / "curvesearch", *find, cwd=tmp_path, code=2)
    run(programs / "pip", "install", f"ecfast[passagemath] @ {source}", cwd=tmp_path)
    design = "design --security 128 --family j0 --out result"
    assert "x^3 + 5 over 2^256 - 1539" in run(
        programs / "curvesearch", *design.split(), cwd=tmp_path
    )
    assert "agree" in run(programs / "ecfast", "verify", "result/curve.json", cwd=tmp_path)
