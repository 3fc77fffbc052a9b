INSTRUCTION_HOOK: int
ACCESS_HOOK: int

class Observer:
    def __init__(
        self, flash: bytes, start: int, kernel_end: int, read: int, write: int, status_register: int
    ) -> None: ...
    @property
    def address(self) -> int: ...
    def take(self) -> tuple[int, int, int, int, int | None]: ...
