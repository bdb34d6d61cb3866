"""Missing numbers, filled by the median of those that are known."""

import numpy as np

from ..core.steps import Array


def medians(points: Array, is_filled: Array) -> Array:
    """Returns each column's median over the cells that are not filled. With no such cell it is 0,
    so the column is constant and teaches nothing."""
    values = np.zeros(points.shape[1])
    for place in range(len(values)):
        known = points[~is_filled[:, place], place]
        if len(known):
            values[place] = np.median(known)
    return values


def filled(points: Array, is_filled: Array, values: Array) -> Array:
    """Returns the points, with each column's value in its gaps."""
    return np.where(is_filled, values, points) if is_filled.any() else points
