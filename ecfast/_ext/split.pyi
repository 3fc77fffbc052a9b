from collections.abc import Sequence

class Splitter:
    def __init__(
        self,
        dimension: int,
        bits: int,
        quotients: Sequence[tuple[int, int, Sequence[int]]] = (),
        scalar_bits: int = 0,
        shift: int = 0,
        parities: Sequence[Sequence[int]] = (),
    ) -> None: ...
    @property
    def bits(self) -> int: ...
    @property
    def part_words(self) -> int: ...
    @property
    def word_products(self) -> int: ...
    def parts(self, scalar: bytes) -> tuple[int, ...]: ...
