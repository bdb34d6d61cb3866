"""What gradient descent minimises: a linear model's mean loss, plus a penalty on its weights.

θ is flat: the bias and then the weights, for each output in turn. The bias is never penalised.
"""

from functools import cached_property
from typing import Literal

import numpy as np

from .core.steps import Array, Record
from .losses import ABSOLUTE, LOGISTIC, SOFTMAX, SQUARED, Loss
from .penalties import Penalised, Penalty, Strength

Model = Literal["linear", "logistic", "softmax"]

# A sum this small beside its terms is rounding error, and by hand would be zero.
ROUNDING = 1e-14


class Reading(Record):
    """The objective at one θ. `sums` is Σ e·(1, x), from which the gradient is made."""

    mean_loss: float
    penalty: float
    sums: Array
    gradient: Array

    @property
    def loss(self) -> float:
        return self.mean_loss + self.penalty


class Objective(Record, Penalised):
    """`X` begins with a column of ones. `targets` has a row for each output."""

    X: Array
    targets: Array
    loss: Loss
    penalty: Penalty
    strength: float

    @property
    def size(self) -> int:
        return len(self.targets) * len(self.X.T)

    def scores(self, theta: Array, X: Array) -> Array:
        return np.asarray(theta.reshape(len(self.targets), -1) @ X.T)

    def at(self, theta: Array, rows: Array | None = None) -> Reading:
        X, targets = self.X, self.targets
        if rows is not None:
            X, targets = X[rows], targets[:, rows]
        losses, errors = self.loss.measure(self.scores(theta, X), targets)
        sums = (errors @ X).ravel()
        sums[abs(sums) < self._noise * len(X)] = 0
        gradient, cost = sums * (self.loss.factor / len(X)), 0.0
        if self.penalty != "none":
            gradient, cost = gradient + self.pull(theta, gradient), float(self.cost(theta))
        return Reading(float(losses.sum()) / len(X), cost, sums, gradient)

    def over_slice(self, theta: Array, slots: tuple[int, int], pairs: Array) -> Array:
        """The loss as two of the first output's weights take each pair of values."""
        thetas = np.tile(theta, (len(pairs), 1))
        thetas[:, slots] = pairs
        scores = np.tile(self.scores(theta, self.X), (len(pairs), 1, 1))
        scores[:, 0] = thetas[:, : self.X.shape[1]] @ self.X.T
        losses, _ = self.loss.measure(scores, self.targets)
        return np.asarray(losses.sum(axis=(1, 2)) / len(self.X) + self.cost(thetas))

    def curvature(self, batch: int | None = None) -> float:
        """The Hessian's largest eigenvalue for the squared loss, and a bound on it for the others.

        A small batch may be as steep as its longest row.
        """
        spread = self.spread
        if batch is not None and batch < len(self.X):
            spread += (float(np.square(self.X).sum(axis=1).max()) - spread) / batch
        if self.penalty != "l2":
            return self.loss.curvature * spread
        if self.loss is SQUARED and spread == self.spread:
            return float(np.linalg.eigvalsh(2 * self._moments + np.diag(self.strengths))[-1])
        return self.loss.curvature * spread + self.strength

    @cached_property
    def spread(self) -> float:
        """The largest eigenvalue of XᵀX/n."""
        return float(np.linalg.eigvalsh(self._moments)[-1])

    @cached_property
    def column_sizes(self) -> Array:
        """Each column's root mean square, or 1 for a column of zeros."""
        sizes = np.sqrt(np.mean(self.X**2, axis=0))
        return np.where(sizes > 0, sizes, 1.0)

    @cached_property
    def strengths(self) -> Array:
        """λ for each weight, and 0 for each bias."""
        return np.where(np.arange(self.size) % self.X.shape[1], self.strength, 0.0)

    @cached_property
    def _moments(self) -> Array:
        return np.asarray(self.X.T @ self.X / len(self.X))

    @cached_property
    def _noise(self) -> Array:
        error = abs(self.targets).mean() if self.loss is SQUARED else 1.0
        return np.tile(ROUNDING * error * self.column_sizes, len(self.targets))


def objective_for(
    features: Array,
    y: Array,
    model: Model,
    *,
    loss: Literal["squared", "absolute"] = "squared",
    penalty: Penalty = "none",
    strength: Strength = 0.1,
) -> Objective:
    """`y` holds amounts, 0 and 1, or class numbers. Only a linear model has a choice of loss."""
    X, targets = np.column_stack([np.ones(len(features)), features]), y[None].astype(float)
    measure = {"squared": SQUARED, "absolute": ABSOLUTE}[loss] if model == "linear" else LOGISTIC
    if model == "softmax":
        measure, targets = SOFTMAX, np.eye(y.max() + 1)[:, y]
    if penalty == "none" or strength == 0:
        penalty, strength = "none", 0.0
    return Objective(
        np.asfortranarray(X), np.ascontiguousarray(targets), measure, penalty, strength
    )
