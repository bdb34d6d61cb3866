"""One run's components: what they are called, and what a model makes of the points."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.gaussian_mixture import Mixture, Scored, expectation, likeliest
from chalkstep.algorithms.numerics.covariances import variances_of
from chalkstep.models.clusters import Clusters, brief
from chalkstep.preparing.labels import Labels
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import Table
from chalkstep.vocabulary.text import num

# Up to this many points are listed, as they would be by hand.
MOST_LISTED = 6


class Sharing(NamedTuple):
    """The responsibilities, each point's ln p(x), and for the stage its likeliest component."""

    r: Array
    log_p: Array
    members: Array
    percentages: Array


class Components(Clusters):
    noun, place = "component", "mean"

    def __init__(self, problem: Problem, k: int, labels: Labels | None) -> None:
        super().__init__(problem, k, labels)
        self.X, self.width = problem.X, len(problem.names)
        self.is_hand_sized = len(self.X) <= MOST_LISTED
        # Standardising multiplies every density by the columns' spreads.
        self.unit_change = len(self.X) * float(np.log(problem.scale).sum())
        # Steps do not hold the responsibilities, which are as long as the table.
        self.sharing = lru_cache(maxsize=2)(self._sharing)

    def _sharing(self, model: Mixture) -> Sharing:
        r, log_p = expectation(self.X, model)
        percentages = np.round(100 * r).astype(np.uint8)
        return Sharing(r, log_p, likeliest(r).astype(np.uint8), percentages)

    def log_likelihood(self, step: Scored) -> float:
        """In the data's own units."""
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
        """Narrow enough to stand beside the stage, whose ellipses show the rest."""
        whole, columns = self.table(model, lit), 4 if self.width == 1 else 3
        return Table(whole.head[:columns], [row[:columns] for row in whole.rows], lit)

    def number(self, i: int) -> str:
        return str(self.problem.number(i))

    def point(self, i: int) -> str:
        return f"point {self.number(i)} at {brief(self.X[i])}"
