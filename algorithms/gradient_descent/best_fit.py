"""Finds an objective's minimum without gradient descent, to show what a run aims for."""

import numpy as np

from ..core.steps import Array, Unsuitable
from ..numerics.rounding import zero_if_tiny
from .hinge import widest_margin
from .least_deviations import least_deviations
from .losses import HINGE, SQUARED
from .newton import MOST_COLUMNS_TO_UNTANGLE, bottom_near
from .objective import Objective
from .tuning import has_no_minimum

MOST_NUMBERS_TO_SEARCH = 400_000
# This limits rows × columns², for a loss with a corner.
MOST_WORK_OF_A_PROGRAM = 3_000_000
OUT_OF_REACH = 1e15
NO_MINIMUM = "There is no minimum to go to: larger weights always lower the loss."
NO_EXACT_METHOD = "No exact method here can find this minimum. Descent can get near it."


def best_fit(objective: Objective) -> Array | None:
    """Returns the best θ, or None if there is no minimum, or no quick and reliable way to it."""
    return _minimum(objective) if is_worth_seeking(objective) else None


def exact_fit(objective: Objective) -> Array:
    """Returns the best θ, even if that takes a while, or else says why it cannot."""
    if has_no_minimum(objective):
        raise Unsuitable(NO_MINIMUM)
    if not has_an_exact_method(objective) or (theta := _minimum(objective)) is None:
        raise Unsuitable(NO_EXACT_METHOD)
    return theta


def has_an_exact_method(objective: Objective) -> bool:
    return not objective.loss.has_a_corner or is_worth_seeking(objective)


def _minimum(objective: Objective) -> Array | None:
    if objective.loss is HINGE and objective.penalty == "l2":
        return widest_margin(objective.as_mean())
    if objective.loss.has_a_corner:
        return _least_deviations(objective.as_mean())
    if _is_bowl(objective) and _is_small(objective) and objective.size <= MOST_COLUMNS_TO_UNTANGLE:
        return least_squares(objective)
    return bottom_near(objective, np.zeros(objective.size))


def is_worth_seeking(objective: Objective) -> bool:
    if objective.loss.has_a_corner:
        is_quick = len(objective.X) * objective.size**2 <= MOST_WORK_OF_A_PROGRAM
        return is_quick and (objective.loss is HINGE or objective.penalty != "l2")
    return _is_bowl(objective) or (_is_small(objective) and has_no_minimum(objective) is False)


def _is_bowl(objective: Objective) -> bool:
    return objective.loss is SQUARED and objective.penalty != "l1"


def _is_small(objective: Objective) -> bool:
    return len(objective.X) * objective.size <= MOST_NUMBERS_TO_SEARCH


def least_squares(objective: Objective) -> Array:
    """Returns the least-squares θ. It avoids XᵀX, which would square the error at a high degree."""
    objective = objective.as_mean()
    # An L2 penalty is one more row for each weight, asking it to be zero.
    ridge = np.diag(np.sqrt(objective.strengths * len(objective.X) / 2))
    rows = np.vstack([*objective.blocks(), ridge])
    targets = np.append(objective.targets, np.zeros(len(ridge)))
    sizes = np.hypot(objective.column_sizes, ridge.diagonal())
    scaled = np.linalg.lstsq(rows / sizes, targets)[0] * objective.learnt
    return np.asarray(zero_if_tiny(scaled, objective.typical_score) / sizes)


def _least_deviations(objective: Objective) -> Array | None:
    X, y, sizes = np.vstack([*objective.blocks()]), objective.targets[0], objective.column_sizes
    reach, penalties = float(abs(y).max()) or 1.0, objective.strengths * len(X) / sizes
    if objective.loss is HINGE:
        # Twice max(0, r) is |r| + r. A last row, with a target far above any fit, adds up the r's.
        signed = X * y[:, None]
        X, y = np.vstack([signed, signed.sum(axis=0)]), np.append(np.ones(len(y)), OUT_OF_REACH)
        penalties *= 2
    # Past a clean split the hinge loss stays at 0, so the search would run on to OUT_OF_REACH.
    scaled = least_deviations(X / sizes, y / reach, penalties, stays_near=objective.loss is HINGE)
    return None if scaled is None else np.asarray(zero_if_tiny(scaled, 1.0) * reach / sizes)
