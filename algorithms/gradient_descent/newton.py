"""Newton's method, which finds the bottom of an objective to the last digit.

Each step solves Hd = −g by conjugate gradients, so the Hessian H is never built.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..core.steps import Array
from ..numerics.rounding import mean_of, zero_if_tiny
from .losses import SOFTMAX
from .objective import Objective

Linear = Callable[[Array], Array]

MOST_STEPS = 100
# Work is counted in multiplications. A pass over no data at all costs about this many.
WORK_OF_A_PASS = 100_000
MOST_WORK = 400_000_000
FEWEST_PASSES = 150
MOST_COLUMNS_TO_UNTANGLE = 500
# Columns are copies of each other where they differ by less than this share.
ALIKE = 1e-10
# These are shares of a typical score. A short step is safe, and the shortest ends the search.
SHORT, SHORTEST = 1e-6, 1e-9


def bottom_near(objective: Objective, theta: Array) -> Array | None:
    """Returns the minimum, or the nearest to θ of many, or None if the budget runs out first."""
    objective = objective.as_mean()
    rows = theta.reshape(len(objective.targets), -1)
    centre = mean_of(objective.X) if objective.intercept and _is_off_centre(objective) else None
    # Measuring the columns from their means changes only the bias, and avoids cancellation.
    centred = objective if centre is None else replace(objective, X=objective.X - centre)

    def uncentred(weights: Array, sign: int = 1) -> Array:
        if centre is None:
            return weights
        b, w = weights[:, 0], weights[:, 1:]
        return np.column_stack([zero_if_tiny(b - sign * w @ centre, abs(w) @ abs(centre)), w])

    with np.errstate(all="ignore"):
        search = _Search(centred)
        if (found := search.from_start(uncentred(rows, -1).ravel())) is None:
            return None
        bottom = uncentred(found.reshape(rows.shape))
        if objective.penalty == "none" and len(search.idle):
            idle = np.linalg.qr(uncentred(search.idle).T)[0]
            bottom = bottom - (bottom - rows) @ idle @ idle.T
        bottom = zero_if_tiny(bottom, objective.typical_score / objective.column_sizes)
    return np.where(objective.learnt, bottom.ravel(), 0.0) if np.isfinite(bottom).all() else None


def has_one_bottom(objective: Objective) -> bool:
    """Says whether just one fit is sure to be the best, as no column is a mixture of others."""
    if objective.penalty == "l2":
        return True
    held = int(not objective.intercept)
    return objective.width <= MOST_COLUMNS_TO_UNTANGLE and len(_Search(objective).idle) == held


def _is_off_centre(objective: Objective) -> bool:
    """Says whether the columns must be centred, which costs a copy of the table. A search that
    untangles its columns copes with a modest offset."""
    share = 0.99 if objective.width <= MOST_COLUMNS_TO_UNTANGLE else 0.1
    return bool((abs(objective.X.mean(axis=0)) > share * objective.column_sizes[1:]).any())


class _Search:
    """One search for the minimum. `idle` has a row for each way to change an output's weights
    that changes no score."""

    def __init__(self, objective: Objective) -> None:
        self.objective, self.shape = objective, (len(objective.targets), objective.width)
        self.ridge = objective.strengths if objective.penalty == "l2" else np.zeros(objective.size)
        work = objective.targets.size * (objective.width + 25) + WORK_OF_A_PASS
        self.passes = max(FEWEST_PASSES, MOST_WORK // work)
        ridge = np.sqrt(self.ridge[: objective.width] / (objective.loss.curvature or 1))
        self.units = np.hypot(objective.column_sizes, ridge)
        self.axes: Array | None = None
        self.idle = np.zeros((0, objective.width))
        if objective.width <= MOST_COLUMNS_TO_UNTANGLE:
            self._untangle(ridge)

    def from_start(self, theta: Array) -> Array | None:
        objective = self.objective
        for _ in range(MOST_STEPS):
            scores = objective.scores(theta, objective.X)
            slope = self._mean(objective.loss.measure(scores, objective.targets)[1])
            slope *= objective.loss.factor
            gradient = slope + objective.penalty_gradient(theta, slope)
            step = self._step(theta, gradient, objective.loss.bend(scores))
            if self.passes <= 0 or not np.isfinite(step).all():
                return None
            size = abs(objective.scores(step, objective.X)).max() / objective.typical_score
            after = objective.stopped_at_zero(theta + step, theta, gradient)
            is_safe = size <= SHORT and objective.penalty != "l1"
            if size <= SHORTEST and self._is_level(after):
                return after
            theta = after if is_safe else self._lower(theta, step, gradient)
        return None

    def _untangle(self, ridge: Array) -> None:
        """Finds axes along which the squared loss is a round bowl, from the R of X = QR."""
        objective = self.objective
        triangle = np.diag(ridge / self.units)
        for block in objective.blocks():
            rows = block / (self.units * np.sqrt(len(objective.X)))
            triangle = np.asarray(np.linalg.qr(np.vstack([triangle, rows]), mode="r"))
        _, lengths, axes = np.linalg.svd(triangle)
        counts = lengths > ALIKE * lengths[0]
        self.idle = axes[~counts] / self.units
        # Under L1, a way that changes no score can still lower the penalty.
        lengths[~counts] = 1 if objective.penalty == "l1" else np.inf
        self.axes = axes / lengths[:, None]

    def _mean(self, errors: Array) -> Array:
        self.passes -= 1
        return self.objective.totals(errors, self.objective.X) / len(self.objective.X)

    def _step(self, theta: Array, gradient: Array, bend: Linear) -> Array:
        """Returns Newton's step. Under L1, a weight at zero stays there unless both the gradient
        and the step lead it the same way."""
        cornered = (self.objective.penalty == "l1") & (self.objective.strengths > 0) & (theta == 0)
        free = (~cornered | (gradient != 0)) & self.objective.learnt
        while True:
            step = self._solve(bend, -gradient, free)
            if not (uphill := cornered & (step * gradient > 0)).any():
                return step
            free &= ~uphill

    def _solve(self, bend: Linear, residual: Array, free: Array) -> Array:
        """Solves for the `free` weights by conjugate gradients (Hestenes and Stiefel, 1952)."""
        objective, step = self.objective, np.zeros_like(residual)
        heading = self._preconditioned(residual, free)
        first = left = residual @ heading
        for _ in range(3 * len(step) + 10):
            if left <= 1e-16 * first or self.passes <= 0:
                break
            turn = self._mean(bend(objective.scores(heading, objective.X))) + self.ridge * heading
            if (curvature := heading @ turn) <= 1e-14 * left:
                # The loss is straight this way, so only a corner of the penalty can end the step.
                has_a_corner = objective.penalty == "l1" and left > 1e-20
                return step + 1e6 * heading if has_a_corner else step
            step = step + left / curvature * heading
            residual = residual - left / curvature * turn
            downhill, earlier = self._preconditioned(residual, free), left
            left = residual @ downhill
            heading = downhill + left / earlier * heading
        return step

    def _preconditioned(self, slope: Array, free: Array) -> Array:
        """Returns the way down in axes that make the bowl round: the preconditioned slope."""
        rows = self._allowed(slope, free) / self.units
        if self.axes is not None:
            rows = rows @ self.axes.T @ self.axes
        return self._allowed((rows / self.units).ravel(), free).ravel()

    def _allowed(self, change: Array, free: Array) -> Array:
        """Returns the change to the `free` weights, less any part that softmax would ignore
        because it is the same for every class."""
        rows = (change * free).reshape(self.shape)
        if self.objective.loss is SOFTMAX:
            rows = rows - rows.mean(axis=0) * (self.objective.strengths[: self.shape[1]] == 0)
        return np.asarray(rows)

    def _lower(self, theta: Array, step: Array, gradient: Array) -> Array:
        """Returns a θ with a lower loss. It tries the whole step, and then ever shorter ones,
        including the one that ends at the first corner of the penalty."""
        objective, share = self.objective, 1.0
        crossing = (objective.penalty == "l1") & (objective.strengths > 0) & (theta * step < 0)
        corner = (-theta / step)[crossing].min(initial=np.inf)
        loss = objective.at(theta).loss
        while self.passes > 0:
            self.passes -= 1
            after = objective.stopped_at_zero(theta + share * step, theta, gradient)
            if objective.at(after).loss <= loss * (1 + 1e-14):
                return after
            share = corner if corner < share <= 0.25 else share / 2
        return theta

    def _is_level(self, theta: Array) -> bool:
        slopes = self.objective.at(theta).gradient.reshape(self.shape) / self.units
        return bool(abs(slopes).max() <= SHORTEST * self.objective.typical_error)
