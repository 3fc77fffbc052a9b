"""Coordinates that a user defines by a map to affine."""

import pytest
from custom import published, textbook
from custom.awkward import copying, lambda_double
from custom.exhaustion import check_system, failures, world

import ecfast
from ecfast.custom.binding import bind


@ecfast.coordinates("shortw")
def mine(X, Y, Z):
    return X / Z**2, Y / Z**3


@ecfast.coordinates("shortw")
def shuffled(W, U, V):
    return U / W, V / W


@ecfast.coordinates("twisted", T="(S^2 - D^2)/(4 Z)")
def niels(S, D, Z, T):
    return (S - D) / (2 * Z), (S + D) / (2 * Z)


@ecfast.coordinates("binary")
def slopes(x, λ, z):
    return x / z, (λ / z + x / z) * x / z


@ecfast.coordinates("shortw", lift=lambda x, y, z: (x * z**2, y * z**3, z**2, z**3))
def powers(X, Y, A, B):
    return X / A, Y / B


@ecfast.coordinates("shortw", ZZ="Z^2", W="a ZZ^2")
def cached(X, Y, Z, ZZ, W):
    return X / ZZ, Y / (Z * ZZ)


@ecfast.coordinates("montgom")
def shifted(X0, X1, X2, a):
    return X1 / X0 - a / 3, X2 / X0


@ecfast.coordinates("montgomery")
def kummer(X, Z):
    return X / Z


@ecfast.coordinates("twisted")
def inverted(X, Y, Z):
    return Z / X, Z / Y


@pytest.mark.parametrize(
    ("coordinates", "curve", "weights", "identity"),
    [
        (mine, "order 28", [2, 3, 1], [1, 1, 0]),
        (shuffled, "gls", [1, 1, 1], [0, 0, 1]),
        (niels, "edwards, complete", [1, 1, 1, 1], [1, 1, 1, 0]),
        (slopes, "binary", [1, 1, 1], [1, 1, 0]),
        (powers, "order 28", [2, 3, 2, 3], [1, 1, 0, 0]),
        (cached, "order 28", [2, 3, 1, 2, 4], [1, 1, 0, 0, 0]),
        (shifted, "montgomery", [1, 1, 1], [0, 0, 3]),
        (kummer, "montgomery", [1, 1], [3, 0]),
        (inverted, "edwards, complete", [1, 1, 1], None),
    ],
    ids=str,
)
def test_all_else_follows_from_the_map(coordinates, curve, weights, identity):
    assert list(coordinates.weights.values()) == weights
    tiny = world(curve)
    system = check_system(tiny, copying(coordinates, coordinates))
    assert (system.identity and tiny.run(system.identity, [0])[0]) == identity


def test_a_formula_is_proved_counted_and_bound_in_them():
    formula = ecfast.formula(mine, "addition")(published.jacobian_add)
    built_in = published.stated(published.jacobian_add)
    assert formula.prove().statement == "addition in shortw/mine"
    assert (formula.counts, formula.prove().special) == (built_in.counts, built_in.prove().special)
    tiny = world("j0, not cyclic")
    assert failures(tiny, formula) == failures(tiny, built_in)
    assert not ecfast.formula(shuffled, "doubling")(
        lambda U, V, W, a: textbook.tangent(U, V, W, a)
    ).prove()


def test_any_names_work_and_assumptions_are_inferred():
    @ecfast.formula(coordinates=shuffled)
    def mixed(U1, V1, W1, U2, V2, a, b3):
        u, v, w = published.rcb_madd(U1, V1, W1, U2, V2, a, b3)
        return w, u, v

    proof = mixed.prove()
    assert proof.statement == "addition in shortw/shuffled, assuming W2 = 1"
    assert proof.complete.condition == "in a group of odd order"
    tiny = world("j0, order 7")
    bound = bind(mixed, tiny.curve)
    assert (bound.scale_one, bound.complete, failures(tiny, mixed)) == ((False, True), True, [])
    assert ecfast.formula(slopes)(lambda x, λ, z, a: lambda_double(x, λ, z, a)).prove()
    negation = ecfast.formula(shifted, X0=1)(lambda X0, X1_1, X21: (X0, X1_1, -X21))
    assert negation.prove().statement == "negation in montgom/shifted, assuming X01 = 1"


