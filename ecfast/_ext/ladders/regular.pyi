from ecfast._ext.ladders.base import Ladder
from ecfast._ext.split import Splitter
from ecfast._ext.table import Table

class _Windowed(Ladder):
    def __init__(
        self,
        table: Table,
        splitter: Splitter,
        modulus: int,
        window: int,
        complete_windows: int,
        corrects: bool,
    ) -> None: ...

class Window(_Windowed): ...
class SignAligned(_Windowed): ...

class FixedBase(Ladder):
    def __init__(
        self,
        table: Table,
        splitter: Splitter,
        modulus: int,
        window: int,
        complete_windows: int,
        base: bytes,
    ) -> None: ...
