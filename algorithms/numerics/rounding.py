"""Results that are exact by hand, kept exact: 0.1 + 0.2 − 0.3 is 0, not 5.6 × 10⁻¹⁷."""

import numpy as np

from ..core.steps import Array

# What rounding may leave behind in a sum, as a share of the size of its terms.
ROUNDING_ERROR = 1e-12
# Distances, gains, votes or posteriors that agree to this share of their size are tied.
TIE_TOLERANCE = 1e-9


def zero_if_tiny(values: Array, size: Array | float) -> Array:
    """Replaces with zero what rounding leaves behind, in sums of terms of about this size."""
    return np.where(np.abs(values) <= ROUNDING_ERROR * size, 0.0, values)


def mean_of(rows: Array) -> Array:
    """Returns the mean. It is measured from the first row, so that the mean of equal rows is
    exactly that row."""
    return zero_if_tiny(rows[0] + (rows - rows[0]).mean(axis=0), np.abs(rows[0]))


def spreads_of(rows: Array, lost_degrees: int = 0) -> Array:
    """Returns each column's standard deviation, or 1 where it is constant."""
    widths = np.ptp(rows, axis=0)
    # Dividing by a power of two is exact, and keeps the squares of tiny numbers from vanishing.
    units = np.ldexp(1.0, np.frexp(widths)[1])
    lost = min(lost_degrees, len(rows) - 1)
    spreads = units * [(x / unit).std(ddof=lost) for x, unit in zip(rows.T, units, strict=True)]
    return np.where((widths > 0) & (spreads > 0), spreads, 1.0)
