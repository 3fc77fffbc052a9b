"""Finds a JDK, compiles Java sources with it, and runs the classes."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from ecfast.errors import UnavailableError

_HOW_TO_GET = (
    "install a JDK of version 9 or later, as with `apt install default-jdk-headless` or "
    "`brew install openjdk`, and put it on PATH or set JAVA_HOME"
)
# The compiler runs for seconds, in which the optimising JIT would cost more than it gains.
_JAVAC_FLAGS = ("-J-XX:+IgnoreUnrecognizedVMOptions", "-J-XX:TieredStopAtLevel=1", "-proc:none")
# The oldest Java that exported classes serve. Newer compilers warn that it is old.
_RELEASE = ("--release", "8", "-Xlint:-options")
_SHOWN_CHARACTERS = 2000


def _run(command: Sequence[str | Path], given: str = "") -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command, input=given, capture_output=True, text=True, errors="replace", check=False
        )
    except OSError as error:
        raise UnavailableError(f"cannot run {command[0]}: {error.strerror}") from None


def _require_success(result: subprocess.CompletedProcess[str], what: str) -> None:
    if result.returncode:
        printed = (result.stderr or result.stdout).strip()[:_SHOWN_CHARACTERS]
        raise UnavailableError(f"{what} failed with status {result.returncode}: {printed}")


@dataclass(frozen=True)
class Jdk:
    """A compiler, and the JVM beside it."""

    javac: Path
    java: Path

    @cached_property
    def version(self) -> str:
        """What the JVM says of itself, on several lines."""
        result = _run([self.java, "-version"])
        _require_success(result, f"{self.java} -version")
        return result.stderr.strip()


def find_jdk() -> Jdk:
    """Give the JDK at JAVA_HOME, or else the one whose compiler is on PATH."""
    return _jdk_in(os.environ.get("JAVA_HOME", ""), os.environ.get("PATH", os.defpath))


@lru_cache(maxsize=1)
def _jdk_in(home: str, path: str) -> Jdk:
    javac = shutil.which("javac", path=str(Path(home, "bin")) if home else path)
    java = javac and shutil.which("java", path=str(Path(javac).resolve().parent))
    if javac is None or java is None:
        place = f"in JAVA_HOME, which is {home}" if home else "on PATH"
        raise UnavailableError(f"there is no javac with its java {place}; {_HOW_TO_GET}")
    return Jdk(Path(javac), Path(java))


@dataclass(frozen=True)
class Classes:
    """Compiled classes, and the libraries that they use."""

    jdk: Jdk
    folder: Path
    libraries: tuple[Path, ...]

    @property
    def classpath(self) -> str:
        return os.pathsep.join(map(str, (self.folder, *self.libraries)))

    def run(
        self, main: str, *arguments: str, flags: Sequence[str] = (), given: str = ""
    ) -> subprocess.CompletedProcess[str]:
        """Run a class's `main` in a new JVM, with `given` as its standard input."""
        return _run([self.jdk.java, *flags, "-cp", self.classpath, main, *arguments], given)

    def output(self, main: str, *arguments: str, flags: Sequence[str] = (), given: str = "") -> str:
        """Give what `run` prints, and refuse a run that fails."""
        result = self.run(main, *arguments, flags=flags, given=given)
        _require_success(result, f"the Java class {main}")
        return result.stdout


@contextmanager
def compiled(
    sources: Mapping[str, str], libraries: Sequence[Path] = (), flags: Sequence[str] = ()
) -> Iterator[Classes]:
    """Compile sources, by class name, as Java 8 in a temporary folder. `libraries` are jars."""
    jdk = find_jdk()
    with tempfile.TemporaryDirectory() as name:
        classes = Classes(jdk, Path(name), tuple(libraries))
        paths = [classes.folder / f"{each}.java" for each in sources]
        for path, source in zip(paths, sources.values(), strict=True):
            path.write_text(source, encoding="ascii")
        options = [*_JAVAC_FLAGS, *_RELEASE, *flags, "-cp", classes.classpath]
        _require_success(_run([jdk.javac, *options, *paths]), str(jdk.javac))
        yield classes
