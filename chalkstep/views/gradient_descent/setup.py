"""A problem and its settings, resolved into the objective that is descended."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Record, Steps, Stop
from chalkstep.algorithms.gradient_descent import descent
from chalkstep.algorithms.gradient_descent import tuning as tuning
from chalkstep.algorithms.gradient_descent.best_fit import (
    MOST_NUMBERS_TO_SEARCH,
    best_fit,
    is_worth_seeking,
)
from chalkstep.algorithms.gradient_descent.descent import starting_weights
from chalkstep.algorithms.gradient_descent.losses import ABSOLUTE, sigmoid, softmax
from chalkstep.algorithms.gradient_descent.objective import Model, Objective, objective_for
from chalkstep.algorithms.numerics.rounding import zero_if_tiny
from chalkstep.algorithms.preparation.polynomials import Basis, basis_for, feature_count
from chalkstep.preparing.limits import MOST_FEATURES
from chalkstep.preparing.offers import keep_classes
from chalkstep.preparing.problem import MOST_NUMBERS, Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Offer
from chalkstep.vocabulary.text import monomial

from .letters import Letters

# Beyond this, one bad update could overflow before the run was stopped.
LARGEST_FEATURE = 1e30
# Below this, a weight in the data's units could overflow.
SMALLEST_SPREAD = 1e-250
# High powers are so alike that descent rarely settles, and waiting for it would make drawing slow.
HIGH_DEGREE_EPOCHS = 2000
# A step's work is counted in multiplications; a step on no data at all costs about this many.
WORK_OF_A_STEP = 60_000
MOST_WORK = 3_000_000_000
# By the name of the mean, and the reduction.
LOSS_NAMES = {
    ("MSE", "half_mean"): "½MSE",
    ("MSE", "sum"): "SSE",
    ("MSE", "half_sum"): "½SSE",
    ("MAE", "sum"): "total absolute error",
    ("cross-entropy", "sum"): "total cross-entropy",
}
SPELT_OUT = {
    "MSE": "mean squared error (MSE)",
    "½MSE": "halved mean squared error (½MSE)",
    "SSE": "sum of squared errors (SSE)",
    "½SSE": "halved sum of squared errors (½SSE)",
    "MAE": "mean absolute error (MAE)",
}


class Optimum(Record):
    """The best fit: `theta` for the run's features, and `weights` for `basis`, to draw it with."""

    theta: Array
    loss: float
    basis: Basis
    weights: Array


