"""Times exported Java beside Bouncy Castle, in interleaved rounds in one JVM with no flags.

Both sides go from a scalar and a point to the bytes of an affine product. Ours also checks that
the point is on the curve, and clears its work arrays. Before the timing, our classes give Sage's
answers, and each of Bouncy Castle's multiplications gives one of ecfast's products.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from rows import Row, processor, show

import ecfast
from ecfast.cost.selection import choose_settings
from ecfast.devices.java_timing import DEFAULT_JVM, kernel_work, timed
from ecfast.devices.jdk import find_jdk
from ecfast.errors import UnavailableError
from ecfast.export.java.source import JavaExport, export_java, java_plan

VERSION = "1.81"
HERE = Path(__file__).resolve().parent
JAR = HERE.parent / f"build/java/bcprov-jdk18on-{VERSION}.jar"
ROUNDS = 201
# RFC 7748's clamping leaves it as it is.
X25519_SCALAR = (1 << 254) + 8 * 3**150


class Peer(NamedTuple):
    """One of Bouncy Castle's multiplications, and the Java that makes it."""

    name: str
    expression: str


class Contest(NamedTuple):
    curve: str
    method: str | None
    function: str
    peer: Peer
    target: float | None = None


def numbers(*values: object) -> str:
    return ", ".join(f'"{each:x}"' for each in values)


def on_curve(name: str, *, custom: str | None = None, fixed: bool = False) -> Peer:
    """Give the multiplication on the custom curve of that name, or else on a generic one."""
    curve = ecfast.curve(name)
    p = curve.field.p
    a, b = (curve.description.equation.parameters[each] for each in "ab")
    made = f"BouncyCastle.generic({numbers(p, a, b, curve.order, curve.cofactor)})"
    if custom:
        made = f'BouncyCastle.custom("{custom}")'
    base = curve.generator
    k = 3**400 % curve.order
    product = int.from_bytes((k * base).to_bytes())
    kind = "fixedBase" if fixed else "variableBase"
    work = f"BouncyCastle.{kind}({made}, {numbers(base.x, base.y)}).checked({numbers(k, product)})"
    return Peer(f"{'custom' if custom else 'generic'} {name}{', comb' if fixed else ''}", work)


def x25519() -> Peer:
    u = (X25519_SCALAR * ecfast.curve("Curve25519").generator).x
    assert isinstance(u, int)
    expected = int.from_bytes(u.to_bytes(32, "little"))
    return Peer("X25519", f"BouncyCastle.x25519().checked({numbers(X25519_SCALAR, expected)})")


def contests() -> list[Contest]:
    secp256k1 = on_curve("secp256k1", custom="secp256k1")
    comb = on_curve("secp256k1", custom="secp256k1", fixed=True)
    generic = on_curve("glv174")
    return [
        Contest("secp256k1", None, "mul", secp256k1, 0.9),
        Contest("secp256k1", "glv-wnaf", "mul", secp256k1),
        Contest("secp256k1", None, "mul_base", comb),
        Contest("glv174", "glv-jsf", "mul", generic, 0.1),
        Contest("glv174", None, "mul", generic),
        Contest("P-256", None, "mul", on_curve("P-256", custom="secp256r1")),
        Contest("Curve25519", "ladder", "mul_x", x25519()),
    ]


def fetch_jar() -> None:
    """Have Maven fetch Bouncy Castle, unless it already has."""
    if JAR.exists():
        return
    if shutil.which("mvn") is None:
        raise UnavailableError("fetching Bouncy Castle needs Maven, as from `apt install maven`")
    options = [f"-Dartifact=org.bouncycastle:bcprov-jdk18on:{VERSION}"]
    options.append(f"-DoutputDirectory={JAR.parent}")
    if subprocess.run(["mvn", "-q", "-B", "dependency:copy", *options], check=False).returncode:
        sys.exit("Maven could not fetch Bouncy Castle.")


def peer_work(peer: Peer, class_name: str) -> str:
    return f"""final class {class_name} {{
    private static final BouncyCastle PEER = {peer.expression};

    static long run(int times) {{
        return PEER.repeat(times);
    }}
}}
"""


def main() -> None:
    try:
        jdk = find_jdk()
        fetch_jar()
    except UnavailableError as error:
        print(f"The rows for Java are left out: {error}.")
        return
    sources = {"BouncyCastle": (HERE / "BouncyCastle.java").read_text()}
    exports: dict[tuple[str, str | None], JavaExport] = {}
    work: dict[str, str] = {}
    rows: list[Row] = []
    for number, (name, method, function, peer, target) in enumerate(contests()):
        if (name, method) not in exports:
            curve = ecfast.curve(name).description
            settings = choose_settings(curve, method, {})
            plan = java_plan(curve.equation.field)
            exports[name, method] = export_java(settings, plan, f"Kernel{number}")
        export = exports[name, method]
        ours = f"{name}, {export.contents.settings.method.name}, {function}"
        sources[f"Ours{number}"] = kernel_work(export, function, f"Ours{number}")
        work[ours] = f"Ours{number}.run"
        if peer.name not in work:
            sources[f"Theirs{number}"] = peer_work(peer, f"Theirs{number}")
            work[peer.name] = f"Theirs{number}.run"
        rows.append((ours, peer.name, target))
    seconds = timed(
        sources,
        list(work.values()),
        exports=list(exports.values()),
        libraries=[JAR],
        warm_up=DEFAULT_JVM,
        rounds=ROUNDS,
    )
    show(rows, {name: seconds[method] for name, method in work.items()})
    print(f"Bouncy Castle {VERSION}; medians of {ROUNDS} rounds on {processor()}.\n{jdk.version}")


if __name__ == "__main__":
    main()
