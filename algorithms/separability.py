"""Whether a hyperplane can separate the classes, and what that promises the perceptron."""

import numpy as np
import scipy

from .core.steps import Array, Record

# A larger linear program is not worth the wait.
MOST_CONSTRAINT_NUMBERS = 2_000_000


class Bound(Record):
    """Novikoff (1962): from a zero start there are at most (R/γ)² mistakes."""

    radius: float
    margin: float

    @property
    def mistakes(self) -> float:
        return (self.radius / self.margin) ** 2


def is_separable(X: Array, y: Array) -> bool:
    """Asks a linear program for weights that give every example a margin of at least 1."""
    Z = _constraints(_standardised(X), y)
    result = scipy.optimize.linprog(
        np.zeros(Z.shape[1]), A_ub=-Z, b_ub=-np.ones(len(Z)), bounds=(None, None)
    )
    return bool(result.status == 0)


def mistake_bound(X: Array, y: Array) -> Bound | None:
    """For separable data. The bias counts as the weight of a constant feature 1.

    None where the margin is too thin beside the radius to be computed reliably.
    """
    Z = _constraints(X, y)
    radius = float(np.linalg.norm(Z, axis=1).max())
    # The widest margin is the distance from the origin to the convex hull of Z's rows.
    system = np.vstack([Z.T / radius, np.ones(len(Z))])
    mixture, _ = scipy.optimize.nnls(system, np.eye(len(system))[-1], maxiter=30 * len(Z))
    nearest = mixture @ Z / mixture.sum()
    length = float(np.linalg.norm(nearest))
    if length == 0 or (Z @ nearest).min() < 0.999 * length**2:
        return None
    return Bound(radius, length)


def leaves_a_gap(X: Array, y: Array) -> bool:
    """Whether some weights give no example a negative margin, and at least one a positive margin.

    This is weaker than separability: it is enough that one class of several can be cut off.
    """
    Z = _constraints(_standardised(X), y)
    # Stiemke's lemma: there are no such weights just when a positive mixture of Z's rows is zero.
    mixture = scipy.optimize.linprog(
        np.zeros(len(Z)), A_eq=Z.T, b_eq=np.zeros(Z.shape[1]), bounds=(1, None)
    )
    return bool(mixture.status == 2)


def _standardised(X: Array) -> Array:
    """Separability survives a change of units, and the solver's tolerances assume units near 1."""
    spread = X.std(axis=0)
    return np.asarray((X - X.mean(axis=0)) / np.where(spread > 0, spread, 1))


def _constraints(X: Array, y: Array) -> Array:
    """Rows z such that weights u classify everything correctly just when every u·z > 0."""
    padded = np.column_stack([X, np.ones(len(X))])
    classes, codes = np.unique(y, return_inverse=True)
    if len(classes) <= 2:
        return np.asarray(padded * (2 * codes - 1)[:, None])
    one_hot = np.eye(len(classes))
    rows, rivals = np.nonzero(one_hot[codes] == 0)
    signs = one_hot[codes[rows]] - one_hot[rivals]
    return np.asarray(signs[:, :, None] * padded[rows, None, :]).reshape(len(rows), -1)
