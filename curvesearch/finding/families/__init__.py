"""The families of curves, by name. `eac` is one of the first three, at a chain's size."""

from curvesearch.finding.families.base import Family
from curvesearch.finding.families.binary import Binary
from curvesearch.finding.families.cm import J0, J1728, SmallDiscriminant
from curvesearch.finding.families.counted import Edwards, MontgomeryForm, ShortWeierstrass
from curvesearch.finding.families.cycle import Cycle
from curvesearch.finding.families.gls import Gls, Gls4
from curvesearch.finding.families.gls_binary import BinaryGls
from curvesearch.finding.families.koblitz import Koblitz
from curvesearch.finding.families.oef import Optimal
from curvesearch.finding.families.seeded import SeededBinary, SeededWeierstrass
from curvesearch.finding.query import Query

FAMILIES: dict[str, Family] = {
    family.name: family
    for family in (
        *(J0(), J1728(), SmallDiscriminant(), Cycle(), Gls(), Gls4()),
        *(ShortWeierstrass(), Edwards(), MontgomeryForm(), Optimal()),
        *(Binary(), BinaryGls(), Koblitz()),
    )
}
FAMILY_NAMES = (*list(FAMILIES)[:3], "eac", *list(FAMILIES)[3:])
BINARY_FAMILIES = {name for name, family in FAMILIES.items() if family.is_binary}
_SEEDED: dict[str, Family] = {each.name: each for each in (SeededWeierstrass(), SeededBinary())}


def family_of(query: Query) -> Family:
    if query.seed:
        return _SEEDED[query.family]
    return FAMILIES[query.family].variant(query.form, query.discriminant)
