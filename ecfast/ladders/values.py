"""Points inside a traced ladder, and what is known of them without running it."""

from abc import ABC, abstractmethod
from enum import Enum, auto
from typing import NamedTuple, NoReturn

from ecfast.formulas.bound import BoundSystem
from ecfast.ladders.integers import Integer, ScalarBranchError
from ecfast.ladders.tape import Span


class Form(Enum):
    """How a point is held. A user's coordinates have their `BoundSystem` in place of one."""

    # The identity, known as such while tracing. It takes no memory.
    IDENTITY = auto()
    # Affine, in the curve's own coordinates or in those of its formulas.
    OWN = auto()
    AFFINE = auto()
    # The formula set's two blocks: the cheapest to add, and the running point.
    ENTRY = auto()
    POINT = auto()
    # (x : z), without y.
    X_ONLY = auto()
    # Field elements that only named operations read.
    OPAQUE = auto()


class Deferred(ABC):
    """A block whose call waits until it is read, so that neighbouring calls can merge."""

    @abstractmethod
    def span(self) -> Span:
        """Record the call if that is still to do, and give its result."""


class Known(NamedTuple):
    """What tracing has shown of a point."""

    # It is this multiple of the ladder's point, in a subgroup of odd prime order.
    multiple: int | None = None
    # It is not the identity.
    is_finite: bool = False

    @classmethod
    def of_multiple(cls, multiple: int, order: int) -> "Known":
        return cls(multiple % order, multiple % order != 0)

    def times(self, factor: int, order: int) -> "Known":
        """Give what is known of a multiple of this point, in a subgroup of prime order."""
        if self.multiple is not None:
            return Known.of_multiple(self.multiple * factor, order)
        return Known(None, self.is_finite and factor % order != 0)


UNKNOWN = Known()
FINITE = Known(is_finite=True)
# The `z_tag` of every point that was lifted from affine coordinates.
Z_IS_ONE = object()


class Value:
    """A point inside a traced ladder. Only the group's methods can work on it."""

    __slots__ = (
        "conversions",
        "form",
        "infinity",
        "is_canonical",
        "known",
        "scale",
        "source",
        "z_tag",
    )

    def __init__(
        self,
        form: Form | BoundSystem,
        source: Span | Deferred | None,
        known: Known = UNKNOWN,
        *,
        scale: Span | None = None,
        infinity: Integer | None = None,
        is_canonical: bool = False,
        z_tag: object = None,
    ) -> None:
        self.form = form
        self.source = source
        self.known = known
        # The z that a table's entries left out. Their sums lie on an isomorphic curve.
        self.scale = scale
        # For a form that cannot hold the identity: a flag that is set if the point is at
        # infinity. If it is canonical, the coordinates are then those that a product must have.
        self.infinity = infinity
        self.is_canonical = is_canonical
        # Points with the same tag have the same z.
        self.z_tag = z_tag
        self.conversions: dict[Form | BoundSystem, Value] = {}

    @property
    def span(self) -> Span:
        assert self.source is not None
        if isinstance(self.source, Deferred):
            return self.source.span()
        return self.source

    @property
    def is_affine(self) -> bool:
        """Whether it is in a form that is cheap to add to another point."""
        return self.form in (Form.IDENTITY, Form.OWN, Form.AFFINE, Form.ENTRY)

    @property
    def point(self) -> NoReturn:
        raise ScalarBranchError("reads a point's value in Python")

    def moved(self, form: Form | BoundSystem, span: Span, known: Known | None = None) -> "Value":
        """Give the same point, or an image of it, in another block with the same scale and flag."""
        known = self.known if known is None else known
        return Value(form, span, known, scale=self.scale, infinity=self.infinity)

    def __repr__(self) -> str:
        return "<a point in a traced ladder>"
