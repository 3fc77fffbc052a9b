"""Compares the predicted time with the measured one, for every catalogue curve and method."""

import ecfast

TOLERANCE = 0.15


def main() -> None:
    table = ecfast.cost.compare(ecfast.curves(), measure=True)
    misses = [row for row in table if abs(row["ratio"] - 1) > TOLERANCE]
    for row in misses:
        print(f"{row['curve']}, {row['method']}: predicted {row['ratio']:.2f} of the measured time")
    within = len(table) - len(misses)
    verdict = "met" if within >= 0.9 * len(table) else "MISSED"
    print(f"{within} of {len(table)} are within {TOLERANCE:.0%} (nine in ten: {verdict}).")


if __name__ == "__main__":
    main()
