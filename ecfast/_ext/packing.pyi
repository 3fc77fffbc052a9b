from ecfast._ext.decoder import Decoder
from ecfast._ext.executor import Executor

class Packing:
    width: int
    def __init__(self, decoder: Decoder, stand_in: bytes) -> None: ...
    def scalars(self, executor: Executor, data: memoryview, size: int) -> bytes | int: ...
    def points(self, data: memoryview) -> bytes | int: ...
    def pack(
        self,
        out: memoryview,
        words: bytes,
        flags: bytes,
        inputs: memoryview | None,
        identity: bytes,
    ) -> None: ...
