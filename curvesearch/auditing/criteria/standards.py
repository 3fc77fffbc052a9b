"""Criteria that only one standard has, and the parts of a standard that numbers cannot decide."""

import re

from curvesearch.auditing.criteria.context import Context, Finding, finding

# A random number's non-adjacent form has a third of its digits set. At 160 bits, a fifth is six
# standard deviations below that, and it is further at any larger size.
_SPARSE_SHARE = 1 / 5
# A random number of 512 bits has a run of 32 equal bits with probability below 2^-22.
_WORD_OF_EQUAL_BITS = re.compile("0{32}|1{32}")


def has_special_form(p: int) -> bool:
    """Tell whether p has a form that speeds up reduction.

    Pseudo-Mersenne and Montgomery-friendly primes have a word of equal bits, and Solinas primes
    have few signed digits. The non-adjacent form has a digit set wherever p and 3p differ.
    """
    is_sparse = (p ^ 3 * p).bit_count() < _SPARSE_SHARE * p.bit_length()
    return is_sparse or bool(_WORD_OF_EQUAL_BITS.search(f"{p:b}"))


def technical(context: Context) -> Finding:
    """Check the technical requirements of RFC 5639."""
    field = context.field
    model = context.equation
    root = field.sqrt(field.divide(model.a, -3)) if field.degree == 1 else None
    holds = {
        "p = 3 mod 4": field.size % 4 == 3,
        "isomorphic to a = -3": bool(root and (field.is_square(root) or field.is_square(-root))),
        "p has no special form": not has_special_form(field.p),
        "fewer than p points": context.group.curve_order < field.size,
        "b is no square": not field.is_square(model.b),
    }
    unmet = [text for text, is_met in holds.items() if not is_met]
    reason = f"not met: {', '.join(unmet)}" if unmet else ", ".join(holds)
    return finding("fail" if unmet else "pass", reason, unmet=unmet)


def pseudo_random(context: Context) -> Finding:
    return finding(
        "unverified", "left out: RFC 5639 also asks that p, a and b be derived from a public seed"
    )


def rigidity(context: Context) -> Finding:
    return finding(
        "unverified", "left out: SafeCurves also asks that the choice of the curve be explained"
    )
