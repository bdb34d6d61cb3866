"""The fit with the least absolute error, by the simplex method (Barrodale and Roberts, 1973).

Some best fit passes exactly through as many rows as it has weights. So this swaps one such row for
another, for as long as that lowers the error.
"""

import numpy as np

from ..core.steps import Array

# Targets are moved by about this much, so that no fit meets more rows than it must, and stalls.
NUDGE = 1e-10
LEVEL = 1e-9
TIED = 1e-11
MOST_SWAPS_FOR_A_WEIGHT = 100


def least_deviations(
    X: Array, y: Array, penalties: Array, stays_near: bool = False
) -> Array | None:
    """Returns the θ with the least Σ |y − Xθ| + Σ penalty·|θ|, for X and y of size about 1.
    It returns None if rounding keeps the search from settling. A search that `stays_near` stops
    where the error first levels off, and never crosses level ground."""
    size = X.shape[1]
    # Each penalty is one more row, which asks its weight to be zero. The search starts on those.
    rows, targets = np.vstack([np.eye(size), X]), np.append(np.zeros(size), y)
    costs, met = np.append(penalties, np.ones(len(X))), np.arange(size)
    nudged = targets + NUDGE * np.random.RandomState(0).uniform(-1, 1, len(rows))
    for _ in range(MOST_SWAPS_FOR_A_WEIGHT * size):
        # Column j says how each prediction moves if row j is let go and the others are held.
        moves = np.linalg.solve(rows[met].T, rows.T).T
        misses = nudged - moves @ nudged[met]
        misses[met] = 0
        savings = abs((costs * np.sign(misses)) @ moves) - costs[met]
        savings /= 1 + costs @ abs(moves)
        if savings[leaving := savings.argmax()] <= LEVEL:
            return np.linalg.solve(rows[met], targets[met])
        met[leaving] = _weighted_median(misses, moves[:, leaving], costs, stays_near)
    return None


def _weighted_median(misses: Array, move: Array, costs: Array, stays_near: bool) -> int:
    """Returns the row that the fit passes through where the error along this move is least."""
    moved = np.flatnonzero(move)
    order = moved[np.argsort(misses[moved] / move[moved])]
    weights = np.cumsum((costs * abs(move))[order])
    half = weights[-1] / 2
    if not stays_near:
        return int(order[np.searchsorted(weights, half)])
    first, last = np.searchsorted(weights, [half * (1 - TIED), half * (1 + TIED)])
    tied = order[first : last + 1]
    return int(tied[abs(misses[tied] / move[tied]).argmin()])
