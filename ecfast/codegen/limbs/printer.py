"""What a printer for any language shares: it leaves out the values that nothing reads."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from ecfast.codegen.limbs.nodes import Expression, Let, Statement, Variable


class UnknownNodeError(TypeError):
    """A printer has met a node that it has no form for."""

    def __init__(self, printer: "Printer", node: Expression | Statement) -> None:
        super().__init__(f"{type(printer).__name__} cannot print a {type(node).__name__}")


class Printer(ABC):
    """Prints statements, one to a line. It raises `UnknownNodeError` for any that it lacks."""

    def __init__(self) -> None:
        self._read: set[Variable] = set()

    def lines(self, statements: Sequence[Statement]) -> list[str]:
        """Print a function's body. It goes backwards, so that every read precedes its `Let`."""
        self._read = set()
        lines = []
        for statement in reversed(statements):
            if not isinstance(statement, Let) or statement.variable in self._read:
                lines.append(self.statement(statement))
        return lines[::-1]

    def name(self, variable: Variable) -> str:
        """Print a variable, and note that its definition is needed."""
        self._read.add(variable)
        return f"t{variable.number}"

    @abstractmethod
    def statement(self, node: Statement) -> str:
        """Print one statement. Every variable in it must go through `name`."""
