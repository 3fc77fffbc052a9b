"""A curve as a script that runs in Sage, and in Python with Sage installed."""

from ecfast.model.curve import Description
from ecfast.model.field import FiniteField, Value

_IMPORTS = """try:
    from sage.all import GF, EllipticCurve
except ImportError:
    from sage.all__sagemath_schemes import GF, EllipticCurve
"""


def _coefficients(field: FiniteField, public: Value) -> list[int]:
    return list(map(int, bin(public)[:1:-1])) if field.is_binary else list(public)


def write_script(curve: Description) -> str:
    """It defines F, E, G, n and h, and phi's constants. The name is only ever a string."""
    group = curve.group
    field = curve.equation.field

    def element(value: Value) -> str:
        public = field.public(value)
        return f"F({public:#x})" if field.degree == 1 else f"F({_coefficients(field, public)})"

    construction = "GF(p)"
    if field.degree > 1:
        modulus = _coefficients(field, getattr(field, "modulus"))  # noqa: B009
        construction = f'GF((p, {field.degree}), "t", modulus=GF(p)["x"]({modulus}))'
    lines = [
        f"# Exported by ecfast: the short Weierstrass model of {curve.equation}",
        _IMPORTS,
        f"name = {curve.labels.name!a}",
        f"p = {field.p:#x}",
        f"F = {construction}",
        f"E = EllipticCurve(F, [{', '.join(map(element, group.equation.a_invariants))}])",
        f"G = E({', '.join(map(element, group.generator))})",
        f"n = {group.order:#x}",
        f"h = {group.cofactor:#x}",
        "assert (n * G).is_zero()",
    ]
    if phi := curve.endomorphism:
        lines += [f"beta = {element(phi.beta)}", f"lambda_ = {phi.lambda_:#x}"]
    return "\n".join([*lines, ""])
