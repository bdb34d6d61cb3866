"""A fitted model with its encoding, which answers for rows in the data's own units."""

from typing import Any, NamedTuple, cast

import numpy as np

from chalkstep.algorithms.core.steps import Array, Record
from chalkstep.algorithms.evaluation.judging import Predictor
from chalkstep.algorithms.evaluation.metrics import log_odds_of, reaches
from chalkstep.algorithms.naive_bayes import log
from chalkstep.algorithms.preparation.examples import Encoding, Examples
from chalkstep.contract import Learner


class Fitted(Record):
    """A run's fit `number`, to these `rows`. `kind` is the model's name in a link.

    The `learner` is only for answers, as a run may make a thousand fits and cannot keep all their
    training rows. The `model` numbers the classes by their places in `seen`. With a `threshold`,
    the answer is the `positive` one of two classes wherever its confidence reaches that.
    """

    kind: str
    title: str
    number: int
    rows: Array
    encoding: Encoding
    learner: Learner[Any, Any]
    model: Any
    seen: Array
    classes: int
    positive: int
    gives_probabilities: bool
    ran_out: bool
    threshold: float | None = None

    def predict(self, X: Array) -> Array:
        if self.threshold is not None:
            is_called = reaches(self.confidences(X)[:, self.positive], self.threshold)
            return np.where(is_called, self.positive, 1 - self.positive)
        answers = self.learner.predict(self.model, self.encoding(X))
        return np.asarray(self.seen[answers] if self.classes else answers)

    def confidences(self, X: Array) -> Array:
        """Returns the probabilities or, if there are none, each class's lead s over the others,
        squashed to ½ + ½·s/(1 + |s|)."""
        confidences = np.zeros((len(X), self.classes))
        if self.gives_probabilities:
            confidences[:, self.seen] = self.learner.probabilities(self.model, self.encoding(X))
        else:
            scores = np.asarray(self.learner.scores(self.model, self.encoding(X)))
            second, best = np.split(np.sort(scores)[:, -2:], 2, axis=1)
            lead = scores - np.where(scores == best, second, best)
            confidences[:, self.seen] = (1 + lead / (1 + abs(lead))) / 2
        return confidences

    def log_odds(self, X: Array) -> Array:
        if not self.gives_probabilities:
            p = self.confidences(X)[:, self.positive]
            return np.asarray(log(p) - log(1 - p))
        if (of_seen := self.learner.logits(self.model, self.encoding(X))) is None:
            return log_odds_of(log(self.confidences(X)), self.positive)
        logits = np.full((len(X), self.classes), -np.inf)
        logits[:, self.seen] = of_seen
        return log_odds_of(logits, self.positive)


def as_fitted(model: Predictor | None) -> Fitted:
    """Returns a step's model as the trainer made it. The algorithms know only that it predicts."""
    return cast(Fitted, model)


class Trial(NamedTuple):
    """A model, and the rows that it is judged on."""

    fitted: Fitted
    judged: Examples

    @property
    def X(self) -> Array:
        return self.fitted.encoding(self.judged.X)
