from collections.abc import Sequence

from ecfast._ext.fields.arithmetic import Arithmetic

class OptimalArithmetic(Arithmetic):
    def __init__(
        self,
        p: int,
        degree: int,
        alpha: int,
        multiplication: str,
        reduction: str,
        chain: Sequence[tuple[int, int, int]] | None,
    ) -> None: ...
