"""A problem and its settings, resolved into the objective that is descended."""

import math
from functools import cached_property

import numpy as np

from algorithms import descent_tuning as tuning
from algorithms.best_fit import best_fit
from algorithms.core.steps import Array, Record
from algorithms.gradient_descent import starting_weights
from algorithms.losses import ABSOLUTE, sigmoid, softmax
from algorithms.objective import Model, Objective, objective_for
from algorithms.polynomials import Basis, basis_for, feature_count

from ..core.problem import MOST_NUMBERS, Problem
from ..core.suitability import keep_classes
from ..core.text import monomial, subscript
from ..core.view import Refusal, Settings
from ..core.working import Offer

MOST_FEATURES = 2000
# Beyond this, one bad update could overflow before the run was stopped.
LARGEST_FEATURE = 1e30
# High powers are so alike that descent rarely settles, and waiting for it would make drawing slow.
HIGH_DEGREE_EPOCHS = 2000


class Target(Record):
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
        self.points = problem.points[problem.train]
        _check_size(problem, settings["degree"])
        self.basis = basis_for(self.points, settings["degree"], problem.plan.standardise)
        self.objective = self.objective_on(self.basis)
        batch = settings["batch"]
        self.batch: int | None = batch if batch and batch < len(self.points) else None
        self.rate: float = settings["rate"] or tuning.suggested_rate(
            self.objective, settings["optimiser"], self.batch
        )
        self.epochs: int = settings["epochs"] or self._suggested_epochs()
        self.start = starting_weights(settings["start"], self.objective.size)
        self.width = self.objective.X.shape[1]

    def _suggested_epochs(self) -> int:
        epochs = tuning.suggested_epochs(self.objective, self.batch)
        return min(epochs, HIGH_DEGREE_EPOCHS) if self.settings["degree"] > 3 else epochs

    def objective_on(self, basis: Basis) -> Objective:
        y = self.problem.y == self.plus if self.model == "logistic" else self.problem.y
        chosen = {name: self.settings[name] for name in ("loss", "penalty", "strength")}
        return objective_for(basis.features(self.points), y, self.model, **chosen)

    @cached_property
    def target(self) -> Target | None:
        basis, objective = self.basis, self.objective
        # Without a penalty, units make no difference to the fit, only to its rounding error.
        recast = objective.penalty == "none" and not self.problem.plan.standardise
        if self.no_minimum:
            return None
        if recast:
            basis = basis_for(self.points, self.settings["degree"], standardise=True)
            objective = self.objective_on(basis)
        if (weights := best_fit(objective)) is None:
            return None
        theta = basis.in_data_units(weights).ravel() if recast else weights
        loss = objective.at(weights).loss
        exact = loss < 1e-24 * objective.at(np.zeros(objective.size)).loss
        return Target(theta, 0.0 if exact else loss, basis, weights)

    @cached_property
    def no_minimum(self) -> bool:
        return bool(tuning.has_no_minimum(self.objective))

    @cached_property
    def stable_rate(self) -> float | None:
        method, beta = self.settings["optimiser"], self.settings["beta"]
        return None if self.batch else tuning.largest_stable_rate(self.objective, method, beta)

    @cached_property
    def cutoff(self) -> float:
        """The score at which the probability reaches the threshold."""
        return math.log(self.settings["threshold"] / (1 - self.settings["threshold"]))

    def features(self, X: Array) -> Array:
        """For points in the model's units, with a leading column of ones."""
        if X is self.problem.X:
            return self.objective.X
        return self._test_features if X is self.problem.X_test else self._expand(X)

    @cached_property
    def _test_features(self) -> Array:
        return self._expand(self.problem.X_test)

    def _expand(self, X: Array) -> Array:
        return np.column_stack([np.ones(len(X)), self.basis.features(self.problem.to_data(X))])

    def scores(self, theta: Array, X: Array) -> Array:
        return self.objective.scores(theta, self.features(X))

    def predict(self, theta: Array, X: Array) -> Array:
        scores = self.scores(theta, X)
        if self.model == "logistic":
            return np.where(scores[0] > self.cutoff, self.plus, 1 - self.plus)
        return np.asarray(scores[0] if self.model == "linear" else scores.argmax(axis=0))

    def probabilities(self, theta: Array, X: Array) -> Array:
        scores = self.scores(theta, X)
        if self.model == "softmax":
            return softmax(scores).T
        return sigmoid(np.outer(scores[0], [-1, 1] if self.plus else [1, -1]))

    @cached_property
    def feature_names(self) -> list[str]:
        return [monomial(row, self.problem.names) for row in self.basis.powers]

    @cached_property
    def weight_names(self) -> list[str]:
        """Of one output's weights."""
        numbered = [f"w{subscript(place)}" for place in range(1, self.width)]
        return ["b", *(numbered if self.width > 2 else ["w"])]

    @property
    def measure_name(self) -> str:
        if self.model != "linear":
            return "cross-entropy"
        return "MAE" if self.objective.loss is ABSOLUTE else "MSE"

    @property
    def target_name(self) -> str:
        closed_form = self.measure_name == "MSE" and self.objective.penalty != "l1"
        return "exact fit" if closed_form else "best fit"

    @property
    def loss_name(self) -> str:
        return self.measure_name if self.objective.penalty == "none" else "penalised loss"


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
    if not problem.plan.standardise and abs(problem.points).max() ** degree > LARGEST_FEATURE:
        raise Refusal(
            f"Raised to the power {degree}, these inputs are too large to compute with.",
            Offer("Standardise them", {"scale": "standardise"}),
        )
