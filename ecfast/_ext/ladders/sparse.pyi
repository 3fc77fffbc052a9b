from ecfast._ext.ladders.base import Ladder
from ecfast._ext.split import Splitter
from ecfast._ext.table import Table

class Sparse(Ladder):
    def __init__(
        self,
        table: Table,
        splitter: Splitter,
        modulus: int,
        recoding: str,
        entries: int,
        points: int = 1,
    ) -> None: ...
