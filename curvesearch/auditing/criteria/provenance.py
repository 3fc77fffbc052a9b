"""Whether a curve comes from the seed that it carries."""

from curvesearch.auditing.criteria.context import Context, Finding, finding
from curvesearch.auditing.seeds import in_normal_basis, seed_bits, seed_ratio
from ecfast import catalogue
from ecfast.exact.normal_bases import conjugates, gaussian_type, has_gaussian_basis
from ecfast.formats.seeds import LEAST_BYTES
from ecfast.model.binary import BinaryField
from ecfast.model.equation import Model


def seed(context: Context) -> Finding:
    """Derive the curve from its seed as ANSI X9.62 does. Only a curve with a seed has this."""
    assert context.curve.seed
    # A seed that was once written as a number has lost its leading zeros.
    given = context.curve.seed.value.rjust(LEAST_BYTES, b"\0")
    shown = context.curve.seed.value.hex().upper()
    if derivation := _derivation(context.equation, given):
        return finding(
            "pass", f"by ANSI X9.62 with SHA-1, the seed gives {derivation}", value=shown
        )
    mismatch = "by ANSI X9.62 with SHA-1, the seed does not give this curve"
    if isinstance(context.field, BinaryField):
        mismatch += " in the field's own basis or its Gaussian normal basis"
    if doubt := _why_another_scheme(context):
        return finding("unverified", f"{mismatch}, but {doubt}", value=shown)
    return finding("fail", mismatch, value=shown)


def _derivation(model: Model, given: bytes) -> str | None:
    """Say what the seed gives, if that is this curve."""
    field = model.field
    if isinstance(field, BinaryField):
        return _binary_derivation(field, field.number(model.b), seed_bits(given, field.degree))
    if field.degree == 1 and field.is_zero(seed_ratio(given, field.p) * model.b**2 - model.a**3):
        return "a^3/b^2"
    return None


def _binary_derivation(field: BinaryField, b: int, bits: int) -> str | None:
    """Read the bits in the field's own basis, and in the normal basis that X9.62 also allows.

    A change from a normal basis fixes b only up to squaring, which keeps the group as it is.
    """
    if b == bits:
        return "b"
    if b == int(f"{bits:0{field.degree}b}"[::-1], 2):
        return "b with its bits reversed, as in sect163r1"
    if has_gaussian_basis(field.degree) and in_normal_basis(field, bits) in conjugates(field, b):
        return f"b in the normal basis of type {gaussian_type(field.degree)}"
    return None


def _why_another_scheme(context: Context) -> str | None:
    """Give the reason to think that the seed is not meant for X9.62, or None if it is meant so."""
    curve = context.curve
    model = context.equation
    if model.field.degree > 1 and not isinstance(model.field, BinaryField):
        return "X9.62 has no curves over such a field, so the seed is another scheme's"
    if model.field.degree == 1 and not (model.a and model.b):
        return "a hash does not give j = 0 or 1728, so the seed is another scheme's"
    named = catalogue.with_equation(curve.equation, context.order)
    if named and named.seed:
        return None
    if named and named.labels.category == "brainpool":
        return "this curve comes from the scheme of RFC 5639, which is not checked"
    if curve.seed and curve.seed.is_x962:
        return None
    return "the curve's source does not say which scheme the seed belongs to"
