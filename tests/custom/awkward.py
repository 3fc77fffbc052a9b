"""Formulas that divide, that lack some points, or that hide a factor, for the tests to share."""

from custom import published, textbook

import ecfast


def copying(system, coordinates):
    """The formula that returns its input, for any variables."""
    names = ", ".join(f"{name}1" for name in system.variables)
    return ecfast.formula(coordinates, "scaling")(eval(f"lambda {names}: ({names},)"))


def affine_chord(X1, Y1, X2, Y2):
    slope = (Y2 - Y1) / (X2 - X1)
    x = slope**2 - X1 - X2
    return x, slope * (X1 - x) - Y1


def normalised_chord(X1, Y1, Z1, X2, Y2):
    return *affine_chord(X1 / Z1, Y1 / Z1, X2, Y2), 1


def inverted_add(X1, Y1, Z1, X2, Y2, Z2, a, d):
    zz, e, h = Z1 * Z2, X1 * X2 * Y1 * Y2, X1 * X2 - a * Y1 * Y2
    i = X1 * Y2 + Y1 * X2
    return (e + d * zz**2) * h, (e - d * zz**2) * i, zz * h * i


def affine_edwards(X1, Y1, X2, Y2, a, d):
    t = d * X1 * X2 * Y1 * Y2
    return (X1 * Y2 + Y1 * X2) / (1 + t), (Y1 * Y2 - a * X1 * X2) / (1 - t)


def with_a_needless_division(X1, Y1, X2, Y2, a, d):
    x, y = affine_edwards(X1, Y1, X2, Y2, a, d)
    return x + 1 / (1 / X1) - X1, y


def lambda_double(X1, L1, Z1, a):
    t = L1**2 + L1 * Z1 + a * Z1**2
    return t**2, (X1 * Z1) ** 2 + t**2 + t * L1 * Z1 + t * Z1**2, t * Z1**2


def times(function, factor):
    """A projective addition or doubling, with all its outputs multiplied by a factor."""

    def add(X1, Y1, Z1, X2, Y2, Z2, a, b):
        outputs = function(X1, Y1, Z1, X2, Y2, Z2, a, 3 * b)
        return [each * factor(X1, Y1, Z1, a) for each in outputs]

    def double(X1, Y1, Z1, a, b):
        return [each * factor(X1, Y1, Z1, a) for each in function(X1, Y1, Z1, a, 3 * b)]

    return ecfast.formula("shortw/projective")(add if function is published.rcb_add else double)


OTHERS = {
    "affine": ecfast.formula("shortw/affine")(affine_chord),
    "normalised": ecfast.formula("shortw/projective")(normalised_chord),
    "affine edwards": ecfast.formula("twisted/affine")(affine_edwards),
    "needless division": ecfast.formula("twisted/affine")(with_a_needless_division),
    "inverted": ecfast.formula("twisted/inverted")(inverted_add),
    "lambda": ecfast.formula("binary/lambda")(lambda_double),
    "tangent": ecfast.formula(textbook.tangent),
    "binary": ecfast.formula(textbook.binary),
    "edwards": ecfast.formula(textbook.edwards),
    "plain edwards": ecfast.formula("edwards/projective", c=1)(
        lambda x, y, z: textbook.edwards(x, y, z, 1)
    ),
    "times 7": times(published.rcb_add, lambda x, y, z, a: 7),
    "times a + 3": times(published.rcb_add, lambda x, y, z, a: a + 3),
    "times y + z": times(published.rcb_double, lambda x, y, z, a: y + z),
    "times y": times(published.rcb_double, lambda x, y, z, a: y),
    "times z + 1": times(published.rcb_double, lambda x, y, z, a: z + 1),
    "sum times y + z": times(published.rcb_add, lambda x, y, z, a: y + z),
}
