from ecfast._ext.ladders.base import Ladder
from ecfast._ext.table import Table

class ChainLadder(Ladder):
    def __init__(self, table: Table, method: str, start: str) -> None: ...
