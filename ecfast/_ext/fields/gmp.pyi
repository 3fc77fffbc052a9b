from ecfast._ext.fields.prime import PrimeArithmetic

class GmpArithmetic(PrimeArithmetic):
    def __init__(self, p: int, *, library: str) -> None: ...
