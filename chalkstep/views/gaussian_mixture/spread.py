"""What the points alone suggest: where to start, and how small a variance is small."""

import numpy as np
from numpy.random import RandomState

from chalkstep.algorithms import k_means
from chalkstep.algorithms.core.recorder import final_model
from chalkstep.algorithms.core.settings import write_number
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.numerics.rounding import spreads_of
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.vocabulary.blocks import Offer
from chalkstep.vocabulary.text import num, some_of

# A variance is a square, and a float cannot hold that of a smaller spread.
LEAST_SPREAD = 1e-100


class Spread:
    """The points with every column equally wide, so that no start depends on the units."""

    def __init__(self, problem: Problem) -> None:
        widths = zip(problem.names, np.ptp(problem.X, axis=0), strict=True)
        if narrow := [name for name, width in widths if 0 < width < LEAST_SPREAD]:
            raise Refusal(
                f"The values of {some_of(narrow)} differ by too little for a variance to be "
                "written down. Standardise them (scale=standardise), or use smaller units.",
                Offer("Standardise", {"scale": "standardise"}),
            )
        self.problem, self.spreads = problem, spreads_of(problem.X)
        self.variances = self.spreads**2 * (np.ptp(problem.X, axis=0) > 0)
        self.points = problem.X / self.spreads
        self.distinct = k_means.distinct_rows(self.points)

    def means(self, k: int, how: str, attempt: int) -> Array:
        """In the data's units, from left to right."""
        random = RandomState([self.problem.plan.seed, attempt])
        if how == "k_means":
            steps = k_means.lloyd(self.points, k_means.plus_plus(self.points, k, random))
            members = k_means.nearest(self.points, centres := final_model(steps))
            is_whole = not k_means.unused(members, k)
            X = k_means.means(self.problem.X, members, k) if is_whole else centres * self.spreads
            means = self.problem.to_data(X)
        else:
            means = self.problem.points[random.permutation(self.distinct)[:k]]
        return np.asarray(means[np.lexsort(means.T[::-1])])

    def covariances(self, k: int) -> Array:
        return np.tile(np.diag(self.variances / k), (k, 1, 1))

    @property
    def floor(self) -> float:
        """A round variance that is small beside every column's."""
        least = min(self.variances[self.variances > 0], default=1.0)
        return float(f"1e{np.floor(np.log10(max(least, 1e-200) / 30)):.0f}")

    @property
    def floor_offer(self) -> Offer:
        label = f"Keep every variance at least {num(self.floor)}"
        return Offer(label, {"floor": write_number(self.floor)})
