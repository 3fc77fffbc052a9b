"""The known answers that an exported kernel's `main` checks. The products are Sage's."""

import random
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ecfast.eac.chains import chi
from ecfast.eac.results import recoverable_power
from ecfast.exact.curves import multiple
from ecfast.exact.samples import edge_scalars
from ecfast.export.contents import Contents
from ecfast.formats.points import encode_sec1
from ecfast.model.equation import Affine, Coordinates

_RANDOM_CASES = 8
# The arguments that each function takes after `out`, in the test's own variables.
_ARGUMENTS = {
    "mul": "key, point",
    "mul_subgroup": "key, point",
    "mul_base": "key",
    "ecdh": "key, point, length",
    "ecdh_cofactor": "key, point, length",
    "encode": "point, key[0]",
    "decode": "point, length",
    "mul_x": "key, point",
    "mul_chain": "key, point",
}


class Answer(NamedTuple):
    """One call, what it returns, and the bytes that its output starts with."""

    function: str
    key: bytes
    point: bytes
    status: int
    output: bytes = b""


class _Answers:
    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._sizes = contents.sizes
        self._equation = contents.curve.equation
        self._model = self._equation.model
        self._group = contents.curve.group
        self._random = random.Random(0)
        limit = 256**contents.scalar_bytes
        edges = edge_scalars(contents.curve, self._random)
        self._scalars = [k for k in edges if 0 <= k < limit] + [limit - 1]
        self._scalars += [self._random.randrange(self._group.order) for _ in range(_RANDOM_CASES)]
        self._few = [*self._scalars[:5], self._group.order, *self._scalars[-4:]]
        self._few = [k for k in self._few if k < limit]

    def _key(self, k: int) -> bytes:
        return k.to_bytes(self._contents.scalar_bytes)

    def _own(self, point: Affine | None) -> Coordinates:
        return self._equation.from_model(point)

    def _sec1(self, point: Affine | None, *, compressed: bool) -> bytes:
        return encode_sec1(self._equation, self._own(point), compressed=compressed)

    def all(self) -> Iterator[Answer]:
        group = self._group
        member = multiple(self._model, self._random.randrange(1, group.order), group.generator)
        members = [each for each in (member, group.generator) if not self._own(each).at_infinity]
        outsiders = list(self._outsiders())
        for base, scalars in zip(members, (self._scalars, self._few), strict=False):
            yield from self._products("mul", base, scalars)
            yield from self._products("mul_subgroup", base, scalars)
            yield from self._exchanges(base)
        for base in outsiders:
            yield from self._products("mul", base, self._few)
            yield from self._exchanges(base)
        if group.generator in members:
            yield from self._products("mul_base", group.generator, self._scalars)
        yield from self._bad_points()
        if self._contents.has_mul_x:
            for base in members + outsiders:
                yield from self._x_products(base)
        # A bound of no steps is that of a group so small that even the last step may fail.
        if self._contents.chain is not None and self._contents.chain.resolved_start.longest:
            yield from self._chains(members[0])

    def _outsiders(self) -> Iterator[Affine | None]:
        """Give a few points of the whole curve, and their parts of small order."""
        for point in islice(self._model.points(), 2 if self._group.cofactor > 1 else 0):
            for each in (point, multiple(self._model, self._group.order, point)):
                if not self._own(each).at_infinity:
                    yield each

    def _products(self, function: str, base: Affine | None, scalars: list[int]) -> Iterator[Answer]:
        point = self._sizes.point(self._own(base))
        for k in scalars:
            product = self._own(multiple(self._model, k, base))
            output = b"" if product.at_infinity else self._sizes.point(product)
            yield Answer(function, self._key(k), point, int(product.at_infinity), output)

    def _exchanges(self, base: Affine | None) -> Iterator[Answer]:
        is_valid = base is not None and multiple(self._model, self._group.order, base) is None
        point = self._sizes.point(self._own(base))
        for compressed in (False, True):
            encoded = self._sec1(base, compressed=compressed)
            yield Answer("encode", bytes([compressed]), point, len(encoded), encoded)
            yield Answer("decode", b"", encoded, 0 if is_valid else -1, point if is_valid else b"")
            for k in self._few if is_valid else self._few[-1:]:
                product = multiple(self._model, k, base) if is_valid else None
                yield self._secret("ecdh", k, encoded, product)
        if self._contents.has_ecdh_cofactor:
            for k in (self._group.order, *self._few[-2:]):
                product = multiple(self._model, k * self._group.cofactor, base)
                yield self._secret("ecdh_cofactor", k, encoded, product)

    def _secret(self, function: str, k: int, encoded: bytes, product: Affine | None) -> Answer:
        if product is None or self._own(product).at_infinity:
            return Answer(function, self._key(k), encoded, -1, bytes(self._sizes.sec1_bytes))
        return Answer(function, self._key(k), encoded, 0, self._sec1(product, compressed=True)[1:])

    def _bad_points(self) -> Iterator[Answer]:
        field = self._equation.field
        key = self._key(1)
        size = self._sizes.sec1_bytes
        x = self._contents.curve.generator.x
        y = next(y for y in field.elements() if not self._equation.contains(x, y))
        for function in ("mul", "mul_subgroup", "encode"):
            yield Answer(function, key, self._sizes.point(Coordinates(x, y)), -1)
        numbers = b"".join(field.number(each).to_bytes(size) for each in (x, y))
        bad = [b"", b"\x00", b"\x04" + numbers, b"\x05" + numbers, b"\x02" + numbers]
        if no_point := [x for x in islice(field.elements(), 64) if self._equation.lift(x) is None]:
            bad.append(b"\x02" + field.number(no_point[0]).to_bytes(size))
        if field.size < 256**size:
            bad.append(b"\x02" + field.size.to_bytes(size))
        yield from (Answer("ecdh", key, encoded, -1, bytes(size)) for encoded in bad)
        if self._contents.has_ecdh_cofactor:
            yield from (Answer("ecdh_cofactor", key, encoded, -1, bytes(size)) for encoded in bad)

    def _x_products(self, base: Affine | None) -> Iterator[Answer]:
        x = self._sizes.coordinate(self._own(base).x)
        for k in self._few:
            product = self._own(multiple(self._model, k, base))
            output = self._sizes.coordinate(product.x)
            yield Answer("mul_x", self._key(k), x, int(product.at_infinity), output)

    def _chains(self, base: Affine | None) -> Iterator[Answer]:
        method = self._contents.chain
        assert method is not None
        start = method.resolved_start
        field = self._equation.field
        chains = [(pattern * start.longest)[: start.longest] for pattern in ("0", "1", "01")]
        chains += [
            "".join(self._random.choices("01", k=start.longest)) for _ in range(_RANDOM_CASES)
        ]
        size = self._contents.chain_bytes
        for chain in chains:
            product = self._own(multiple(self._model, chi(chain, start.multiples), base))
            if not method.gives_point:
                power = field.power(product.x, recoverable_power(self._model).power)
                product = Coordinates(power, 0)
            key = int(chain.ljust(8 * size, "0"), 2).to_bytes(size)
            point = self._sizes.point(self._own(base))
            yield Answer("mul_chain", key, point, 0, self._sizes.point(product))


