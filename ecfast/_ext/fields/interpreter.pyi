from collections.abc import Mapping

from ecfast._ext.table import Table

class InterpretedTable(Table):
    def __init__(
        self,
        p: int,
        programs: Mapping[str, tuple[list[int], list[tuple[str | int, ...]], list[int]]],
        *,
        euclid: bool = False,
    ) -> None: ...
