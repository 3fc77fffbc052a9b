"""Sage's answers, reached without ecfast's own maps between curve forms."""

from functools import cache

from ecfast.exact.session import sage

IDENTITY = "identity"


@cache
def _model(form, p, *coefficients):
    """A Sage curve, and the maps to it and from it. An infinite coordinate is None."""
    field = sage().GF(p, proof=False)
    first, second = map(field, coefficients)
    if form == "Weierstrass":
        curve = sage().EllipticCurve(field, [first, second])
        return curve, curve, lambda point: point.xy()
    unit = first if form == "Edwards" else field(1)
    a, b = first, second
    if form != "Montgomery":
        a, d = (field(1), second * first**4) if form == "Edwards" else (first, second)
        a, b = 2 * (a + d) / (a - d), 4 / (a - d)
    curve = sage().EllipticCurve(field, [0, a * b, 0, b * b, 0])

    def into(x, y):
        u, v = field(x), field(y)
        if form != "Montgomery":
            x, y = u / unit, v / unit
            u = (1 + y) / (1 - y)
            v = u / x if x else 0
        return curve(b * u, b * b * v)

    def out_of(point):
        u, v = point[0] / b, point[1] / b**2
        if form == "Montgomery":
            return u, v
        x = unit * u / v if v else (None if u else 0)
        return x, unit * (u - 1) / (u + 1) if u != -1 else None

    return curve, into, out_of


def _model_of(curve):
    return _model(curve.form, curve.field.p, *curve.parameters.values())


def sage_point(point):
    model, into, _ = _model_of(point.curve)
    return model(0) if point.is_identity else into(point.x, point.y)


def answer(curve, point):
    """What `observed` must give for this Sage point."""
    if point.is_zero():
        return IDENTITY
    x, y = _model_of(curve)[2](point)
    return "at infinity" if x is None or y is None else (int(x), int(y))


def observed(point):
    if point.is_identity:
        return IDENTITY
    return (point.x, point.y) if point.is_affine else "at infinity"


@cache
def product(k, point):
    """Sage's k*P, computed once for all methods and back ends."""
    return answer(point.curve, sage().ZZ(k) * sage_point(point))


def affine_points(curve):
    """Every affine point of a tiny curve but the identity."""
    answers = (answer(curve, point) for point in _model_of(curve)[0].points())
    return [curve.point(*each) for each in answers if isinstance(each, tuple)]
