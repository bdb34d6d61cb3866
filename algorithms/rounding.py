"""Results that are exact by hand, kept exact: 0.1 + 0.2 − 0.3 is 0, not 5.6 × 10⁻¹⁷."""

import numpy as np

from .core.steps import Array

ROUNDING = 1e-12


def without_dust(values: Array, size: Array | float) -> Array:
    """Zero in place of what rounding leaves behind, in sums of terms of about this size."""
    return np.where(np.abs(values) <= ROUNDING * size, 0.0, values)


def mean_of(rows: Array) -> Array:
    """Measured from the first row, so that the mean of equal rows is exactly that row."""
    return without_dust(rows[0] + (rows - rows[0]).mean(axis=0), np.abs(rows[0]))
