"""Moves the origin of a script's data to its mean, where the data lies far from 0.

scikit-learn often squares before it subtracts, which would lose the digits of such points.
"""

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.numerics.rounding import mean_of

# A column that lies this many times its own range away from 0 is moved there.
FAR = 100


def origin_for(X: Array) -> Array:
    """Returns the mean of each column that is far from 0, and 0 for the others."""
    mean = mean_of(X)
    return np.where(abs(mean) > FAR * np.ptp(X, axis=0), mean, 0.0)


def moving_to(origin: Array) -> list[str]:
    """Returns the lines of a script that measure X from this origin, if it is not 0."""
    if not origin.any():
        return []
    return [
        f"origin = np.array({origin.tolist()})",
        "X = X - origin  # so far from 0, scikit-learn would lose digits",
    ]
