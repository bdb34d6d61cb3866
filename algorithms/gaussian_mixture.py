"""A mixture of Gaussians, fitted by expectation-maximisation (Dempster, Laird and Rubin, 1977).

Nothing is added to the variances. If a component collapses, the run stops and says so; a `floor`
prevents that. A point for which two components are equally responsible goes with the first.
"""

from functools import cached_property
from typing import Annotated, Literal

import numpy as np

from .core.arguments import Queries, Table, checked, numbers
from .core.settings import Range
from .core.steps import Array, Record, Step, Steps, Stop, Unsuitable
from .numerics.blocks import blocks, by_blocks
from .numerics.covariances import Covariance, constrained, is_singular, least_variances
from .numerics.rounding import TIE_TOLERANCE, zero_if_tiny

Learnt = Literal["all", "means"]
Floor = Annotated[float, Range(0, 1e30)]
Rounds = Annotated[int, Range(1, 2000)]
Tolerance = Annotated[float, Range(1e-14, 1, log=True)]

# A component with less than this much of a point has nothing to be fitted to.
NO_POINTS = 1e-12
# In standard deviations. The square of a larger distance could overflow.
FURTHEST = 1e140


class Mixture(Record):
    """Each component has a weight π, a mean μ and a covariance matrix Σ."""

    weights: Array
    means: Array
    covariances: Array

    @cached_property
    def roots(self) -> Array:
        """For each Σ, the triangular L with LLᵀ = Σ."""
        return np.linalg.cholesky(self.covariances)

    @cached_property
    def log_determinants(self) -> Array:
        return np.asarray(2 * np.log(self.roots.diagonal(axis1=1, axis2=2)).sum(axis=1))

    def squared_distances(self, X: Array) -> Array:
        """(x − μ)ᵀ Σ⁻¹ (x − μ), with a row for each point and a column for each component."""
        inverses = np.linalg.inv(self.roots)

        def of(rows: slice) -> Array:
            whitened = inverses @ (X[rows].T.copy() - self.means[:, :, None])
            return np.asarray((np.minimum(abs(whitened), FURTHEST) ** 2).sum(axis=1).T)

        return by_blocks(of, len(X), self.means.size)

    def log_densities(self, X: Array) -> Array:
        """ln N(x | μ, Σ). Far from a mean, the density itself would round to 0."""
        constants = self.log_determinants + X.shape[1] * np.log(2 * np.pi)
        return np.asarray(-(self.squared_distances(X) + constants) / 2)

    @checked
    def predict(self, X: Queries) -> Array:
        return likeliest(expectation(X, self)[0])


class Scored(Step[Mixture]):
    round: int
    log_likelihood: float


class Started(Scored):
    pass


class Expected(Scored):
    pass


class Maximised(Scored):
    before: Mixture
    gain: float


class Settled(Scored):
    gain: float


class Collapsed(Scored):
    """The model is the last sound one, and `refitted` is what the M step made of it."""

    component: int
    refitted: Mixture


@checked
def em(
    X: Table,
    start: Mixture,
    *,
    covariance: Covariance = "full",
    learn: Learnt = "all",
    floor: Floor = 0.0,
    rounds: Rounds = 200,
    tolerance: Tolerance = 1e-12,
) -> Steps:
    model = ready(start, X, covariance, floor)  #: start with k weights π, means μ, covariances Σ
    r, log_p = expectation(X, model)
    least = least_variances(X, covariance, is_free=learn == "all" and not floor)
    yield Started(model, 0, log_p.sum())
    for t in range(1, rounds + 1):  #: repeat
        yield Expected(model, t, log_p.sum())  #: E step: share each point out, r ∝ π·N(x | μ, Σ)
        new = maximisation(X, r, covariance, floor)  #: M step: refit π, μ and Σ, weighting by r
        if learn == "means":
            new = Mixture(model.weights, new.means, model.covariances)
        collapsed = (r.sum(axis=0) < NO_POINTS) | is_singular(new.covariances, least)
        if not collapsed.any():
            before, model, earlier = model, new, log_p
            # The log-likelihood and the next E step come from the same densities.
            r, log_p = expectation(X, model)
            gain = float((log_p - earlier).sum())
            yield Maximised(model, t, log_p.sum(), before, gain)
        else:  #: stop if a component has collapsed
            yield Collapsed(model, t, log_p.sum(), int(collapsed.argmax()), new)
            return Stop.DIVERGED
        if gain < tolerance * len(X):  #: stop if the log-likelihood no longer rises
            yield Settled(model, t, log_p.sum(), gain)
            return Stop.CONVERGED
    return Stop.OUT_OF_BUDGET


def expectation(X: Array, model: Mixture) -> tuple[Array, Array]:
    """Each point's responsibilities r, and the logarithm of its density p(x) = Σ π N(x | μ, Σ)."""
    log_joint = np.log(model.weights) + model.log_densities(X)
    largest = log_joint.max(axis=1, keepdims=True)
    joint = np.exp(log_joint - largest)
    total = joint.sum(axis=1, keepdims=True)
    return joint / total, (largest + np.log(total))[:, 0]


def maximisation(X: Array, r: Array, covariance: Covariance, floor: float) -> Mixture:
    sizes = np.maximum(r.sum(axis=0), np.finfo(float).tiny)
    means, covariances = zip(*(moments(X, shares) for shares in (r / sizes).T), strict=True)
    shaped = constrained(np.array(covariances), covariance, floor)
    return Mixture(sizes / len(X), np.array(means), shaped)


def moments(X: Array, shares: Array) -> tuple[Array, Array]:
    """The weighted mean and covariance. Measuring from a point keeps equal points exact."""
    origin, parts = X[shares.argmax()], blocks(*X.shape)
    shift = sum(shares[rows] @ (X[rows] - origin) for rows in parts)
    mean = zero_if_tiny(origin + shift, abs(origin))
    gaps = ((shares[rows], X[rows] - mean) for rows in parts)
    return mean, np.asarray(sum((share * gap.T) @ gap for share, gap in gaps))


def likeliest(r: Array) -> Array:
    return np.asarray((r >= r.max(axis=1, keepdims=True) - TIE_TOLERANCE).argmax(axis=1))


def ready(start: Mixture, X: Array, covariance: Covariance, floor: float) -> Mixture:
    """The start, held to the same shape and floor as every later model."""
    weights, means, covariances = (
        numbers(getattr(start, name), name) for name in ("weights", "means", "covariances")
    )
    k, width = weights.size, X.shape[1]
    if means.size != k * width or covariances.size != k * width**2:
        raise Unsuitable(f"Each weight needs a mean of {width} numbers, and a square covariance.")
    if weights.min() <= 0 or abs(weights.sum() - 1) > TIE_TOLERANCE:
        raise Unsuitable("The starting weights must be above 0, and add up to 1.")
    shaped = constrained(covariances.reshape(k, width, width), covariance, floor)
    if is_singular(shaped, least_variances(X, covariance, is_free=False)).any():
        raise Unsuitable("Each starting covariance needs a variance above 0 in every direction.")
    return Mixture(weights.ravel(), means.reshape(k, width), shaped)
