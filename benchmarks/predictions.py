"""Compares the predicted cost with the measured one, for every catalogue curve and method.

The arguments are the platforms. By default they are all that can be measured.
"""

import sys

import ecfast
from ecfast.devices.registry import DEVICES

TOLERANCE = 0.15


def report(platform: str) -> None:
    # Java has no binary fields.
    names = [
        each for each in ecfast.curves() if platform != "jvm" or ecfast.curve(each).field.p > 2
    ]
    table = ecfast.cost.compare(names, platform, measure=True)
    misses = [row for row in table if abs(row["ratio"] - 1) > TOLERANCE]
    for row in misses:
        print(f"{row['curve']}, {row['method']}: predicted {row['ratio']:.2f} of the measured cost")
    within = len(table) - len(misses)
    verdict = "met" if within >= 0.9 * len(table) else "MISSED"
    print(
        f"On {platform}, {within} of {len(table)} are within {TOLERANCE:.0%} "
        f"(nine in ten: {verdict}).",
        flush=True,
    )


def main() -> None:
    for platform in sys.argv[1:] or ["host", *DEVICES]:
        try:
            report(platform)
        except ecfast.UnavailableError as error:
            print(f"The platform {platform} is left out: {error}.")


if __name__ == "__main__":
    main()
