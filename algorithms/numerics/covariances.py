"""Stacks of covariance matrices: the shapes that they may take, and when one has no inverse."""

from typing import Literal

import numpy as np

from ..core.steps import Array
from .rounding import zero_if_tiny

Covariance = Literal["full", "diagonal", "spherical"]

# A standard deviation below this share of the largest coordinate is rounding error.
BLUR = 1e-14
# Dividing by a smaller variance could overflow.
SMALLEST_VARIANCE = 1e-250
# A correlation matrix with a smaller eigenvalue describes points on a line or a plane.
FLAT = 1e-10
# If a component's responsibilities for all other values add up to less than this, it is bound to
# collapse onto a single value.
STRAY = 1e-4


def variances_of(covariances: Array) -> Array:
    return np.asarray(covariances.diagonal(axis1=-2, axis2=-1))


def constrained(covariances: Array, shape: Covariance, floor: float) -> Array:
    """Returns the likeliest matrices of this shape with no variance below the floor, in any
    direction. Adding the floor to every variance instead could lower the likelihood."""
    variances, identity = variances_of(covariances), np.eye(covariances.shape[-1])
    if shape == "spherical":
        variances = variances.mean(axis=1, keepdims=True)
    if shape != "full":
        return np.asarray(np.maximum(variances, floor)[:, None, :] * identity)
    if floor:
        along, directions = np.linalg.eigh(covariances)
        lacking = np.maximum(floor - along, 0)
        covariances = covariances + (directions * lacking[:, None, :]) @ directions.mT
    return zero_if_tiny((covariances + covariances.mT) / 2, _spread_products(covariances))


def least_variances(X: Array, shape: Covariance, is_free: bool) -> Array:
    """Returns, for each column, the variance that counts as 0. If a variance `is_free` to shrink,
    it counts as 0 once it is far narrower than the gap between any two values."""
    least = np.maximum((BLUR * np.maximum(X.max(axis=0), -X.min(axis=0))) ** 2, SMALLEST_VARIANCE)
    if not is_free:
        return np.asarray(least)
    gaps = np.array([np.diff(np.unique(column)).min(initial=np.inf) for column in X.T])
    if shape == "spherical":
        gaps[:] = gaps.min() / np.sqrt(len(gaps))
    return np.asarray(np.maximum(least, STRAY * gaps**2 / len(X)))


def is_singular(covariances: Array, least: Array) -> Array:
    """Says for each matrix whether it has no variance in some direction, and so no inverse."""
    is_narrow = (variances_of(covariances) <= least).any(axis=1)
    correlations = covariances / np.maximum(_spread_products(covariances), SMALLEST_VARIANCE)
    return np.asarray(is_narrow | (np.linalg.eigvalsh(correlations)[:, 0] < FLAT))


def _spread_products(covariances: Array) -> Array:
    spreads = np.sqrt(abs(variances_of(covariances)))
    return np.asarray(spreads[:, :, None] * spreads[:, None, :])
