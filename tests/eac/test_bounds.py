import pytest
from specimens import curve_with_endomorphism

import ecfast
from ecfast import eac


@pytest.mark.parametrize(
    ("r", "s", "orders", "fields"),
    [
        (1, 1, [269, 358, 536], [269, 358, 536]),
        (0, 1, [269, 357, 535], [270, 358, 536]),
        (-1, 2, [270, 358, 536], [272, 360, 538]),
    ],
)
def test_table_1(r, s, orders, fields):
    assert [eac.order_bits(level, r, s) for level in (96, 128, 192)] == orders
    assert [eac.field_bits(level, r, s) for level in (96, 128, 192)] == fields
    for length in (1, 7, 256):
        least = eac.min_order(length, r, s)
        assert (eac.max_length(least - 1, r, s), eac.max_length(least, r, s)) == (
            length - 1,
            length,
        )


def test_the_catalogues_bounds():
    names = ["jac256glv", "eac269", "eac358", "eac536"]
    assert [eac.max_length(ecfast.curve(name).order, 1, 1) for name in names] == [
        182,
        192,
        256,
        384,
    ]


def first_collision(first, second, key=lambda value: value):
    """The least length at which two chains from this pair give one value."""
    pairs, length = [(first, second)], 0
    while len({key(v + u) for v, u in pairs}) == len(pairs):
        pairs, length = [(w, v + u) for v, u in pairs for w in (v, u)], length + 1
    return length


@pytest.mark.parametrize("bits", [14, 17, 20])
@pytest.mark.parametrize("kind", ["j0", "j1728", "cm7"])
def test_proposition_4_by_enumerating_points_in_sage(kind, bits):
    curve = curve_with_endomorphism(kind, "Weierstrass", bits)
    phi, base = curve.endomorphism, curve.generator.to_sage()
    bound = eac.max_length(curve.order, phi.r, phi.s)
    assert bound < first_collision(base, phi.lambda_ * base) <= bound + 5


@pytest.mark.parametrize("start", [(1, 35), (55, 89), (100, 3), (7, 234)])
def test_proposition_2_and_corollary_1(start):
    distinct = eac.max_distinct_length(start)
    assert eac.fibonacci(distinct + 2) < max(start) <= eac.fibonacci(distinct + 3)
    assert distinct < first_collision(*start) <= distinct + 5
    for length in range(1, distinct + 1):
        order = eac.min_order_from(length, start)
        assert (eac.max_length_from(order - 1, start), eac.max_length_from(order, start)) == (
            length - 1,
            length,
        )
        assert first_collision(*start, key=lambda value, order=order: value % order) > length
    with pytest.raises(ecfast.InvalidValueError, match=f"up to {distinct} steps"):
        eac.min_order_from(distinct + 1, start)
