from collections.abc import Sequence

from ecfast._ext.table import Table

def square_root(
    table: Table, element: bytes, unity: bytes, chain: Sequence[tuple[int, int, int]], twos: int
) -> bytes: ...
