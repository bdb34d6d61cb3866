"""The learners of naive Bayes: one for tables, and one for messages."""

from abc import abstractmethod
from typing import Any, TypeVar

import numpy as np

from chalkstep.algorithms import naive_bayes
from chalkstep.algorithms.core.steps import Array, Steps
from chalkstep.algorithms.naive_bayes import Bag, Columns, Counts, Message, Model
from chalkstep.algorithms.numerics.blocks import by_blocks
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.contract import Estimator, Learner, NoScript

from . import equivalents
from .settings import ModelSettings

ModelT = TypeVar("ModelT", bound=Model)

# The two libraries' scores may differ by this much, both outright and as a share of their size.
SLACK = 1e-8
# Rows are scored in blocks, as if each were a message of this many words.
USUAL_LENGTH = 50


class NaiveBayes(Learner[ModelSettings, ModelT]):
    """What the two learners share. `learner_for` chooses between them."""

    @abstractmethod
    def cases(self, X: Array) -> Any:
        """Returns rows in the form that the model takes."""

    def predict(self, model: ModelT, X: Array) -> Array:
        return model.predict(self.cases(X))

    def probabilities(self, model: ModelT, X: Array) -> Array:
        """Where every class gets zero, these are the priors."""
        return model.probabilities(self.cases(X))

    def logits(self, model: ModelT, X: Array) -> Array:
        """Returns the logarithms behind the probabilities, which can be too small for a float."""
        return model.logits(self.cases(X))

    def check_for_ties(self, model: ModelT, X: Array) -> None:
        """Raises NoScript unless, in every row, one class leads by more than rounding error."""

        def has_leader(rows: slice) -> Array:
            second, best = np.sort(model.scores(self.cases(X[rows])))[:, -2:].T
            return np.asarray(best - SLACK * (1 + abs(best)) > second)

        if not by_blocks(has_leader, len(X), USUAL_LENGTH * self.rows.classes).all():
            raise NoScript(
                "Classes tie for some row, and scikit-learn settles ties in its own way."
            )


class TableLearner(NaiveBayes[Columns]):
    """Counts the values of each column that `rows.is_word` marks, and fits normal curves to the
    others. To have 0s and 1s counted, mark their columns: see `zero_one.counted_inputs`."""

    def cases(self, X: Array) -> Array:
        return X

    def steps(self) -> Steps:
        rows, train = self.rows, naive_bayes.train
        coded = np.flatnonzero(rows.is_word).tolist()
        return train(rows.X, rows.y, rows.classes, coded, **self.settings.arguments(train))

    def estimator(self, model: Columns, X: Array) -> Estimator:
        for fit, x in zip(model.columns, X.T, strict=True):
            if isinstance(fit, Counts) and not (fit.knows(x).all() and fit.counts.any(0).all()):
                raise NoScript("scikit-learn does not skip a value that training never saw.")
        self.check_for_ties(model, X)
        return equivalents.of_table(model, self.settings.divisor)


class MessageLearner(NaiveBayes[Bag]):
    """Counts words. Its rows have one column, of tokens, as `messages.as_rows` makes them."""

    def cases(self, X: Array) -> list[Message]:
        return list(X[:, 0])

    def steps(self) -> Steps:
        rows, k = self.rows, self.settings.smoothing
        return naive_bayes.read(self.cases(rows.X), rows.y, rows.classes, smoothing=k)

    def estimator(self, model: Bag, X: Array) -> Estimator:
        equivalents.check_counts(model)
        self.check_for_ties(model, X)
        return equivalents.of_messages(repr(model.smoothing))


def learner_for(rows: Examples, settings: ModelSettings) -> NaiveBayes[Any]:
    return MessageLearner(rows, settings) if rows.holds_messages else TableLearner(rows, settings)
