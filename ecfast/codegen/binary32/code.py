"""C functions under construction, each with a bound on the stack that it uses."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from ecfast.codegen.syntax import c_function

_WORD_BYTES = 4
# A Thumb function saves at most r4 to r11 and lr, which is 36 bytes, and pads its frame to a
# multiple of 8. No call here has more than the four arguments that registers hold.
_FRAME_BYTES = 40
# Thumb-1 computes in eight registers, so a function may spill its arguments and a loop's counter
# and pointers. One that keeps more values alive says so, with `Code.spill`.
_SPILLED_WORDS = 6
# A function that only calls others needs a saved register or a spill for each pointer that it
# passes, and beyond those only lr, the frame pointer and padding.
_CALLER_WORDS = 4
# A loop costs about as much code as this many copies of a short body.
_LOOP_COPIES = 2


@dataclass(frozen=True)
class Function:
    """A definition, and the most bytes of stack that a call of it uses."""

    name: str
    text: str
    stack_bytes: int
    callees: tuple["Function", ...]


class Index(NamedTuple):
    """A step of `Code.each`: its number, and whether C has that number in the variable `i`."""

    number: int
    in_loop: bool = False

    def plus(self, offset: int = 0) -> str:
        """Give the C for the step's number plus an offset."""
        if not self.in_loop:
            return str(self.number + offset)
        return f"i + {offset}" if offset else "i"

    def twice(self, offset: int) -> str:
        """Give the C for twice the step's number plus an offset."""
        return f"2 * {self.plus(offset)}" if self.in_loop else str(2 * self.number + offset)


class Code:
    """The body of one function. It counts the arrays that it declares and the calls it makes."""

    def __init__(self, *, for_size: bool = False) -> None:
        self.for_size = for_size
        self.lines: list[str] = []
        self._depth = 0
        self._names: list[str] = []
        self._words = 0
        self._only_calls = True
        self._pointers: set[str] = set()
        self._callees: dict[str, Function] = {}

    @property
    def callees(self) -> tuple[Function, ...]:
        return tuple(self._callees.values())

    @property
    def stack_bytes(self) -> int:
        """Bound the stack by this frame and the deepest callee's, since none is ever inlined."""
        beneath = max((each.stack_bytes for each in self.callees), default=0)
        frame = _FRAME_BYTES + _WORD_BYTES * _SPILLED_WORDS
        if self._only_calls:
            frame = min(frame, _WORD_BYTES * (_CALLER_WORDS + len(self._pointers)))
        return frame + _WORD_BYTES * self._words + beneath

    def write(self, *lines: str) -> None:
        self._only_calls = False
        self._append(*lines)

    def _append(self, *lines: str) -> None:
        self.lines += ["    " * self._depth + line for line in lines]

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        """Enclose what is written meanwhile in braces, after a loop's head or a condition."""
        self.write(f"{head} {{".lstrip())
        self._depth += 1
        yield
        self._depth -= 1
        self.write("}")

    def name(self, stem: str) -> str:
        """Give a name that nothing else in the function has."""
        earlier = self._names.count(stem)
        self._names.append(stem)
        return f"{stem}{earlier + 1}" if earlier else stem

    def array(self, stem: str, words: int) -> str:
        """Declare an array on the stack, and give its name. A compiler may align it to 8 bytes."""
        name = self.name(stem)
        self._append(f"limb {name}[{words}];")
        self._words += words + words % 2
        return name

    def spill(self, words: int) -> None:
        """Allow for so many more values that may not fit the registers."""
        self._words += words

    def result(self, function: Function, *arguments: str) -> str:
        """Give the expression of a call."""
        self._callees[function.name] = function
        return f"{function.name}({', '.join(arguments)})"

    def call(self, function: Function, *arguments: str) -> None:
        self._pointers.update(arguments)
        self._append(f"{self.result(function, *arguments)};")

    def each(self, count: int, step: Callable[[Index], list[str]], *, unrolled: int) -> None:
        """Write `count` steps, each in a scope of its own.

        Consecutive steps with the same text are a loop if there are more than `unrolled` of them.
        """
        most = min(unrolled, _LOOP_COPIES) if self.for_size else unrolled
        for lines, run in groupby(range(count), lambda number: step(Index(number, in_loop=True))):
            numbers = list(run)
            if len(numbers) > most:
                with self.block(f"for (int i = {numbers[0]}; i <= {numbers[-1]}; i++)"):
                    self.write(*lines)
            elif len(lines) == 1:
                self.write(*(step(Index(number))[0] for number in numbers))
            else:
                for number in numbers:
                    with self.block(""):
                        self.write(*step(Index(number)))

    def function(self, name: str, parameters: str, comment: str, returns: str = "void") -> Function:
        """Finish the function."""
        head = f"/* {comment} */\nstatic __attribute__((noinline, unused)) {returns} {name}"
        text = c_function(f"{head}({parameters})", self.lines)
        return Function(name, text, self.stack_bytes, self.callees)


def after(pointer: str, words: int) -> str:
    """Give the C for a pointer so many words on."""
    return f"{pointer} + {words}" if words else pointer


def opaque(name: str, value: str) -> list[str]:
    """Declare a word whose origin the compiler cannot see."""
    return [f"limb {name} = {value};", f"ECFAST_BARRIER({name});"]


def opaque_store(array: str, index: Index, value: str) -> list[str]:
    """Store a word through a barrier, so that no compiler makes a loop of it memcpy or memset."""
    return [*opaque("word", value), f"{array}[{index.plus()}] = word;"]


def with_callees(functions: Iterable[Function]) -> dict[str, str]:
    """Give the definitions of functions and of all that they call, by name, callees first."""
    definitions: dict[str, str] = {}
    for function in functions:
        definitions |= with_callees(function.callees) | {function.name: function.text}
    return definitions
