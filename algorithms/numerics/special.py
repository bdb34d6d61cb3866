"""The few special functions of statistics that the pages need, which numpy lacks."""

import math

import numpy as np

from ..core.steps import Array


def normal_below(z: float) -> float:
    """Returns Φ(z), the area under the standard normal curve to the left of z."""
    return math.erfc(-z / math.sqrt(2)) / 2


def chi_squared_above(statistic: float, freedom: int) -> float:
    """Returns the chance of a larger statistic. For whole degrees of freedom it is a finite sum."""
    if (half := statistic / 2) <= 0:
        return 1.0
    start = math.erfc(math.sqrt(half)) if freedom % 2 else 0.0
    powers = (n / 2 for n in range(freedom % 2, freedom, 2))
    terms = (math.exp(a * math.log(half) - half - math.lgamma(a + 1)) for a in powers)
    return min(1.0, start + math.fsum(terms))


def at_most_heads(heads: int, tosses: int) -> float:
    """Returns the exact chance of at most so many heads from a fair coin."""
    ways, total = 1, 0
    for k in range(heads + 1):
        total += ways
        ways = ways * (tosses - k) // (k + 1)
    return total / (1 << tosses)


def times_log(x: Array | float, y: Array | float) -> Array:
    """Returns x log y, where 0 log 0 is 0."""
    with np.errstate(divide="ignore"):
        return np.asarray(x * np.log(np.where(np.equal(x, 0), 1.0, y)))
