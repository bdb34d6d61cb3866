"""The bottom of an objective, found without gradient descent: the target that a run aims for."""

from dataclasses import replace

import numpy as np
import scipy

from .core.steps import Array
from .descent_tuning import has_no_minimum
from .losses import ABSOLUTE, SQUARED
from .objective import Objective

MOST_NUMBERS_TO_SEARCH = 400_000


def best_fit(objective: Objective) -> Array | None:
    """None where there is no minimum, or no quick and reliable way to it."""
    if objective.loss is SQUARED and objective.penalty != "l1":
        return least_squares(objective)
    if objective.X.size * len(objective.targets) > MOST_NUMBERS_TO_SEARCH:
        return None
    if objective.loss is ABSOLUTE:
        return None if objective.penalty == "l2" else _least_deviations(objective)
    return _search(objective) if has_no_minimum(objective) is False else None


def least_squares(objective: Objective) -> Array:
    """Solved without forming XᵀX, which would square the error at a high degree."""
    X, sizes = objective.X, objective.column_sizes
    # An L2 penalty is one more row for each weight, asking it to be zero.
    ridge = np.diag(np.sqrt(objective.strengths * len(X) / 2))
    rows, targets = np.vstack([X, ridge]), np.append(objective.targets, np.zeros(len(ridge)))
    sizes = np.hypot(sizes, ridge.diagonal())
    scaled = np.linalg.lstsq(rows / sizes, targets)[0]
    scaled[abs(scaled) < 1e-14 * abs(targets).max()] = 0
    return np.asarray(scaled / sizes)


def _least_deviations(objective: Objective) -> Array | None:
    """The weights are the multipliers of the dual linear program, which is far smaller."""
    X, y, sizes = objective.X, objective.targets[0], objective.column_sizes
    reach, slack = float(abs(y).max()) or 1.0, objective.strengths * len(X) / sizes
    result = scipy.optimize.linprog(
        np.append(-y / reach, np.zeros(len(slack))),
        A_eq=np.hstack([(X / sizes).T, np.eye(len(slack))]),
        b_eq=np.zeros(len(slack)),
        bounds=[(-limit, limit) for limit in [*np.ones(len(X)), *slack]],
    )
    return np.asarray(-result.eqlin.marginals * reach / sizes) if result.status == 0 else None


def _search(objective: Objective) -> Array | None:
    """L-BFGS. Writing θ as a difference of two non-negative parts makes an L1 penalty smooth."""
    sizes = np.tile(objective.column_sizes, len(objective.targets))
    lasso = objective.penalty == "l1"
    smooth = replace(objective, penalty="none", strength=0.0) if lasso else objective
    prices = np.tile(objective.strengths / sizes * lasso, 2)

    def weights(parts: Array) -> Array:
        return np.asarray((parts[: len(sizes)] - parts[len(sizes) :]) / sizes)

    def measure(parts: Array) -> tuple[float, Array]:
        reading = smooth.at(weights(parts))
        slope = reading.gradient / sizes
        return reading.loss + prices @ parts, np.append(slope, -slope) + prices

    zero = np.zeros(len(prices))
    result = scipy.optimize.minimize(
        measure,
        zero,
        jac=True,
        method="L-BFGS-B",
        bounds=[(0 if lasso else None, None)] * len(zero),
        options={"maxfun": 600, "ftol": 0, "gtol": 1e-10},
    )
    theta = weights(result.x)
    left = abs(objective.at(theta).gradient / sizes).max()
    return theta if left <= 1e-6 * abs(measure(zero)[1]).max() else None
