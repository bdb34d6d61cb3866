"""One run's components: what they are called, and how a model shares out the points."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.gaussian_mixture import Mixture, Scored, expectation, likeliest
from chalkstep.algorithms.numerics.covariances import variances_of
from chalkstep.models.clustering.clusters import Clusters, brief
from chalkstep.models.gaussian_mixture.spread import Spread
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.vocabulary.blocks import Offer, Table
from chalkstep.vocabulary.text import num, some_of

from .settings import MixtureSettings

# A question lists the points if there are at most this many.
MOST_LISTED = 6
# A key shows every point's terms, and a worksheet asks for them, if there are at most this many.
MOST_BY_HAND = 12
# A variance is a square, and a float cannot hold the square of a smaller spread than this.
LEAST_SPREAD = 1e-100


class Sharing(NamedTuple):
    """For each point: its responsibilities, its ln p(x), its likeliest component, and its
    responsibilities as whole percentages."""

    r: Array
    log_p: Array
    members: Array
    percentages: Array


class Components(Clusters):
    noun, place = "component", "mean"

    def __init__(self, problem: Problem, settings: MixtureSettings) -> None:
        _check_spreads(problem)
        self.settings, self.spread = settings, Spread(problem.X)
        typed = settings.means if settings.start_in_use == "dragged" else ()
        super().__init__(problem, settings.k, len(self.spread.distinct), settings.reveal, typed)
        self.lists_points = len(self.X) <= MOST_LISTED
        self.is_worked_in_full = len(self.X) <= MOST_BY_HAND
        # Standardising multiplies every density by the columns' spreads.
        self.unit_change = len(self.X) * float(np.log(problem.scale).sum())
        # Steps do not hold the responsibilities, which are as long as the table.
        self.sharing = lru_cache(maxsize=2)(self._sharing)

    def _sharing(self, model: Mixture) -> Sharing:
        r, log_p = expectation(self.X, model)
        percentages = np.round(100 * r).astype(np.uint8)
        return Sharing(r, log_p, likeliest(r).astype(np.uint8), percentages)

    def log_likelihood(self, step: Scored) -> float:
        """Returns the step's log-likelihood in the data's own units."""
        return float(step.log_likelihood - self.unit_change)

    def in_data_units(self, model: Mixture) -> Mixture:
        scale = self.problem.scale
        covariances = model.covariances * np.outer(scale, scale)
        return Mixture(model.weights, self.problem.to_data(model.means), covariances)

    def table(self, model: Mixture, lit: Sequence[int] = ()) -> Table:
        head = [
            "component",
            "weight π",
            "mean μ",
            "variance σ²" if self.width == 1 else "variances",
        ]
        rows = [
            [self.tag(j), num(model.weights[j]), brief(model.means[j]), brief(variances)]
            for j, variances in enumerate(variances_of(model.covariances))
        ]
        if self.width == 2:
            head.append("covariance")
            for row, covariance in zip(rows, model.covariances[:, 0, 1], strict=True):
                row.append(num(covariance))
        return Table(head, rows, lit)

    def summary(self, model: Mixture, lit: Sequence[int] = ()) -> Table:
        """Returns a table that is narrow enough to stand beside the stage. The ellipses there
        show the columns that it leaves out."""
        whole, columns = self.table(model, lit), 4 if self.width == 1 else 3
        return Table(whole.head[:columns], [row[:columns] for row in whole.rows], lit)


def _check_spreads(problem: Problem) -> None:
    widths = zip(problem.names, np.ptp(problem.X, axis=0), strict=True)
    if narrow := [name for name, width in widths if 0 < width < LEAST_SPREAD]:
        raise Refusal(
            f"The values of {some_of(narrow)} differ by too little for a variance to be "
            "written down. Standardise them (scale=standardise), or use smaller units.",
            Offer("Standardise", {"scale": "standardise"}),
        )
