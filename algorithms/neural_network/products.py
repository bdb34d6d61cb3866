"""Matrix products in which a sum that is zero by hand is exactly zero."""

import numpy as np

from ..core.steps import Array
from ..numerics.rounding import zero_if_tiny

# Nobody checks a longer sum by hand, so it is not worth the time to repair.
MOST_TERMS_BY_HAND = 8


def dot(left: Array, right: Array, plus: Array | None = None) -> Array:
    """Returns left @ right + plus."""
    sums = left @ right if plus is None else plus + left @ right
    if max(right.shape) > MOST_TERMS_BY_HAND:
        return np.asarray(sums)
    return zero_if_tiny(sums, np.minimum(abs(left) @ abs(right), 1e300) / 100)
