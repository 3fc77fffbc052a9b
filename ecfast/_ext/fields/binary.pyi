from collections.abc import Sequence

from ecfast._ext.fields.arithmetic import Arithmetic

class BinaryArithmetic(Arithmetic):
    def __init__(
        self,
        modulus: int,
        reciprocal: int,
        multiplication: str,
        reduction: str,
        w: int,
        chain: Sequence[tuple[int, int, int]] | None,
    ) -> None: ...
