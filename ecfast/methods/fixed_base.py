"""The method of `mul_base`: one stored row for each window, so there are no doublings."""

from dataclasses import dataclass
from typing import Any

from ecfast.ladders.group import TracingGroup
from ecfast.ladders.values import Value
from ecfast.methods.base import Method, Settings

# Past this, reading a row costs more than the additions that it saves.
WIDEST_WINDOW = 6


@dataclass(frozen=True)
class FixedBase(Method):
    """For a subgroup whose order is a prime above 2^window."""

    constant_time = True

    @property
    def needs_subgroup(self) -> bool:
        return True

    @property
    def has_offline_phase(self) -> bool:
        return True

    def ladder(self, group: TracingGroup, k: Any, point: Value) -> Value:
        window = int(self.window or 1)
        (odd,) = group.split(k, 1, odd=True)
        digits = group.signed_digits(odd, window)[::-1]
        with group.offline():
            rows = [group.odd_multiples(point, 1 << (window - 1))]
            while len(rows) < len(digits):
                point = group.affine(group.double(point, window))
                rows.append(group.odd_multiples(point, 1 << (window - 1)))

        # Up to window i, the sum plus or minus that window's entry is odd, and is below
        # 2^(window (i + 1)) in size. While that is below the order, a fast addition is safe.
        safe = (group.order.bit_length() - 1) // window
        total = group.identity
        entry = rows[0][digits[0]]
        for at in range(len(digits)):
            # The next look-up overlaps with this addition.
            following = rows[at + 1][digits[at + 1]] if at + 1 < len(digits) else entry
            total = group.add_unsafe(total, entry) if at < safe else group.add(total, entry)
            entry = following
        return total


def fixed_base_settings(settings: Settings, widest: int = WIDEST_WINDOW) -> Settings:
    """Give the settings of this method over another's formulas."""
    window = min(widest, settings.curve.group.order.bit_length() - 1)
    return Settings(settings.curve, FixedBase("fixed-base", window=window), settings.points)
