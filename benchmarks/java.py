"""Times exported Java beside Bouncy Castle, in interleaved rounds on a JVM with no flags.

Both sides go from a scalar and a point to the bytes of an affine product. Ours also checks that
the point is on the curve, and clears its work arrays. Before the timing, our classes give Sage's
answers, and each of Bouncy Castle's multiplications gives one of ecfast's products.
"""

import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rows import Row, show

import ecfast
from ecfast.cost.notes import processor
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
    """One of our functions, and the greatest ratio to its peer that meets the target."""

    curve: str
    method: str | None
    function: str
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


def contests() -> dict[Peer, list[Contest]]:
    return {
        on_curve("secp256k1", custom="secp256k1"): [
            Contest("secp256k1", None, "mul", 0.9),
            Contest("secp256k1", "glv-wnaf", "mul"),
        ],
        on_curve("secp256k1", custom="secp256k1", fixed=True): [
            Contest("secp256k1", None, "mul_base")
        ],
        on_curve("glv174"): [
            Contest("glv174", "glv-jsf", "mul", 0.1),
            Contest("glv174", None, "mul"),
        ],
        on_curve("P-256", custom="secp256r1"): [Contest("P-256", None, "mul")],
        x25519(): [Contest("Curve25519", "ladder", "mul_x")],
    }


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


@cache
def exported(name: str, method: str | None) -> JavaExport:
    curve = ecfast.curve(name).description
    settings = choose_settings(curve, method, {})
    class_name = re.sub(r"\W", "_", f"Kernel_{name}_{method}")
    return export_java(settings, java_plan(curve.equation.field), class_name)


def race(peer: Peer, contests: list[Contest]) -> tuple[list[Row], dict[str, float]]:
    """Time a peer and its rivals in a JVM of their own.

    Bouncy Castle's curves share their loops, which the JIT compiles best for one curve alone.
    """
    sources = {"BouncyCastle": (HERE / "BouncyCastle.java").read_text()}
    sources["Theirs"] = peer_work(peer, "Theirs")
    work = {peer.name: "Theirs.run"}
    rows: list[Row] = []
    exports = [exported(each.curve, each.method) for each in contests]
    for number, (contest, export) in enumerate(zip(contests, exports, strict=True)):
        name = f"{contest.curve}, {export.contents.settings.method.name}, {contest.function}"
        sources[f"Ours{number}"] = kernel_work(export, contest.function, f"Ours{number}")
        work[name] = f"Ours{number}.run"
        rows.append((name, peer.name, contest.target))
    methods = list(work.values())
    seconds = timed(
        sources, methods, exports=exports, libraries=[JAR], warm_up=DEFAULT_JVM, rounds=ROUNDS
    )
    return rows, {name: seconds[method] for name, method in work.items()}


def main() -> None:
    try:
        jdk = find_jdk()
        fetch_jar()
    except UnavailableError as error:
        print(f"The rows for Java are left out: {error}.")
        return
    races = [race(peer, rivals) for peer, rivals in contests().items()]
    rows = [row for own, _ in races for row in own]
    show(rows, {name: time for _, seconds in races for name, time in seconds.items()})
    print(f"Bouncy Castle {VERSION}; medians of {ROUNDS} rounds on {processor()}.\n{jdk.version}")


if __name__ == "__main__":
    main()
