"""What the chain method that drops Z returns."""

from typing import ClassVar

from ecfast.model.equation import Model


class XPower(int):
    """A power of the result's x, as an int whose type and attribute say which."""

    name: ClassVar[str]
    power: ClassVar[int]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({int(self)})"

    def __str__(self) -> str:
        return str(int(self))


class X(XPower):
    """x itself, on a curve with ab != 0."""

    name, power = "x", 1
    x = property(int)


class XSquared(XPower):
    """Where j = 1728, P and phi(P) end in the same state, so only x^2 is known."""

    name, power = "x_squared", 2
    x_squared = property(int)


class XCubed(XPower):
    """Where j = 0, P and phi(P) end in the same state, so only x^3 is known."""

    name, power = "x_cubed", 3
    x_cubed = property(int)


def recoverable_power(equation: Model) -> type[XPower]:
    return XCubed if equation.a == 0 else XSquared if equation.b == 0 else X
