"""A two-class problem, and the machine that some α make of it."""

from enum import StrEnum
from functools import cached_property

import numpy as np

from ..core.steps import Array, Record
from .kernels import LINEAR, Kernel

# SMO stops once no pair that could move has errors this far apart.
TOLERANCE = 1e-3
# Differences this small are rounding error: by hand they are ties, or zero.
SMO_NOISE = 1e-11


class BinaryProblem(Record):
    """A two-class problem on some `rows` of X. Class `plus` has y = +1, and `minus` has y = −1;
    None stands for all the other classes. A hard margin has an infinite C."""

    X: Array
    rows: Array
    y: Array
    plus: int
    minus: int | None
    kernel: Kernel
    C: float

    @property
    def points(self) -> Array:
        return self.X if len(self.rows) == len(self.X) else self.X[self.rows]


class Ending(StrEnum):
    """Says how the last step went."""

    EXACT = "exact"
    BLURRED = "blurred_by_rounding"
    TOO_COSTLY = "too_costly"


class Machine(Record):
    """The score f(x) = Σ yα·K(xₛ, x) + b, where `weights` holds yα.
    `gap` is the largest Eⱼ − Eᵢ of a pair that could move.

    `unbiased_errors` holds E − b. SMO needs only differences of errors, in which b cancels.

    The last step sets `ending` and, if it wrote φ out, `lifted_w`: then f(x) = lifted_w·φ(x) + b
    keeps digits that the sum would lose.
    """

    problem: BinaryProblem
    weights: Array
    unbiased_errors: Array
    b: float
    gap: float
    pairs: int
    ending: Ending | None = None
    lifted_w: Array | None = None

    @property
    def alpha(self) -> Array:
        return np.abs(self.weights)

    @property
    def errors(self) -> Array:
        return self.unbiased_errors + self.b

    @property
    def r(self) -> Array:
        """The residual y − w·φ(x): the b that would put each point on its margin."""
        return 0.0 - self.unbiased_errors

    @property
    def is_optimal(self) -> bool:
        return self.gap < TOLERANCE

    @property
    def is_exact(self) -> bool:
        return self.ending is Ending.EXACT

    @property
    def support(self) -> Array:
        return np.flatnonzero(self.weights)

    @property
    def free(self) -> Array:
        """The points with 0 < α < C."""
        return np.flatnonzero((self.weights != 0) & (self.alpha < self.problem.C))

    @cached_property
    def w(self) -> Array:
        """The weight vector Σ αyx, for a linear kernel."""
        if self.lifted_w is not None and self.problem.kernel is LINEAR:
            return self.lifted_w
        points = self.problem.X[self.problem.rows[self.support]]
        w = self.weights[self.support] @ points
        return np.where(abs(w) > SMO_NOISE * (self.alpha[self.support] @ abs(points)), w, 0.0)

    @property
    def norm_squared(self) -> float:
        """The squared length of w in the lifted space."""
        if self.lifted_w is not None:
            total = float(self.lifted_w @ self.lifted_w)
            return float(f"{total:.14g}")
        total = float(self.weights @ (self.problem.y + self.unbiased_errors))
        return total if total > SMO_NOISE * self.alpha.sum() else 0.0

    @property
    def width(self) -> float:
        squared = self.norm_squared
        return float(2 / np.sqrt(squared)) if squared else np.inf

    @property
    def margins(self) -> Array:
        """Each point's functional margin, y·f(x)."""
        return np.asarray(1 + self.problem.y * self.errors)

    @property
    def slack(self) -> Array:
        shortfall = self.problem.y * (self.r - self.b)
        return np.asarray(shortfall * (shortfall > SMO_NOISE))

    @property
    def dual(self) -> float:
        """The dual objective Σα − ½‖w‖², which is the same as ½ Σ yα(y + r)."""
        if self.lifted_w is not None:
            return float(self.alpha.sum()) - self.norm_squared / 2
        return float(self.weights @ (self.problem.y - self.unbiased_errors)) / 2

    @property
    def primal(self) -> float:
        """The primal objective ½‖w‖² + CΣξ. A hard margin allows no slack, so w and b are scaled
        up until there is none. That cannot be done while a point is on the wrong side."""
        if np.isfinite(self.problem.C):
            return self.norm_squared / 2 + self.problem.C * float(self.slack.sum())
        least = float(self.margins.min())
        return self.norm_squared / 2 / least**2 if least > SMO_NOISE else np.inf


class Box:
    """The constraint 0 ≤ α ≤ C, held as limits on yα."""

    def __init__(self, problem: BinaryProblem) -> None:
        self.low = np.where(problem.y > 0, 0.0, -problem.C)
        self.high = np.where(problem.y > 0, problem.C, 0.0)

    def can_rise(self, weights: Array, E: Array) -> Array:
        """Returns the errors of the points whose yα can rise, and ∞ for the others."""
        return np.where(weights < self.high, E, np.inf)

    def can_fall(self, weights: Array, E: Array) -> Array:
        """Returns the errors of the points whose yα can fall, and −∞ for the others."""
        return np.where(weights > self.low, E, -np.inf)


def assess(problem: BinaryProblem, box: Box, weights: Array, E: Array, pairs: int) -> Machine:
    """Returns the machine with these yα, after finding its b and its gap."""
    lowest, highest = box.can_rise(weights, E).min(), box.can_fall(weights, E).max()
    b = bias(E[(box.low < weights) & (weights < box.high)], lowest, highest)
    return Machine(problem, weights, E, b, float(highest - lowest), pairs)


def bias(on_margin: Array, lowest: float, highest: float) -> float:
    """Returns the b that cancels the mean error of the points with 0 < α < C, which belong on the
    margin. If there are none, it is midway between its limits."""
    b = -float(on_margin.sum() / len(on_margin) if len(on_margin) else (lowest + highest) / 2)
    return b if abs(b) > SMO_NOISE else 0.0
