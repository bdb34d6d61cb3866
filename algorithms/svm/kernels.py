"""Kernels: inner products in a lifted space, computed without going there."""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import Annotated, Literal

import numpy as np

from ..core.arguments import Table, checked
from ..core.settings import Range
from ..core.steps import Array, Record
from ..numerics.search import squared_distances
from ..preparation.features import expand

Name = Literal["linear", "quadratic", "poly", "rbf"]
Gamma = Annotated[float, Range(1e-9, 1e6, log=True)]
Degree = Annotated[int, Range(1, 10)]
# With a negative constant, a polynomial is no inner product.
Coef0 = Annotated[float, Range(0, 1000)]

MOST_CACHED_NUMBERS = 8_000_000
MOST_NUMBERS_AT_ONCE = 1_000_000
WIDE = 32
# Values under e⁻²³⁰ = 10⁻¹⁰⁰ become 0: processors are many times slower near underflow.
VANISHING = -230.0


class Gaussian(Record):
    """The RBF kernel, K(x, z) = exp(−γ‖x − z‖²)."""

    gamma: float

    def __call__(self, X: Array, Z: Array) -> Array:
        exponent = -self.gamma * self._squared_distances(X, Z)
        return np.asarray(np.exp(np.maximum(exponent, VANISHING)) * (exponent > VANISHING))

    def diagonal(self, X: Array) -> Array:
        return np.ones(len(X))

    def _squared_distances(self, X: Array, Z: Array) -> Array:
        """Uses the quicker ‖x‖² + ‖z‖² − 2x·z for many wide rows, if it is accurate enough."""
        if min(len(X), len(Z), X.shape[1]) >= WIDE:
            x, z = (np.einsum("ij,ij->i", rows, rows) for rows in (X, Z))
            if self.gamma * max(x.max(), z.max()) < 100:
                return np.asarray(np.maximum(x[:, None] + z - 2 * (X @ Z.T), 0))
        return squared_distances(X, Z)


class Power(Record):
    """The polynomial kernel, K(x, z) = (γ x·z + coef0)^degree."""

    gamma: float
    coef0: float
    degree: int

    def __call__(self, X: Array, Z: Array) -> Array:
        return self._raised(X @ Z.T)

    def diagonal(self, X: Array) -> Array:
        return self._raised(np.concatenate([np.square(rows).sum(axis=1) for rows in _blocks(X)]))

    def _raised(self, products: Array) -> Array:
        # Multiplying is many times quicker than numpy's general power.
        return np.asarray(math.prod([self.gamma * products + self.coef0] * self.degree))

    def dimensions(self, inputs: int) -> int:
        """Returns how many features the lifted space has."""
        return math.comb(inputs + (self.coef0 > 0) + self.degree - 1, self.degree)

    @lru_cache(maxsize=4)  # noqa: B019 (a kernel is three numbers)
    def features(self, inputs: int) -> tuple[Array, Array]:
        """Returns each feature's powers and its factor, by the multinomial theorem."""
        terms = combinations_with_replacement(range(inputs + (self.coef0 > 0)), self.degree)
        counts = np.array([np.bincount(term, minlength=inputs + 1) for term in terms])
        factorials = np.cumprod([1, *range(1, self.degree + 1)])
        ways = factorials[-1] / factorials[counts].prod(axis=1)
        constants = counts[:, -1]
        squares = ways * self.gamma ** (self.degree - constants) * self.coef0**constants
        return counts[:, :-1], np.sqrt(squares)

    def lift(self, X: Array) -> Array:
        """Returns φ(x) for each row."""
        if self is LINEAR:
            return X
        powers, factors = self.features(X.shape[1])
        return np.asarray(expand(X, powers) * factors)


Kernel = Gaussian | Power
Columns = Callable[[int], Array]
LINEAR = Power(gamma=1.0, coef0=0.0, degree=1)
QUADRATIC = Power(gamma=1.0, coef0=1.0, degree=2)


@checked
def choose(
    X: Table,
    *,
    kernel: Name = "rbf",
    gamma: Gamma | None = None,
    degree: Degree = 3,
    coef0: Coef0 = 1.0,
) -> Kernel:
    if kernel in ("linear", "quadratic"):
        return LINEAR if kernel == "linear" else QUADRATIC
    mean = X.mean()
    variance = float(sum(np.square(rows - mean).sum() for rows in _blocks(X))) / X.size
    gamma = gamma or 1 / (X.shape[1] * variance or 1)
    return Gaussian(gamma) if kernel == "rbf" else Power(gamma, coef0, degree)


def _blocks(X: Array) -> list[Array]:
    """Splits the rows into blocks, so that a sum never copies the whole of a large table."""
    return np.array_split(X, 1 + X.size // MOST_NUMBERS_AT_ONCE)


def all_columns_fit(X: Array) -> bool:
    return len(X) ** 2 <= MOST_CACHED_NUMBERS


def columns(kernel: Kernel, X: Array) -> Columns:
    """Returns a function for column i of the kernel matrix. It keeps as many as fit in memory."""
    if X.shape[1] >= WIDE and all_columns_fit(X):
        whole = np.concatenate([kernel(X[at : at + 250], X) for at in range(0, len(X), 250)])
        return lambda i: np.asarray(whole[i])

    @lru_cache(maxsize=max(2, MOST_CACHED_NUMBERS // len(X)))
    def column(i: int) -> Array:
        return np.asarray(kernel(X[i : i + 1], X)[0])

    return column
