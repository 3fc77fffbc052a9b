"""The kinds of endomorphism. A curve takes the first that it has."""

from ecfast.model.endomorphism import cm7, gls, j0, j1728
from ecfast.model.endomorphism.base import Endomorphism

KINDS: list[type[Endomorphism]] = [
    gls.Gls,
    j0.J0,
    j1728.J1728,
    cm7.Cm7,
]
