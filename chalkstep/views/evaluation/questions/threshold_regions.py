"""The parts of the plane that a model calls positive, at any threshold."""

from functools import cache, cached_property, partial

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.evaluation.judging import Lowered, Predictor, ThresholdStep
from chalkstep.algorithms.evaluation.metrics import SAME_LOG_ODDS, reaches
from chalkstep.contract import Deferred
from chalkstep.vocabulary.marks import Mark

from ..exact_regions import Cutoff
from ..fitting.fitted import as_fitted
from ..picture import ModelPicture


class ThresholdRegions:
    """`X` has the test rows, and `colours` are those of the negative side and the positive."""

    def __init__(
        self, model: Predictor, X: Array, picture: ModelPicture, positive: int, colours: Array
    ) -> None:
        self.model, self.X, self.picture = model, X, picture
        self.positive, self.sides = positive, (int(colours[0]), int(colours[1]))

    def log_odds_at(self, step: Lowered) -> float:
        """Returns the step's threshold as log-odds."""
        return float(self._log_odds_of_rows[step.curves.places == step.place].min())

    def shading(self, step: ThresholdStep) -> Mark:
        return Deferred(partial(self._shading, step))

    @cached_property
    def even_boundary(self) -> list[Mark]:
        """The boundary at a threshold of one half, with its caption."""
        return [Deferred(cache(self._even_boundary)), *self.picture.caption("dashed: t = 0.5")]

    def _shading(self, step: ThresholdStep, is_rough: bool) -> Mark:
        if isinstance(step, Lowered):
            cutoff = Cutoff.at_log_odds(self.log_odds_at(step), self.sides)
        else:
            cutoff = Cutoff.at(step.threshold, self.sides)
        exact = self.picture.exact
        if exact and (mark := exact.shading(as_fitted(self.model), cutoff, is_rough)):
            return mark
        if isinstance(step, Lowered):
            is_called = self._log_odds_of_nodes >= cutoff.log_odds - SAME_LOG_ODDS
        else:
            is_called = reaches(self._p_of_nodes, step.threshold)
        return self.picture.shaded(np.take(self.sides, is_called))

    def _even_boundary(self, is_rough: bool) -> Mark:
        exact, even = self.picture.exact, Cutoff.at(0.5, self.sides)
        if exact and not is_rough and (mark := exact.border(as_fitted(self.model), even, "margin")):
            return mark
        return self.picture.outline(reaches(self._p_of_nodes, 0.5), "margin")

    @cached_property
    def _log_odds_of_rows(self) -> Array:
        return self.model.log_odds(self.X)

    @cached_property
    def _log_odds_of_nodes(self) -> Array:
        return self.model.log_odds(self.picture.nodes)

    @cached_property
    def _p_of_nodes(self) -> Array:
        return self.model.confidences(self.picture.nodes)[:, self.positive]
