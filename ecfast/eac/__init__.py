"""Euclidean addition chains: their integers, their injectivity bounds, and multiplication."""

from ecfast.eac.bounds import (
    fibonacci,
    field_bits,
    max_distinct_length,
    max_length,
    max_length_from,
    min_order,
    min_order_from,
    mu_bound,
    order_bits,
    shortest_relation,
)
from ecfast.eac.chains import S0, S1, chi, matrix, mu, mu_inverse, psi, reverse
from ecfast.eac.multiplication import multiply, random_chain, scalar
from ecfast.eac.results import X, XCubed, XSquared

__all__ = [
    "S0",
    "S1",
    "X",
    "XCubed",
    "XSquared",
    "chi",
    "fibonacci",
    "field_bits",
    "matrix",
    "max_distinct_length",
    "max_length",
    "max_length_from",
    "min_order",
    "min_order_from",
    "mu",
    "mu_bound",
    "mu_inverse",
    "multiply",
    "order_bits",
    "psi",
    "random_chain",
    "reverse",
    "scalar",
    "shortest_relation",
]
