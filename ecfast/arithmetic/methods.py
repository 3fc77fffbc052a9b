"""The scalar multiplication methods, and the curves and windows that each applies to."""

from dataclasses import dataclass

from ecfast.formulas.sets.choice import has_mixtures
from ecfast.model.curve import Description
from ecfast.model.montgomery import Montgomery
from ecfast.model.weierstrass import BinaryWeierstrass, Weierstrass


@dataclass(frozen=True)
class Method:
    name: str
    recoding: str
    dimension: int = 1
    constant_time: bool = False
    windows: range = range(0)

    @property
    def takes_chain(self) -> bool:
        return self.recoding == "chain"

    def applies_to(self, curve: Description) -> bool:
        if self.name == "eac-x":
            return isinstance(curve.equation, Weierstrass) and curve.equation.field.degree == 1
        if self.takes_chain:
            return isinstance(curve.equation, Weierstrass | Montgomery)
        if self.recoding == "montgomery":
            return isinstance(curve.equation, Montgomery | BinaryWeierstrass)
        if self.recoding == "mixed":
            return has_mixtures(curve)
        if self.dimension == 4:
            return bool(curve.endomorphism and curve.endomorphism.second) and has_mixtures(curve)
        return self.dimension == 1 or curve.endomorphism is not None

    def windows_on(self, curve: Description) -> list[int]:
        if self.recoding == "sign-aligned" and curve.endomorphism:
            # On a tiny curve, an entry of a wider table could be the identity.
            shortest = curve.endomorphism.lattice.shortest()
            return [window for window in self.windows if window == 1 or 1 << window < shortest]
        return list(self.windows)


METHODS = {
    method.name: method
    for method in (
        Method("double-and-add", "binary"),
        Method("naf", "naf"),
        Method("wnaf", "naf", windows=range(2, 9)),
        Method("window", "regular", constant_time=True, windows=range(1, 9)),
        Method("glv", "binary", 2),
        Method("glv-jsf", "jsf", 2),
        Method("glv-wnaf", "naf", 2, windows=range(2, 9)),
        Method("glv-sac", "sign-aligned", 2, constant_time=True, windows=range(1, 5)),
        Method("glv-window", "regular", 2, constant_time=True, windows=range(1, 9)),
        Method("glv4-wnaf", "naf", 4, windows=range(2, 9)),
        Method("glv4-sac", "sign-aligned", 4, constant_time=True),
        Method("mixed-window", "mixed", windows=range(1, 8)),
        Method("ladder", "montgomery", constant_time=True),
        Method("eac", "chain", constant_time=True),
        Method("eac-zaddb", "chain"),
        Method("eac-x", "chain", constant_time=True),
    )
}


def method_names(curve: Description, *, chains: bool) -> list[str]:
    return [
        name
        for name, method in METHODS.items()
        if method.takes_chain == chains and method.applies_to(curve)
    ]
