from ecfast._ext.fields.arithmetic import Arithmetic

class PrimeArithmetic(Arithmetic):
    def __init__(self, p: int, *, euclid: bool = False) -> None: ...