def test_a_redundant_variable_is_checked_in_every_output():
    def add(S1, D1, Z1, T1, S2, D2, Z2, T2, d):
        plus, minus, tt, zz = S1 * S2, D1 * D2, 2 * d * T1 * T2, 2 * Z1 * Z2
        e, f, g, h = plus - minus, zz - tt, zz + tt, plus + minus
        return g * h + e * f, g * h - e * f, f * g, e * h

    def stale(S1, D1, Z1, T1, S2, D2, Z2, T2, d):
        return *add(S1, D1, Z1, T1, S2, D2, Z2, T2, d)[:3], T1

    formula = ecfast.formula(niels, a=-1)(add)
    tiny = world("edwards, complete")
    assert formula.prove().complete
    assert (bind(formula, tiny.curve).complete, failures(tiny, formula)) == (True, [])
    assert ecfast.formula(niels, "addition", a=-1)(stale).prove().counter_example.wrong == ["T3"]


def test_a_built_in_system_s_name_does_not_make_it_that_system():
    @ecfast.coordinates("shortw")
    def jacobian(X, Y, Z):
        return X / Z, Y / Z

    formula = ecfast.formula(jacobian)(published.rcb_double)
    assert formula.prove().statement == "doubling in shortw/own-jacobian"


def test_a_map_that_divides_by_a_coefficient_needs_it_to_be_non_zero():
    scaled = ecfast.coordinates("shortw")(lambda X, Y, Z, a: (X / (a * Z), Y / Z))
    formula = copying(scaled, scaled)
    check_system(world("order 28"), formula)
    assert formula.prove().complete.condition == "unless a = 0 in the field"
    with pytest.raises(ecfast.InvalidValueError, match="a constant that is zero on j0, prime"):
        bind(formula, world("j0, prime").curve)


def projective(X, Y, Z, T):
    return X / Z, Y / Z


@pytest.mark.parametrize(
    ("function", "keywords", "cause"),
    [
        (projective, {}, "does not use T"),
        (projective, {"U": "X"}, "U is none of the variables"),
        (projective, {"T": "X*Q"}, "definition of T.*'Q' has no value"),
        (projective, {"T": "X + 1"}, "T must be a function of the point times a power"),
        (projective, {"T": "X/(Z - Z)"}, "divides by zero"),
        (projective, {"lift": lambda x, y, z: (x * z, y * z, z)}, "must return X, Y, Z, T"),
        (projective, {"lift": lambda x, y: (x, y, 1, 1)}, "lift takes x, y and z"),
        (projective, {"lift": lambda x, y, z: (x * z, y, z, z)}, "back to its y"),
        (projective, {"lift": lambda x, y, z: (x * z, y * z, z, x), "T": "X"}, "contradicts"),
        (lambda X, Y, Z: (X / Z, Y / Z), {"lift": lambda x, y, z: (x, y, 0)}, "divides by zero"),
        (
            lambda X, Y, Z: (X / Z, Y / Z),
            {"lift": lambda x, y, z: (x * z**2, y * z**2, z**2)},
            "scale must show",
        ),
        (lambda X, Z, Y, T: (X / Z, Y / T), {}, "one scale do not determine"),
        (lambda X, Y, Z: (X / Z, Y + Z), {}, "one scale do not determine"),
        (lambda X, Y, Z: ((X / Z) ** 2, Y / Z), {}, "could not be inverted"),
        (lambda X, Y, Z: (X * Y / Z**2, X * Y / Z**2), {}, "one scale do not determine"),
        (lambda X, Y, Z: (X * Z, Y * Z), {}, "not negative"),
        (lambda X, Y, Z: (X, Y, Z), {}, "returns x and y"),
        (lambda X, Y, Z: (X / 0, Y / Z), {}, "divides by zero"),
        (lambda X, Y, Z: (X ^ 2, Y), {}, "exclusive or"),
        (lambda X, Y, Z: None, {}, "integer"),
        (lambda *point: point, {}, "positional arguments"),
        (lambda a, b, c: (a / c, b / c), {}, "a and b name the curve's coefficients"),
        (lambda a, b: (a, b), {}, "from 1 to 8 variables"),
    ],
)
def test_a_bad_definition_is_refused_with_its_cause(function, keywords, cause):
    with pytest.raises(ecfast.EcfastError, match=cause):
        ecfast.coordinates("shortw", **keywords)(function)


def test_a_wrong_form_or_argument_is_named():
    with pytest.raises(ecfast.InvalidValueError, match="form must be one of shortw"):
        ecfast.coordinates("hessian")
    with pytest.raises(ecfast.InvalidValueError, match="name them W1, U1, V1, and W2, U2, V2"):
        ecfast.formula(shuffled)(published.jacobian_add)
    with pytest.raises(ecfast.InvalidValueError, match="name the same variable"):
        ecfast.formula(shuffled)(lambda U, U1, V, W: (W, U, V))
