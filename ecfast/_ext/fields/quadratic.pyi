from ecfast._ext.fields.arithmetic import Arithmetic

class QuadraticArithmetic(Arithmetic):
    def __init__(self, p: int, alpha: int, gamma: int) -> None: ...
