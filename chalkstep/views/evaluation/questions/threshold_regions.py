"""The parts of the plane that a model calls positive, at any threshold."""

from functools import cached_property

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.evaluation.judging import Lowered, Predictor, ThresholdStep
from chalkstep.algorithms.evaluation.metrics import SAME_LOG_ODDS, reaches
from chalkstep.vocabulary.marks import Mark

from ..picture import ModelPicture


class ThresholdRegions:
    """`X` has the test rows, and `colours` are those of the negative side and the positive."""

    def __init__(
        self, model: Predictor, X: Array, picture: ModelPicture, positive: int, colours: Array
    ) -> None:
        self.model, self.X, self.picture = model, X, picture
        self.positive, self.colours = positive, colours

    def log_odds_at(self, step: Lowered) -> float:
        """Returns the step's threshold as log-odds."""
        return float(self._log_odds_of_rows[step.curves.places == step.place].min())

    def shading(self, step: ThresholdStep) -> Mark:
        if isinstance(step, Lowered):
            is_called = self._log_odds_of_nodes >= self.log_odds_at(step) - SAME_LOG_ODDS
        else:
            is_called = reaches(self._p_of_nodes, step.threshold)
        return self.picture.shaded(self.colours[is_called.astype(int)])

    @cached_property
    def even_boundary(self) -> list[Mark]:
        """The boundary at a threshold of one half, with its caption."""
        outline = self.picture.outline(reaches(self._p_of_nodes, 0.5), "margin")
        return [outline, *self.picture.caption("dashed: t = 0.5")]

    @cached_property
    def _log_odds_of_rows(self) -> Array:
        return self.model.log_odds(self.X)

    @cached_property
    def _log_odds_of_nodes(self) -> Array:
        return self.model.log_odds(self.picture.nodes)

    @cached_property
    def _p_of_nodes(self) -> Array:
        return self.model.confidences(self.picture.nodes)[:, self.positive]
