"""Tests whether a hyperplane can separate the classes, and bounds the perceptron's mistakes.

Each question is answered with None where the data is too large to tell.
"""

import numpy as np

from ..core.steps import Array, Record
from .nonnegative import nearest_mixture

MOST_NUMBERS = 2_500_000
# This limit is lower, because gradient descent asks before every run.
MOST_NUMBERS_FOR_PARTLY = 400_000
MOST_WORK = 4_000_000_000
# A margin under this share of the radius is too thin to compute reliably.
THINNEST = 1e-10


class Bound(Record):
    """Novikoff (1962): from a zero start there are at most (R/γ)² mistakes."""

    radius: float
    margin: float

    @property
    def mistakes(self) -> float:
        return (self.radius / self.margin) ** 2


def is_separable(X: Array, y: Array, intercept: bool = True) -> bool | None:
    """Says whether a hyperplane separates the classes. By Gordan's theorem one does, unless the
    origin lies in the convex hull of the constraints."""
    if not is_small_enough(len(X), X.shape[1], len(np.unique(y))):
        return None
    if not (intercept or X.any(axis=1).all()):
        # The origin is on every boundary that passes through it.
        return False
    distance = _distance_to_hull(_balanced_constraints(X, y, intercept))
    return None if distance is None else distance > 0


def mistake_bound(X: Array, y: Array, intercept: bool = True) -> Bound | None:
    """Returns the bound for separable data. A bias counts as the weight of a constant feature 1.

    The answer is also None if the margin is too thin to be computed reliably.
    """
    if not is_small_enough(len(X), X.shape[1], len(np.unique(y))):
        return None
    Z = _constraints(X, y, intercept)
    radius = float(np.linalg.norm(Z, axis=1).max())
    margin = _distance_to_hull(Z / radius)
    return Bound(radius, margin * radius) if margin and margin > THINNEST else None


def is_partly_separable(X: Array, y: Array) -> bool | None:
    """Says whether some weights give no example a negative margin, and at least one a positive.

    This is weaker than separability: it is enough that one class of several can be cut off.
    """
    if _numbers(len(X), X.shape[1], len(np.unique(y))) > MOST_NUMBERS_FOR_PARTLY:
        return None
    Z = _balanced_constraints(X, y)
    # Stiemke's lemma: there are no such weights just when a positive mixture of Z's rows is zero.
    mixture = nearest_mixture(Z, -Z.mean(axis=0), MOST_WORK)
    return None if mixture is None else bool(mixture.residual.any())


def is_small_enough(rows: int, columns: int, classes: int = 2) -> bool:
    """Says whether data of this size can be tested, so that features are not built in vain."""
    return _numbers(rows, columns, classes) <= MOST_NUMBERS


def _numbers(rows: int, columns: int, classes: int) -> int:
    return rows * (columns + 1) * (classes**2 if classes > 2 else 1)


def _distance_to_hull(Z: Array) -> float | None:
    """Returns the distance from the origin to the hull of rows that are no longer than 1. That is
    also their widest margin."""
    rows = np.column_stack([Z, np.ones(len(Z))])
    mixture = nearest_mixture(rows, np.append(np.zeros(Z.shape[1]), 1), MOST_WORK)
    if mixture is None:
        return None
    return float(np.linalg.norm(mixture.residual[:-1]) / mixture.amounts.sum())


def _balanced_constraints(X: Array, y: Array, intercept: bool = True) -> Array:
    """Returns the constraints in units near 1, as the solver assumes. Separability is unchanged.

    Medians set the units, so that one far point cannot squeeze the others together.
    """
    centred = X - np.median(X, axis=0) if intercept else X
    sizes = abs(centred)
    typical = np.array([np.median(size[size > 0]) if size.any() else 1 for size in sizes.T])
    Z = _constraints(centred / np.maximum(typical, 1e-100 * sizes.max(axis=0)), y, intercept)
    return np.asarray(Z / np.linalg.norm(Z, axis=1, keepdims=True))


def _constraints(X: Array, y: Array, intercept: bool = True) -> Array:
    """Returns rows z such that weights u classify everything correctly just when every u·z > 0."""
    padded = np.column_stack([X, np.ones(len(X))]) if intercept else X
    classes, codes = np.unique(y, return_inverse=True)
    if len(classes) <= 2:
        return np.asarray(padded * (2 * codes - 1)[:, None])
    one_hot = np.eye(len(classes))
    rows, rivals = np.nonzero(one_hot[codes] == 0)
    signs = one_hot[codes[rows]] - one_hot[rivals]
    return np.asarray(signs[:, :, None] * padded[rows, None, :]).reshape(len(rows), -1)
