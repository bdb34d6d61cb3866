"""Principal components (Pearson, 1901; Hotelling, 1933), from the covariance matrix.

A direction and its opposite are equally good; here, a direction's largest entry is positive.
"""

from typing import Literal

import numpy as np

from .core.arguments import Queries, Table, checked
from .core.steps import Array, Record, Step, Steps, Stop, Unsuitable
from .numerics.blocks import by_blocks
from .numerics.rounding import mean_of, zero_if_tiny

Divisor = Literal["n", "n-1"]


class Components(Record):
    """The principal directions, one to a row, largest variance first. The first `kept` are used."""

    mean: Array
    covariance: Array
    variances: Array
    directions: Array
    kept: int

    @property
    def shares(self) -> Array:
        return np.asarray(self.variances / self.variances.sum())

    def component(self, j: int) -> tuple[Array, float]:
        """Returns component j's direction, and the variance along it."""
        return self.directions[j], float(self.variances[j])

    def variance_along(self, u: Array) -> float:
        terms = np.outer(u, u) * self.covariance
        return float(zero_if_tiny(terms.sum(), np.abs(terms).sum()))

    @checked
    def project(self, X: Queries, count: int | None = None) -> Array:
        V, width = self.directions[: count or self.kept], X.size // max(1, len(X))
        return by_blocks(lambda rows: project(X[rows] - self.mean, V), len(X), width)

    def rebuild(self, scores: Array) -> Array:
        V, width = self.directions[: self.kept], len(self.mean) if scores.ndim == 2 else 1
        return by_blocks(lambda rows: rebuild(scores[rows], self.mean, V), len(scores), width)


class Centred(Step[Array]):
    """The model so far is the mean."""


class Covaried(Step[Components]):
    divisor: int


class Tried(Step[Components]):
    u: Array
    variance: float


class Found(Step[Components]):
    j: int
    direction: Array
    variance: float


class Projected(Step[Components]):
    scores: Array


class Rebuilt(Step[Components]):
    scores: Array
    rebuilt: Array


@checked
def analyse(X: Table, kept: int, u: Array, *, divisor: Divisor = "n") -> Steps:
    """`u` is any unit vector, to be measured against the principal directions."""
    mean = mean_of(X)  #: μ ← the mean
    centred = X - mean  #: subtract it from every point
    yield Centred(mean)
    n = len(X) if divisor == "n" else len(X) - 1
    C = covariance(centred, n)  #: C ← the covariance matrix of the columns
    model = Components(mean, C, *eigenpairs(C), kept)
    yield Covaried(model, n)
    variance = model.variance_along(u)  #: the variance along any unit vector u is u·Cu
    yield Tried(model, u, variance)
    for j in range(len(C)):  #: for each eigenvector v of C, largest λ first
        v, variance = model.component(j)  #: v is the next component, with variance λ
        yield Found(model, j, v, variance)
    scores = model.project(X)  #: project on those kept: z ← v·(x − μ)
    yield Projected(model, scores)
    rebuilt = model.rebuild(scores)  #: rebuild each point as μ + z₁v₁ + z₂v₂ + …
    yield Rebuilt(model, scores, rebuilt)
    return Stop.CONVERGED


def covariance(centred: Array, n: int) -> Array:
    products = centred.T @ centred
    if not products.any():
        raise Unsuitable("There is no spread to measure: PCA needs two points that differ.")
    lengths = np.sqrt(products.diagonal())
    return zero_if_tiny(products, np.outer(lengths, lengths)) / n


def project(centred: Array, V: Array) -> Array:
    """Returns the scores of centred points. V has a row for each direction that is kept."""
    z = centred @ V.T
    return zero_if_tiny(z, np.abs(centred) @ np.abs(V.T))


def rebuild(z: Array, mean: Array, V: Array) -> Array:
    x = mean + z @ V
    return zero_if_tiny(x, np.abs(mean))


def eigenpairs(C: Array) -> tuple[Array, Array]:
    """Returns the eigenvalues, largest first, and a row for each one's unit eigenvector.
    An eigenvalue that is only rounding error becomes 0."""
    values, vectors = np.linalg.eigh(C)
    order = np.argsort(-values, kind="stable")
    values, directions = values[order], zero_if_tiny(vectors.T[order], 1.0)
    largest = directions[np.arange(len(C)), np.abs(directions).round(9).argmax(axis=1)]
    resolution = 4 * len(C) * np.finfo(float).eps * values[0]
    return np.where(values > resolution, values, 0.0), directions * np.sign(largest)[:, None] + 0.0
