"""Compiles exported Java, many classes at a time, and calls them in one JVM."""

import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

import ecfast
from ecfast.cost.selection import choose_settings
from ecfast.devices.jdk import compiled
from ecfast.export.java.source import export_java, java_plan

FLAGS = ["-Xlint:all", "-Xlint:-options", "-Werror"]
DRIVER = {"Driver": (Path(__file__).parent / "Driver.java").read_text()}


def exported(class_name, curve, method=None, **options):
    curve = ecfast.curve(curve)
    settings = choose_settings(curve.description, method, options)
    return export_java(settings, java_plan(curve.field.model), class_name)


def exported_kernel(class_name, kernel):
    return export_java(kernel.settings, java_plan(kernel.curve.field.model), class_name)


class JavaError(Exception):
    pass


class JavaClass:
    """A class in the driver's JVM, with the methods of `building.Library`."""

    def __init__(self, name, process):
        self._name, self._process = name, process
        self.sizes = _Constants(self)

    def ask(self, member, *arguments):
        words = [f"x{e.hex()}" if isinstance(e, bytes) else str(e).lower() for e in arguments]
        print(self._name, member, *words, file=self._process.stdin, flush=True)
        return self._process.stdout.readline().strip()

    def invoke(self, method, *arguments):
        """Give the result, and what the first argument then holds."""
        answer = self.ask(method, *arguments)
        if not (match := re.fullmatch(r"(-?\d+) x(\w*)", answer)):
            raise JavaError(answer)
        return int(match[1]), bytes.fromhex(match[2])

    def call(self, method, size, *arguments):
        return self.invoke(method, b"\xa5" * self.sizes[size], *arguments)

    def scalar(self, k):
        return k.to_bytes(self.sizes["SCALAR_BYTES"])

    def ecdh(self, k, encoded):
        return self.call("ecdh", "SECRET_BYTES", self.scalar(k), encoded, len(encoded))


class _Constants(dict):
    def __init__(self, owner):
        self._owner = owner

    def __missing__(self, name):
        text = self._owner.ask(name)
        self[name] = text == "true" if name == "CONSTANT_TIME" else int(text)
        return self[name]


@contextmanager
def running(exports, other_sources=None):
    """Give the classes by name, and their folder. Each export has passed `check_class`."""
    sources = {each.class_name: each.source for each in exports} | (other_sources or {})
    with compiled(DRIVER | sources, flags=FLAGS) as classes:
        command = [classes.jdk.java, "-XX:TieredStopAtLevel=1", "-cp", classes.classpath, "Driver"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, text=True, **pipes) as process:
            loaded = {name: JavaClass(name, process) for name in sources}
            for each in exports:
                check_class(classes.folder, each.class_name)
                verdict = loaded[each.class_name].ask("main")
                assert verdict == f"ok: {each.answers} known answers, 0 wrong", each.contents.curve
            yield loaded, classes


def check_class(folder, name):
    """It is one class file for Java 8 that uses only java.lang, and HotSpot will compile it."""
    assert list(folder.glob(f"{name}$*")) == []
    version, classes, fields, code_bytes = read_class(folder / f"{name}.class")
    assert version == 52
    foreign = {each for each in classes if not re.fullmatch(r"java/lang/\w+|\[.*", each)}
    # That is the type of System.out, which only `main` uses.
    assert foreign - {"java/io/PrintStream"} == {name}
    is_static_and_final = 0x18
    assert all(flags & is_static_and_final == is_static_and_final for flags in fields)
    assert max(size for method, size in code_bytes if method != "<clinit>") <= 8000


def read_class(path):
    """Give a class file's version, the classes that it names, its fields' flags, and its code."""
    with path.open("rb") as file:

        def number(size):
            return int.from_bytes(file.read(size))

        def members():
            for _ in range(number(2)):
                flags, name, _ = number(2), pool[number(2)], number(2)
                attributes = {pool[number(2)]: file.read(number(4)) for _ in range(number(2))}
                yield flags, name, attributes

        version = number(8) & 0xFFFF
        count, pool, classes = number(2), [None], []
        while len(pool) < count:
            tag = number(1)
            if tag == 1:
                pool.append(file.read(number(2)).decode())
                continue
            value = number({5: 8, 6: 8, 7: 2, 8: 2}.get(tag, 4))
            pool += [None, None] if tag in (5, 6) else [None]
            if tag == 7:
                classes.append(value)
        file.read(6)
        assert number(2) == 0
        fields = [flags for flags, _, _ in members()]
        code = [(name, int.from_bytes(found["Code"][4:8])) for _, name, found in members()]
    return version, [pool[each] for each in classes], fields, code
