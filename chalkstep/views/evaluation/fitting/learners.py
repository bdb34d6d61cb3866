"""Makes the learners of a run's fits, and remembers only the latest.

A learner holds copies of its training rows, and a run may make a thousand fits. So a fit keeps
only the numbers of its rows, and its learner is made again when it is next wanted.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Record, Step, Steps, Stop
from chalkstep.algorithms.preparation.examples import MADE_UP, Encoding, Examples
from chalkstep.contract import Learner

from ..settings import EvaluationSettings
from .classifiers import AnyClassifier

MOST_REMEMBERED = 2


class Unanimous(Learner[EvaluationSettings, None]):
    """Stands in for any learner whose training rows are all of one class."""

    def steps(self) -> Steps:
        yield Step(None)
        return Stop.CONVERGED

    def predict(self, model: None, X: Array) -> Array:
        return np.zeros(len(X), int)

    def probabilities(self, model: None, X: Array) -> Array:
        return np.ones((len(X), 1))


class Recipe(Record):
    """All that makes one learner. Its rows are `training`, with `source[places]` as their X."""

    classifier: AnyClassifier
    settings: EvaluationSettings
    encoding: Encoding
    training: Examples
    source: Array
    places: Array | slice

    def learner(self) -> Learner[Any, Any]:
        X = self.encoding(self.source[self.places])
        is_word = self.training.is_word if self.classifier.takes_words else (False,) * X.shape[1]
        rows = replace(self.training, X=X, is_word=is_word)
        if rows.classes == 1:
            return Unanimous(rows, self.settings)
        learner: Learner[Any, Any] = self.classifier.learner(rows, self.settings)
        return learner


class LearnerFinder:
    """A function that gives one recipe's learner, from a run's cache."""

    def __init__(self, recipe: Recipe, cache: Callable[[Recipe], Learner[Any, Any]]) -> None:
        self.recipe, self.cache = recipe, cache

    def __call__(self) -> Learner[Any, Any]:
        return self.cache(self.recipe)

    def __repr__(self) -> str:
        return f"LearnerFinder({self.recipe.classifier.named(self.recipe.settings)})"


class Learners:
    """`table` has every row of the data, which the fits share."""

    def __init__(self, table: Array) -> None:
        self.table, self._made = table, lru_cache(MOST_REMEMBERED)(Recipe.learner)

    def finder(
        self,
        classifier: AnyClassifier,
        settings: EvaluationSettings,
        encoding: Encoding,
        training: Examples,
    ) -> LearnerFinder:
        """Returns a function that gives the learner for these rows, once they are encoded."""
        without_X = replace(training, X=np.empty(0))
        if MADE_UP in training.rows:
            recipe = Recipe(classifier, settings, encoding, without_X, training.X, slice(None))
        else:
            recipe = Recipe(classifier, settings, encoding, without_X, self.table, training.rows)
        return LearnerFinder(recipe, self._made)
