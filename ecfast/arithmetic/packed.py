"""Batches in packed buffers and NumPy arrays, with no Python object for each point."""

import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from ecfast._ext.batch import Packing
from ecfast.arithmetic.batches import at_index, in_chunks
from ecfast.arithmetic.ladders import Domain
from ecfast.arithmetic.point import Point
from ecfast.errors import EcfastError, InvalidTypeError, InvalidValueError, as_integer, as_list
from ecfast.model.field import FiniteField

if TYPE_CHECKING:
    from ecfast.arithmetic.curve import Curve
    from ecfast.arithmetic.kernel import Kernel


def is_packed(value: Any) -> bool:
    """Bytes, or rows of them. A flat NumPy array is a sequence of numbers."""
    if hasattr(value, "dtype"):
        return bool(value.dtype == "uint8" and value.ndim == 2)
    return isinstance(value, bytes | bytearray | memoryview)


def _rows(data: Any, width: int, what: str) -> memoryview:
    view = memoryview(data)
    row = (view.shape or ())[1:]
    if view.itemsize != 1 or list(row) not in ([], [width]) or view.nbytes % width:
        raise InvalidValueError(f"packed {what} are rows of {width} bytes on this curve")
    return view.cast("B") if view.c_contiguous and view.nbytes else memoryview(view.tobytes())


def _packing(curve: "Curve") -> Packing:
    field: FiniteField = curve.field.model
    coefficients, largest = (1, field.size - 1) if field.is_binary else (field.degree, field.p - 1)
    return Packing(curve.kernel().table, coefficients, largest, curve.generator._words)


def _affine_identity(curve: "Curve") -> bytes:
    return curve.identity._words if curve.identity.is_affine else b""


def _no_encoding(index: int) -> EcfastError:
    return at_index(index, InvalidValueError("an Edwards point at infinity has no encoding"))


def _read(curve: "Curve", packing: Packing, rows: memoryview, start: int) -> bytes:
    if isinstance(words := packing.points(rows), int):
        error = InvalidValueError(f"the packed point is not on the curve {curve.equation}")
        raise at_index(start + words, error)
    return words


def pack_points(curve: "Curve", points: Iterable[Point]) -> bytes:
    packing, points = _packing(curve), as_list(points, "the points")
    for index, point in enumerate(points):
        curve._require_own(point)
        if not (point.is_affine or point.is_identity):
            raise _no_encoding(index)
    out, flags = bytearray(packing.width * len(points)), bytes(p._at_infinity for p in points)
    words = b"".join(point._words for point in points)
    packing.pack(memoryview(out), words, flags, None, _affine_identity(curve))
    return bytes(out)


def unpack_points(curve: "Curve", data: Any, start: int = 0) -> list[Point]:
    if not is_packed(data):
        raise InvalidTypeError(
            f"packed points are bytes or rows of uint8, not {type(data).__name__}"
        )
    packing, size = _packing(curve), len(curve.generator._words)
    rows = _rows(data, packing.width, "points")
    words, membership = _read(curve, packing, rows, start), curve.cofactor == 1 or None
    return [
        Point._make(curve, words[at * size : (at + 1) * size], False, membership)
        if prefix
        else curve.identity
        for at, prefix in enumerate(rows[:: packing.width])
    ]


def multiply_packed(kernel: "Kernel", scalars: Any, points: Any, threads: int | None) -> Any:
    """The result is packed: a NumPy array if an input is one, and otherwise a bytearray."""
    if not kernel._runs_batches:
        raise InvalidValueError(f"the method {kernel.method} takes lists, not packed buffers")
    job = _Job(kernel, scalars, points)
    for _ in in_chunks(kernel, job.count, threads, job.run):
        pass
    if any(hasattr(each, "dtype") for each in (scalars, points)):
        return sys.modules["numpy"].frombuffer(job.out, "uint8").reshape(job.count, job.width)
    return job.out


class _Job:
    def __init__(self, kernel: "Kernel", scalars: Any, points: Any) -> None:
        curve, group = kernel.curve, kernel.settings.curve.group
        self.kernel, self.packing, self.size = kernel, _packing(curve), curve.scalar_size
        self.width = self.packing.width
        if is_packed(scalars):
            self.scalars: Any = _rows(scalars, self.size, "scalars")
            self.count = len(self.scalars) // self.size
        elif isinstance(scalars, Iterable):
            self.scalars = scalars if isinstance(scalars, Sequence) else list(scalars)
            self.count = len(self.scalars)
        else:
            raise InvalidTypeError("mul_many takes a sequence of scalars and one of points")

        self.splits = kernel.settings.method.dimension > 1
        self.is_single = isinstance(points, Point)
        if self.is_single:
            self.domain = kernel._domain(points)
        else:
            is_proven = group.is_odd_prime and (self.splits or group.cofactor == 1)
            self.domain = Domain.SUBGROUP if is_proven else Domain.CURVE
        if not is_packed(points):
            points = pack_points(curve, [points] if self.is_single else points)
        self.points = _rows(points, self.width, "points")
        if not self.is_single and (given := len(self.points) // self.width) != self.count:
            raise InvalidValueError(f"there are {self.count} scalars but {given} points")
        self.out = bytearray(self.count * self.width)

    def run(self, start: int, stop: int) -> None:
        kernel, curve, count = self.kernel, self.kernel.curve, stop - start
        span = slice(start * self.width, stop * self.width)
        rows = memoryview(bytes(self.points) * count) if self.is_single else self.points[span]
        words = _read(curve, self.packing, rows, start)
        if self.splits and curve.cofactor > 1 and not self.is_single:
            self._require_members(rows, words, start, count)
        products, flags = kernel._runner.batch(self.domain, count).run(
            self._scalars(start, stop), words
        )
        identity = _affine_identity(curve)
        if identity and 1 in flags:
            raise _no_encoding(start + flags.index(1))
        self.packing.pack(memoryview(self.out)[span], products, flags, rows, identity)

    def _scalars(self, start: int, stop: int) -> bytes:
        ladder = self.kernel._ladder(self.domain)
        if isinstance(self.scalars, memoryview):
            some = self.scalars[start * self.size : stop * self.size]
            if isinstance(encoded := self.packing.scalars(ladder, some, self.size), int):
                raise at_index(start + encoded, self.kernel._too_long())
            return encoded
        parts = []
        for index, k in enumerate(self.scalars[start:stop], start):
            try:
                parts.append(ladder.encode(as_integer(k, "a scalar")))
            except EcfastError as error:
                raise at_index(index, error) from None
        return b"".join(parts)

    def _require_members(self, rows: memoryview, words: bytes, start: int, count: int) -> None:
        """The order annihilates a member. Where other points share that, each is asked itself."""
        curve = self.kernel.curve
        checker = curve.kernel("wnaf")
        order = checker._ladder(Domain.CURVE).encode(curve.order)
        products, flags = checker._runner.batch(Domain.CURVE, count).run(order * count, words)
        expected = curve.identity._words * count, bytes([curve.identity._at_infinity]) * count
        if (products, flags) != expected or not curve.description.group.holds_all_torsion:
            for index, point in enumerate(unpack_points(curve, rows, start), start):
                try:
                    self.kernel._require_member(point)
                except EcfastError as error:
                    raise at_index(index, error) from None
