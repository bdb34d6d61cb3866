"""What the points alone suggest: where to start, and which variances count as small."""

import numpy as np
from numpy.random import RandomState

from chalkstep.algorithms import k_means
from chalkstep.algorithms.core.recorder import final_model
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.numerics.rounding import spreads_of


class Spread:
    """Measures each column of X. Its `points` have every column equally wide, so that no start
    depends on the units."""

    def __init__(self, X: Array) -> None:
        self.X, self.deviations = X, spreads_of(X)
        self.variances = np.where(np.ptp(X, axis=0) > 0, self.deviations**2, 0.0)
        self.points = X / self.deviations
        self.distinct = k_means.distinct_rows(self.points)

    def centres(self, k: int, random: RandomState) -> Array:
        """Returns the centres that k-means finds among the `points`, in the units of X."""
        centres = final_model(k_means.lloyd(self.points, k_means.plus_plus(self.points, k, random)))
        members = k_means.nearest(self.points, centres)
        if k_means.unused(members, k):
            return np.asarray(centres * self.deviations)
        return k_means.means(self.X, members, k)

    def covariances(self, k: int) -> Array:
        """Returns k diagonal matrices, which hold each column's variance divided by k."""
        return np.tile(np.diag(self.variances / k), (k, 1, 1))

    @property
    def floor(self) -> float:
        """A power of ten that is small beside every column's variance."""
        least = min(self.variances[self.variances > 0], default=1.0)
        return float(f"1e{np.floor(np.log10(max(least, 1e-200) / 30)):.0f}")


def left_to_right(means: Array) -> Array:
    """Returns the means in order of their first coordinate, and then of the later ones."""
    return np.asarray(means[np.lexsort(means.T[::-1])])
