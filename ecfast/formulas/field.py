"""The operations of a field kernel."""

from typing import NamedTuple

from ecfast.program.tracer import Element, Flag, formula


@formula()
def add(a: Element, b: Element) -> Element:
    return a + b


@formula()
def sub(a: Element, b: Element) -> Element:
    return a - b


@formula()
def neg(a: Element) -> Element:
    return -a


@formula()
def half(a: Element) -> Element:
    return a.half()


@formula()
def mul(a: Element, b: Element) -> Element:
    return a * b


@formula()
def sqr(a: Element) -> Element:
    return a * a


@formula(fails="a = 0, which gives 0")
def inv(a: Element) -> Element:
    return a.inverse()


@formula()
def sub_double(a: Element, b: Element) -> Element:
    return a - 2 * b


@formula()
def sub_sum(a: Element, b: Element, c: Element) -> Element:
    return a - b - c


@formula()
def triple(a: Element) -> Element:
    return 2 * a + a


@formula()
def triple_half(a: Element) -> Element:
    return a + a.half()


@formula()
def mul_sub(a: Element, b: Element, c: Element) -> Element:
    return a * b - c


@formula()
def is_zero(a: Element) -> Flag:
    return a.is_zero()


@formula(source="RFC 9380, appendix I.4")
def mul_unless_one(a: Element, b: Element, test: Element) -> Element:
    """The masked step of a Tonelli-Shanks square root."""
    return (test - test.constant(1)).is_zero().select(a, a * b)


class Streams(NamedTuple):
    """Two independent values. Point formulas keep about two products in flight, so a timing
    of two interleaved chains predicts them better than pure latency or throughput would."""

    u: Element
    v: Element


@formula()
def probe_mul(streams: Streams, factor: Element) -> Streams:
    u, v = streams.u * factor, streams.v * factor
    return Streams(u * factor, v * factor)


@formula()
def probe_sqr(streams: Streams) -> Streams:
    u, v = streams.u * streams.u, streams.v * streams.v
    return Streams(u * u, v * v)


@formula()
def probe_mul_sub(streams: Streams, factor: Element) -> Streams:
    """probe_mul with four subtractions: half merged with a product, as in point formulas."""
    u, v = streams.u * factor - factor, streams.v * factor
    w = factor - v
    return Streams(u * w - v, (w - u) * factor)
