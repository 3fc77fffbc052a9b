from ecfast._ext.ladders.base import Ladder
from ecfast._ext.table import Table

class MontgomeryLadder(Ladder):
    def __init__(self, table: Table, modulus: int, bits: int, x_only: bool) -> None: ...