class Setup:
    def __init__(self, problem: Problem, settings: Settings) -> None:
        self.problem, self.settings = problem, settings
        self.model = _model_for(problem, settings["model"])
        self.plus = problem.plus
        self.rows = len(problem.train)
        _check_size(problem, settings["degree"])
        self.basis = self._basis()
        self.objective = self.objective_on(self.basis.of_scaled(problem.X))
        batch = settings["batch"]
        self.batch: int | None = batch if batch and batch < self.rows else None
        self.batches = math.ceil(self.rows / (self.batch or self.rows))
        self.rate: float = settings["rate"] or self.auto_rate
        self.epochs: int = settings["epochs"] or self.auto_epochs
        self.start = starting_weights(settings["start"], self.objective)
        self.width = self.objective.width
        self.intercept = self.objective.intercept
        # The entries of one output's weights that are learnt, and so are shown.
        self.learnt = slice(0 if self.intercept else 1, self.width)
        self.letters = Letters(settings["notation"] == "theta", self.width - 1, self.intercept)
        # Each score also costs an exponential or two.
        work = self.objective.targets.size * (self.width + 25)
        self.most_steps = int(MOST_WORK / (WORK_OF_A_STEP + work))

    def _basis(self) -> Basis:
        problem, degree = self.problem, self.settings["degree"]
        if degree > 1:
            return basis_for(self.points, degree, problem.plan.standardise)
        plain = basis_for(problem.X, degree, standardise=False)
        return replace(plain, shift=problem.shift, scale=problem.scale)

    @cached_property
    def points(self) -> Array:
        """The training rows, in the data's units."""
        return self.problem.points[self.problem.train]

    @cached_property
    def auto_rate(self) -> float:
        return tuning.suggested_rate(self.objective, self.settings["optimiser"], self.batch)

    @cached_property
    def auto_epochs(self) -> int:
        epochs = tuning.suggested_epochs(self.objective, self.batch)
        return min(epochs, HIGH_DEGREE_EPOCHS) if self.settings["degree"] > 3 else epochs

    def steps(self, epochs: int, rate_factor: float = 1.0) -> Steps:
        names = "optimiser", "beta", "batch", "order", "start", "seed"
        chosen = {name: self.settings[name] for name in names}
        rate = self.rate * rate_factor
        return descent.train(self.objective, rate=rate, epochs=epochs, **chosen)

    def objective_on(self, features: Array, **changes: Any) -> Objective:
        y = self.problem.y == self.plus if self.model == "logistic" else self.problem.y
        names = "loss", "penalty", "strength", "reduction", "intercept"
        chosen = {name: self.settings[name] for name in names}
        return objective_for(features, y, self.model, **chosen | changes)

    @cached_property
    def optimum(self) -> Optimum | None:
        basis, objective = self.basis, self.objective
        # Without a penalty, units make no difference to the fit, only to its rounding error.
        recast = (
            objective.penalty == "none" and self.intercept and not self.problem.plan.standardise
        )
        recast = recast and (
            self.settings["degree"] > 1 or objective.X.size <= MOST_NUMBERS_TO_SEARCH
        )
        if self.no_minimum or not is_worth_seeking(objective):
            return None
        if recast:
            basis = basis_for(self.points, self.settings["degree"], standardise=True)
            objective = self.objective_on(basis.features(self.points))
        if (weights := best_fit(objective)) is None:
            return None
        theta = basis.in_data_units(weights).ravel() if recast else weights
        return Optimum(theta, objective.at(weights).loss, basis, weights)

    def ended_on(self, theta: Array, stop: Stop) -> None:
        """The end of a run can settle what was too large to ask at its start."""
        if stop is Stop.CONVERGED:
            # Where many fits are as good, this is the one to show.
            self.optimum = Optimum(theta, self.objective.at(theta).loss, self.basis, theta)
        elif tuning.separates(self.objective, theta):
            self.no_minimum = True

    @cached_property
    def no_minimum(self) -> bool:
        return bool(tuning.has_no_minimum(self.objective))

    @property
    def always_descends(self) -> bool:
        """Whether every update is bound to lower the loss."""
        if self.batch or self.settings["optimiser"] != "plain" or self.objective.loss is ABSOLUTE:
            return False
        return self.rate * self.objective.curvature() < 2

    @cached_property
    def stable_rate(self) -> float | None:
        method, beta = self.settings["optimiser"], self.settings["beta"]
        return None if self.batch else tuning.largest_stable_rate(self.objective, method, beta)

    @cached_property
    def cutoff(self) -> float:
        """The score at which the probability reaches the threshold."""
        return math.log(self.settings["threshold"] / (1 - self.settings["threshold"]))

    def features(self, X: Array) -> Array:
        """For points in the model's units."""
        if X is self.problem.X:
            return self.objective.X
        return self._test_features if X is self.problem.X_test else self.basis.of_scaled(X)

    @cached_property
    def _test_features(self) -> Array:
        return self.basis.of_scaled(self.problem.X_test)

    def scores(self, theta: Array, X: Array) -> Array:
        return self.scores_of(theta, self.features(X))

    def scores_of(self, theta: Array, features: Array) -> Array:
        """A score that is zero by hand is zero, so a point on a boundary is not left to chance."""
        sizes = abs(theta).reshape(-1, self.width) @ self.objective.column_sizes
        return zero_if_tiny(self.objective.scores(theta, features), sizes[:, None] / 10)

    def predict(self, theta: Array, X: Array) -> Array:
        scores = self.scores(theta, X)
        if self.model == "logistic":
            return np.where(scores[0] > self.cutoff, self.plus, 1 - self.plus)
        return np.asarray(scores[0] if self.model == "linear" else scores.argmax(axis=0))

    def wrong(self, theta: Array) -> int:
        return int((self.predict(theta, self.problem.X) != self.problem.y).sum())

    def is_on_a_boundary(self, theta: Array, X: Array) -> bool:
        scores = np.sort(self.scores(theta, X), axis=0)
        leads = scores[-1] - (scores[-2] if self.model == "softmax" else self.cutoff)
        return bool((abs(leads) <= 1e-6 * abs(scores).max(initial=0.01)).any())

    def probabilities(self, theta: Array, X: Array) -> Array:
        scores = self.scores(theta, X)
        if self.model == "softmax":
            return softmax(scores).T
        return sigmoid(np.outer(scores[0], [-1, 1] if self.plus else [1, -1]))

    @cached_property
    def feature_names(self) -> list[str]:
        names, higher = self.problem.names, self.basis.powers[len(self.problem.names) :]
        return [*names, *(monomial(row, names) for row in higher.tolist())]

    @cached_property
    def weight_names(self) -> list[str]:
        """Of one output's weights."""
        return self.letters.names()

    @property
    def has_bias_in_data_units(self) -> bool:
        """Standardising moves the origin."""
        return self.intercept or self.problem.plan.standardise

    @property
    def input_sizes(self) -> Array:
        return self.objective.column_sizes[self.learnt]

    def weight_name(self, slot: int) -> str:
        """An entry of θ, as a sentence names it."""
        output, place = divmod(slot, self.width)
        owner = f" of {self.problem.tags[output]}" if self.model == "softmax" else ""
        return self.weight_names[place] + owner

    def weight_label(self, slot: int) -> str:
        """An entry of θ, with its feature and its class."""
        output, place = divmod(slot, self.width)
        owner = f"{self.problem.tags[output]}: " if self.model == "softmax" else ""
        feature = f" ({self.feature_names[place - 1]})" if place else ""
        return f"{owner}{self.weight_names[place]}{feature}"

    @property
    def output_name(self) -> str:
        """A probability is named with its class. Softmax has one for each class, in order."""
        if self.model == "logistic":
            return f"p({self.problem.tags[self.plus]})"
        return "ŷ" if self.model == "linear" else "p of each class"

    @property
    def error_name(self) -> str:
        return self.measure_name if self.model == "linear" else self.model

    @property
    def shape_name(self) -> str:
        """What the model looks like."""
        inputs = len(self.problem.names)
        if inputs == 1 and self.model != "softmax":
            return "line" if self.model == "linear" and self.width == 2 else "curve"
        return "boundary" if inputs == 2 and self.model == "logistic" else "model"

    @property
    def measure_name(self) -> str:
        """Of the points' mean loss, whatever the reduction."""
        if self.model != "linear":
            return "cross-entropy"
        return "MAE" if self.objective.loss is ABSOLUTE else "MSE"

    @property
    def loss_name(self) -> str:
        if self.objective.penalty != "none":
            return "penalised loss"
        return LOSS_NAMES.get((self.measure_name, self.objective.reduction), self.measure_name)

    @property
    def loss_in_full(self) -> str:
        return SPELT_OUT.get(self.loss_name, self.loss_name)


