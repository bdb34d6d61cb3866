"""The model that a generator's yields make up, and what it answers."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Record
from chalkstep.algorithms.k_means import nearest
from chalkstep.preparing.problem import Problem

# Larger numbers would overflow when they are drawn.
LARGEST = 1e100
NO_ANSWER = -1


class OwnPredictor(Record):
    """The user's `predict`. It may have been written for many rows, or for `one_at_a_time`."""

    function: Callable[..., Any]
    one_at_a_time: bool

    @classmethod
    def of(cls, function: Callable[..., Any], X: Array) -> "OwnPredictor":
        """Tries the function out. A rule for one point might fit one number of rows by chance."""
        trials = [np.resize(X, (rows, X.shape[1])) for rows in (5, 7)]
        try:
            if all(np.shape(function(rows.copy()))[:1] == (len(rows),) for rows in trials):
                return cls(function, False)
        except Exception as for_many:
            try:
                function(trials[0][0])
            except Exception:
                raise for_many from None
        return cls(function, True)

    def __call__(self, X: Array) -> Array:
        answers = [*map(self.function, X.copy())] if self.one_at_a_time else self.function(X.copy())
        columns = np.asarray(answers, float).reshape(len(X), -1)
        return columns[:, 0] if columns.shape[1] == 1 else columns


class Model(Record):
    """The latest value of each name that draws. `w` has a row for each of several classes."""

    w: Array | None = None
    b: Array | None = None
    centres: Array | None = None
    clusters: Array | None = None
    rule: OwnPredictor | None = None

    def changed(self, **latest: Any) -> "Model":
        """Steps share one model for as long as it stands, and so share its marks."""
        is_same = all(value is getattr(self, name) for name, value in latest.items())
        return self if is_same else replace(self, **latest)

    @property
    def is_finite(self) -> bool:
        return all((abs(one) < LARGEST).all() for one in (self.w, self.b) if one is not None)

    def numbered_centres(self, inputs: int) -> tuple[Array, Array]:
        """Returns the centres' numbers and places. An empty cluster's mean is NaN, and has none."""
        centres = np.reshape(() if self.centres is None else self.centres, (-1, inputs))
        numbers = np.flatnonzero((abs(centres) < LARGEST).all(axis=1))
        return numbers, centres[numbers].astype(float)

    def line(self, problem: Problem) -> tuple[Array, Array] | None:
        """Returns the weights and the bias, if they are what predicts."""
        if self.w is None or self.rule or not self.is_finite:
            return None
        w = self.w.reshape(weights_shape(problem))
        return w, np.broadcast_to(0.0 if self.b is None else self.b.squeeze(), w.shape[:-1])

    def scores(self, problem: Problem, X: Array, has_target: bool) -> Array:
        """Returns what the model gives for each row, or NaN if it cannot yet say."""
        if self.rule:
            return self.rule(X)
        if has_target and (line := self.line(problem)):
            return np.asarray(X @ line[0].T + line[1])
        numbers, centres = self.numbered_centres(X.shape[1])
        if has_target or not len(centres):
            return np.full(len(X), np.nan)
        return np.asarray(numbers[nearest(X, centres)], float)


def weights_shape(problem: Problem) -> tuple[int, ...]:
    inputs, classes = len(problem.names), len(problem.classes)
    return (classes, inputs) if classes > 2 else (inputs,)


def answers_from(scores: Array, problem: Problem, has_target: bool, threshold: float) -> Array:
    """Returns amounts, or the numbers of classes or of clusters."""
    if has_target and not problem.classes:
        return scores.reshape(len(scores), -1)[:, 0]
    if scores.ndim > 1:
        numbers = np.where(np.isnan(scores).any(axis=1), np.nan, scores.argmax(axis=1))
    elif has_target and len(problem.classes) == 2:
        sides = np.where(scores > threshold, problem.plus, 1 - problem.plus)
        numbers = np.where(np.isnan(scores), np.nan, sides)
    else:
        numbers = scores.round()
    most = len(problem.classes) if has_target else 2**31
    return np.where((numbers >= 0) & (numbers < most), numbers, NO_ANSWER).astype(int)
