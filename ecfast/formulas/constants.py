"""The constants that a curve's formulas are traced with."""

from ecfast.model.curve import Description
from ecfast.model.edwards import EdwardsForm
from ecfast.model.endomorphism import velu_constants
from ecfast.model.montgomery import Montgomery
from ecfast.model.primes import square_root


def curve_constants(curve: Description) -> dict[str, int]:
    """Each as the residue of least magnitude, so that a small negative one stays small."""
    equation, field = curve.equation, curve.equation.field
    if isinstance(equation, EdwardsForm):
        constants = _edwards(equation)
    else:
        constants = {"a": equation.model.a, "b": equation.model.b, "shift": 0, "x_in": 1, "y_in": 1}
    if isinstance(equation, Montgomery):
        constants |= {
            "shift": field.divide(equation.a, 3),
            "x_in": field.divide(1, equation.b),
            "y_in": field.divide(1, equation.b),
            "a24": field.divide(equation.a + 2, 4),
            "twice_a": 2 * equation.a,
            "twice_b": 2 * equation.b,
        }
    constants["x_out"] = field.divide(1, constants["x_in"])
    constants["y_out"] = field.divide(1, constants["y_in"])
    if curve.endomorphism:
        constants["beta"] = beta = curve.endomorphism.beta
        if curve.endomorphism.kind == "cm7":
            constants["kernel"], constants["velu"] = velu_constants(equation.model, beta)
            constants["x_factor"] = field.divide(1, beta**2)
            constants["y_factor"] = field.divide(1, beta**3)
    return {name: field.signed(value) for name, value in constants.items()}


def _edwards(equation: EdwardsForm) -> dict[str, int]:
    """Stretch x to reach a = -1, whose addition is cheaper, wherever the field allows."""
    field, montgomery = equation.field, equation.montgomery
    a, d, unit = equation.twisted
    stretch = square_root(-a, field.p) or 1
    a, d = field.divide(a, stretch**2), field.divide(d, stretch**2)
    return {
        "a": a,
        "d": d,
        "d_inverse": field.divide(1, d),
        "shift": 0,
        "x_in": field.divide(stretch, unit),
        "y_in": field.divide(1, unit),
        "model_shift": field.divide(montgomery.a, 3),
        "model_x_in": field.divide(1, montgomery.b),
        "model_y_in": field.divide(stretch, montgomery.b),
        "model_x_out": montgomery.b,
        "model_y_out": field.divide(montgomery.b, stretch),
    }
