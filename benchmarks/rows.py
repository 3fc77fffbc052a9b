"""Prints ratios beside their targets."""

from collections.abc import Iterable, Mapping

from ecfast.report.table import Table

# (work, peer, the greatest ratio that meets the target)
Row = tuple[str, str, float | None]


def show(rows: Iterable[Row], seconds: Mapping[str, float], unit: str = "us") -> None:
    scale = {"us": 1e6, "s": 1}[unit]

    def cells(name: str, peer: str, target: float | None) -> dict[str, object]:
        ratio = seconds[name] / seconds[peer]
        verdict = f"{target:.2f} {'met' if ratio <= target else 'MISSED'}" if target else ""
        times = {"ours": scale * seconds[name], "theirs": scale * seconds[peer]}
        return {"work": name, "peer": peer, "ratio": ratio, "target": verdict, **times}

    headings = {"work": "Work", "ours": unit, "peer": "Peer", "theirs": unit}
    table = Table(headings | {"ratio": "Ratio", "target": "Target"}, (cells(*row) for row in rows))
    print(table, end="\n\n", flush=True)
