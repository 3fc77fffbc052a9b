from collections.abc import Sequence

from ecfast._ext.coordinates import Numbering
from ecfast._ext.table import Table

class Lifting: ...

class SquareRoots(Lifting):
    def __init__(
        self,
        table: Table,
        numbering: Numbering,
        numerator: bytes,
        denominator: bytes,
        chain: Sequence[tuple[int, int, int]],
        twos: int,
        unity: bytes,
    ) -> None: ...

class BinarySlopes(Lifting):
    def __init__(
        self,
        table: Table,
        numbering: Numbering,
        a: bytes,
        b: bytes,
        root_of_b: bytes,
        pivots: bytes,
    ) -> None: ...
