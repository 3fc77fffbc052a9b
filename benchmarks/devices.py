"""Measures exported C on an emulated Cortex-M4 and M0, beside hand-written libraries."""

import subprocess
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from device_peers import lenngren, micro_ecc

import ecfast
from ecfast.devices.base import Measurement
from ecfast.devices.cortex_m import M0, M4, NOT_CYCLES, CortexM
from ecfast.devices.toolchain import toolchains
from ecfast.errors import UnavailableError
from ecfast.export.choice import optimised, settings_for
from ecfast.export.contents import Contents
from ecfast.report.table import Table


class Entry(NamedTuple):
    """A kernel, and the most instructions, flash and stack that meet its target."""

    device: CortexM
    curve: str
    goal: str = "speed"
    target: tuple[int, int, int] | None = None
    method: str | None = None


FAMILIES = ["FourQ", "Ted127-glv4", "jac128gls4", "ted256glv", "Curve25519", "GLS254", "sect283k1"]
FAMILIES += ["glv174", "oef160", "P-384"]
ENTRIES = [
    Entry(M4, "secp256k1", target=(500_000, 14_000, 3000)),
    Entry(M4, "P-256", target=(800_000, 12_000, 2500)),
    Entry(M4, "P-256", "size", (2_500_000, 5000, 800)),
    Entry(M4, "eac358", "size", (1_600_000, 5000, 800), "eac"),
    *(Entry(M4, each) for each in FAMILIES),
    Entry(M0, "P-256", target=(7_000_000, 12_000, 2500)),
    Entry(M0, "P-256", "size"),
    *(Entry(M0, each) for each in ("secp256k1", "FourQ", "Curve25519", "GLS254")),
]


def peers_of(entry: Entry) -> dict[str, Callable[[], Measurement]]:
    peers: dict[str, Callable[[], Measurement]] = {}
    if entry[:3] == (M4, "P-256", "speed"):
        peers["Lenngren's assembly"] = lenngren
    if entry.curve in ("P-256", "secp256k1"):
        for_size = entry.goal == "size"
        name = "micro-ecc, small" if for_size else "micro-ecc, fast"
        peers[name] = partial(micro_ecc, entry.device.name, entry.curve, for_size=for_size)
    return peers


def cells(entry: Entry, code: str, measurement: Measurement) -> dict[str, object]:
    return {
        **{"processor": entry.device.name, "curve": entry.curve, "code": code},
        **{"instructions": round(measurement.cost), "flash": measurement.flash},
        **{"stack": measurement.stack, "ratio": None, "target": ""},
    }


def main() -> None:
    try:
        M4.require_tools()
    except UnavailableError as error:
        print(f"The rows for a Cortex-M are left out: {error}.")
        return
    rows = []
    missing = set()
    for entry in ENTRIES:
        curve = ecfast.curve(entry.curve).description
        plan = optimised(entry.device.plan(curve.equation.field), entry.goal)
        settings = settings_for(plan, curve, entry.method, {})
        (ours,) = entry.device.measure([Contents(settings, plan)])
        rows.append(cells(entry, f"{settings.method.name}, for {entry.goal}", ours))
        if entry.target:
            taken = ours.cost, ours.flash or 0, ours.stack or 0
            is_met = all(each <= most for each, most in zip(taken, entry.target, strict=True))
            rows[-1]["target"] = "met" if is_met else "MISSED"
        for name, measure in peers_of(entry).items():
            try:
                theirs = measure()
            except UnavailableError as error:
                missing.add(f"Some peers are left out: {error}.")
            else:
                rows.append(cells(entry, name, theirs) | {"ratio": ours.cost / theirs.cost})
    print(Table({key: key.capitalize() for key in rows[0]} | {"ratio": "Ours / theirs"}, rows))
    version = subprocess.check_output([toolchains(M4.name)[0].compiler[0], "--version"], text=True)
    print(*missing, f"{NOT_CYCLES} Built by {version.splitlines()[0]}.", sep="\n")


if __name__ == "__main__":
    main()
