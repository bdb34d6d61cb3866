"""Views whose models answer for new rows. They get error counts, test curves and `--predict`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Record, Steps
from chalkstep.inputs.dataset import MOST_ROWS, Dataset
from chalkstep.vocabulary.blocks import Block
from chalkstep.vocabulary.marks import Mark

from .gauges import LEAD, by_probability, by_score, lead_over_rivals, predicted_against_actual
from .learner import Estimator, Learner, NoScript, SettingsT
from .pictures import THE_MODEL, Gauge, Reading, Recognition
from .view import StepT, View


class Predicts(View[SettingsT, StepT]):
    """It sets a `learner`, or else has `steps` and `predict` of its own."""

    learner: Learner[Any, Any] | None = None

    def steps(self) -> Steps:
        return self.learner.steps() if self.learner else super().steps()

    def predict(self, model: Any, X: Array) -> Array:
        """Returns class numbers, or amounts."""
        if not self.learner:
            raise NotImplementedError(f"{type(self).__name__} needs a method `predict`.")
        return self.learner.predict(model, X)

    def probabilities(self, model: Any, X: Array) -> Array | None:
        return self.learner.probabilities(model, X) if self.learner else None

    def class_scores(self, model: Any, X: Array) -> Array | None:
        return self.learner.scores(model, X) if self.learner else None

    def gauge(self) -> Gauge:
        """By default a point stands at its predicted amount, its probability, or else its score."""
        problem, X = self.problem, self.problem.every_x
        if not problem.classes:
            return predicted_against_actual(problem, lambda model: self.predict(model, X))

        def read(model: Any) -> Reading:
            lead = lead_over_rivals(np.asarray(self.class_scores(model, X)), problem.answers)
            return Reading(lead, self.predict(model, X) != problem.answers)

        def judge(model: Any) -> tuple[Array, Array]:
            return np.asarray(self.probabilities(model, X)), self.predict(model, X)

        if self.probabilities(self.last.model, X[:1]) is None:
            return by_score(problem, LEAD, read, THE_MODEL)
        return by_probability(problem, judge, self.probability_threshold)

    @property
    def probability_threshold(self) -> float:
        """The probability above which the positive of two classes is predicted."""
        return 0.5

    def recognise(self, model: Any, x: Array) -> Recognition | None:
        """Returns what the model makes of a drawing, if it can yet say."""
        X = x[None]
        answer = int(self.predict(model, X)[0])
        if (shares := self.probabilities(model, X)) is not None:
            return Recognition(answer, "probability", shares[0], are_shares=True)
        scores = self.class_scores(model, X)
        return Recognition(answer, "score", None if scores is None else scores[0])

    def estimator(self) -> Estimator:
        if not self.learner:
            raise NoScript()
        return self.learner.estimator(self.last.model, self.problem.to_model(self.problem.points))

    def answers(self, model: Any, X: Array) -> Array:
        """Returns all that is predicted. Several targets have a column each."""
        return self.predict(model, X)

    @property
    def answer_names(self) -> Sequence[str]:
        """The names of the targets, if there are several."""
        return ()

    def read(self, rows: Dataset, any_case: bool) -> Array:
        """Returns another table's rows, as `predict` takes them."""
        return self.problem.to_model(self.problem.read(rows, any_case))

    @property
    def trained_on(self) -> Array | slice:
        """Which of the problem's training rows are used, for a view that holds more of them out."""
        return slice(None)

    @property
    def most_judged(self) -> int:
        """How many rows can be predicted in a moment, to count the mistakes."""
        return MOST_ROWS


class Explanation(Record):
    """One prediction, worked out: its class's `colour`, or a regression's `value`."""

    working: Sequence[Block]
    marks: Sequence[Mark] = ()
    colour: int | None = None
    value: float | None = None


class Explains(Predicts[SettingsT, StepT], ABC):
    """It also works a prediction out, in the Prediction tab. That tab opens when a case is given,
    unless the view `pictures_prediction` in its first panel."""

    pictures_prediction = False

    @abstractmethod
    def explain(self, model: Any, x: Array) -> Explanation | None:
        """Works out the prediction at one point, which is given in the model's units."""


AnyPredictor = Predicts[Any, Any]
