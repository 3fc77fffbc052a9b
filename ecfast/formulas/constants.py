"""The constants that a curve's formulas are traced with."""

from ecfast.model.curve import Description
from ecfast.model.edwards import EdwardsForm
from ecfast.model.endomorphism import Endomorphism, velu_constants
from ecfast.model.equation import Model
from ecfast.model.extension import ExtensionField
from ecfast.model.field import Value
from ecfast.model.montgomery import Montgomery
from ecfast.program.tracer import is_small


def curve_constants(curve: Description) -> dict[str, Value]:
    """One in the prime field is the int of least magnitude, so a small negative one stays small."""
    equation, field = curve.equation, curve.equation.field
    if isinstance(equation, EdwardsForm):
        constants = _edwards(equation)
        constants |= _edwards_gls(curve, constants)
    else:
        constants = _weierstrass(equation.model)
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
        constants |= _endomorphism(equation.model, curve.endomorphism)
    return {name: field.signed(value) for name, value in constants.items()}


def _weierstrass(model: Model) -> dict[str, Value]:
    field = model.field
    constants = {"a": model.a, "b": model.b, "shift": 0, "x_in": 1, "y_in": 1}
    if field.is_binary:
        return constants | {"root_b": field.sqrt(model.b)}
    root = field.sqrt(field.divide(model.a, -3))
    return constants | ({"a_root": root} if root and is_small(field.signed(root)) else {})


def _endomorphism(model: Model, phi: Endomorphism) -> dict[str, Value]:
    constants, divide = {"beta": phi.beta}, model.field.divide
    if phi.kind == "cm7":
        constants["kernel"], constants["velu"] = velu_constants(model, phi.beta)
        constants |= {"x_factor": divide(1, phi.beta**2), "y_factor": divide(1, phi.beta**3)}
    if phi.kind == "gls":
        constants |= {"x_factor": phi.beta**2, "y_factor": phi.beta**3}
    return constants | ({"second_beta": phi.second.beta} if phi.second else {})


def _edwards_gls(curve: Description, constants: dict[str, Value]) -> dict[str, Value]:
    """The c for which the GLS map is (c x^p, y^p), if any. The generator gives its sign."""
    equation, field, phi = curve.equation, curve.equation.field, curve.endomorphism
    if not (phi and phi.kind == "gls" and isinstance(field, ExtensionField)):
        return {}
    a, d, conjugate = constants["a"], constants["d"], field.frobenius
    image = equation.from_model(phi.image(equation.model, curve.group.generator))
    factor = field.divide(
        image.x * constants["x_in"], conjugate(curve.generator.x * constants["x_in"])
    )
    holds = a != -1 and (a * factor**2, d * factor**2) == (conjugate(a), conjugate(d))
    return {"gls_x": factor, "gls_t": field.divide(1, factor)} if holds else {}


def _edwards(equation: EdwardsForm) -> dict[str, Value]:
    """Stretch x to reach a = -1, whose addition is cheaper, wherever the field allows."""
    field, montgomery = equation.field, equation.montgomery
    a, d, unit = equation.twisted
    stretch = field.sqrt(-a) or 1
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
