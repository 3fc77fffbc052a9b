from collections.abc import Mapping

from ecfast._ext.fields.arithmetic import Arithmetic
from ecfast._ext.table import Table

class InterpretedTable(Table):
    def __init__(
        self,
        field: Arithmetic,
        programs: Mapping[str, tuple[list[int], list[tuple[str | int, ...]], list[int]]],
        lookups: Mapping[str, int],
    ) -> None: ...
    @property
    def field(self) -> Arithmetic: ...