def _model_for(problem: Problem, wanted: Model | None) -> Model:
    classes = len(problem.classes)
    if wanted == "logistic" and classes > 2:
        raise Refusal(
            f"Logistic regression tells two classes apart, and here there are {classes}.",
            Offer("Use softmax", {"model": "softmax"}),
            keep_classes("Keep the first two classes", problem, [0, 1]),
        )
    return wanted or ("linear" if not classes else "logistic" if classes == 2 else "softmax")


def _check_size(problem: Problem, degree: int) -> None:
    features = feature_count(len(problem.names), degree)
    most = min(MOST_FEATURES, MOST_NUMBERS // len(problem.points))
    if features > most:
        raise Refusal(
            f"Degree {degree} makes {features:,} features, past the limit of {most:,}.",
            *[Offer("Use degree 1", {"degree": "1"})] * (degree > 1),
        )
    highs, lows = problem.points.max(axis=0), problem.points.min(axis=0)
    largest, spreads = float(max(highs.max(), -lows.min())), (highs - lows)[highs > lows]
    if not problem.plan.standardise and largest**degree > LARGEST_FEATURE:
        raise Refusal(
            f"Raised to the power {degree}, these inputs are too large to compute with.",
            Offer("Standardise them", {"scale": "standardise"}),
        )
    if spreads.min(initial=1.0) ** degree < SMALLEST_SPREAD:
        raise Refusal(
            f"At degree {degree}, inputs this small need weights too large to compute with.",
            *[Offer("Use degree 1", {"degree": "1"})] * (degree > 1),
        )
