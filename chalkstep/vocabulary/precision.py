"""Marks' points in single precision, which halves the size of a film."""

import numpy as np

from chalkstep.algorithms.core.steps import Array

# Single precision places points well within this many windows of the origin.
MOST_WINDOWS_AWAY = 1e3
# It safely holds numbers between this size and its reciprocal.
SINGLE_RANGE = 1e20


class Precision:
    """Chooses the precision of points in a `window`, which has a row of limits for each axis."""

    def __init__(self, window: Array) -> None:
        spans = np.ptp(window, axis=1)
        is_near = (abs(window).max(axis=1) < MOST_WINDOWS_AWAY * spans).all()
        self.allows_single = is_near and spans.min() > 1 / SINGLE_RANGE

    def compact(self, points: Array) -> Array:
        """Returns the points in single precision, if that still places them well."""
        fits = self.allows_single and abs(points).max() < SINGLE_RANGE
        return points.astype(np.float32) if fits else points