def known_answers(contents: Contents) -> list[Answer]:
    return list(_Answers(contents).all())


def answers_in_c(answers: list[Answer], name: str) -> str:
    """Write the tables, and the function that makes one call, for runtime/answers.h."""
    functions = list(dict.fromkeys(each.function for each in answers))
    points = list(dict.fromkeys(each.point for each in answers))
    longest = max(len(data) for each in answers for data in (each.key, each.point, each.output))
    rows = [
        f"    {{{functions.index(each.function)}, {points.index(each.point)}, {each.status}, "
        f'"{each.key.hex()}", "{each.output.hex()}"}},'
        for each in answers
    ]
    calls = [
        f"    case {number}: return {name}_{function}(out, {_ARGUMENTS[function]});"
        for number, function in enumerate(functions)
    ]
    names = ", ".join(f'"{function}"' for function in functions)
    return "\n".join(
        [
            f"#define ANSWER_BYTES {longest}",
            f"static const char *const function_names[] = {{{names}}};",
            "static const char *const points[] = {",
            *(f'    "{each.hex()}",' for each in points),
            "};",
            "static const struct {\n    int function, point, status;",
            "    const char *key, *output;\n} answers[] = {",
            *rows,
            "};\n",
            "static int call_function(int function, uint8_t *out, const uint8_t *key,",
            "                         const uint8_t *point, size_t length)",
            "{\n    switch (function) {",
            *calls,
            "    }\n    return -2;\n}\n",
        ]
    )
