from ecfast._ext.ladders.base import Ladder
from ecfast._ext.table import Table

class MixedWindow(Ladder):
    def __init__(self, table: Table, modulus: int, window: int) -> None: ...
