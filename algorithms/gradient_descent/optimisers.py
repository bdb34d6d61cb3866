"""An optimiser turns gradients into the direction d of the update θ ← θ − ηd.

An optimiser never changes: `after` gives its successor, so a step can keep the one that it used.
"""

from collections.abc import Callable, Iterator
from itertools import repeat
from typing import Annotated, Literal

import numpy as np

from ..core.settings import Range
from ..core.steps import Array, Record, Unsuitable
from ..numerics.rounding import zero_if_tiny

Method = Literal["plain", "momentum", "adam"]
Solver = Literal["plain", "momentum", "adam", "newton", "line_search", "exact"]
Order = Literal["shuffled", "given"]
Beta = Annotated[float, Range(0, 0.999)]
BatchSize = Annotated[int, Range(1, 100_000, log=True)]
# The rows of each batch of one epoch. None stands for all the rows at once.
Batches = list[Array | None]

# These work out the length of each step themselves, so their natural rate is 1.
SELF_SCALING = ("newton", "line_search")
ADAM_BETA_2 = 0.999
ADAM_EPSILON = 1e-8


class Optimiser(Record):
    """Plain descent: the direction is the gradient."""

    direction: Array

    def after(self, gradient: Array, theta: Array) -> "Optimiser":
        """Takes the gradient at θ."""
        return Optimiser(gradient)


class Momentum(Optimiser):
    """The heavy ball (Polyak, 1964): d ← βd + g."""

    beta: float

    def after(self, gradient: Array, theta: Array) -> "Momentum":
        return Momentum(_sum(self.beta * self.direction, gradient), self.beta)


class Adam(Optimiser):
    """Kingma and Ba (2015): running means of g and g², corrected for having started at zero."""

    beta: float
    mean: Array
    square: Array
    updates: int

    def after(self, gradient: Array, theta: Array) -> "Adam":
        mean = _sum(self.beta * self.mean, (1 - self.beta) * gradient)
        square = ADAM_BETA_2 * self.square + (1 - ADAM_BETA_2) * gradient**2
        updates = self.updates + 1
        size = np.sqrt(square / (1 - ADAM_BETA_2**updates)) + ADAM_EPSILON
        return Adam(mean / (1 - self.beta**updates) / size, self.beta, mean, square, updates)


class Newton(Optimiser):
    """Newton's method: d solves Hd = g, for the Hessian H. Of many such d it is the shortest, and
    with none it `is_stuck`."""

    hessian_at: Callable[[Array], Array]
    hessian: Array | None = None
    is_stuck: bool = False

    def after(self, gradient: Array, theta: Array) -> "Newton":
        hessian = self.hessian_at(theta)
        if not np.isfinite(hessian).all():
            return Newton(0 * theta, self.hessian_at, hessian, is_stuck=bool(gradient.any()))
        d = newton_step(hessian, gradient)
        return Newton(0 * theta if d is None else d, self.hessian_at, hessian, d is None)


class LineSearch(Optimiser):
    """Steepest descent: d = tg, where the `step` t reaches the first minimum along −g."""

    step_at: Callable[[Array, Array], float]
    step: float = 0.0

    def after(self, gradient: Array, theta: Array) -> "LineSearch":
        step = self.step_at(theta, gradient)
        return LineSearch(step * gradient, self.step_at, step)


def newton_step(hessian: Array, gradient: Array) -> Array | None:
    """Returns the shortest d for which Hd = g, or None if there is none."""
    # Weights in unlike units would otherwise look like a singular matrix.
    units = np.sqrt(abs(hessian.diagonal()))
    units[units == 0] = 1
    scaled, slope = hessian / units / units[:, None], gradient / units
    d = np.linalg.lstsq(scaled, slope)[0]
    if abs(scaled @ d - slope).max() > 1e-3 * abs(slope).max():
        return None
    return np.asarray(zero_if_tiny(d, abs(d).max() / 100) / units)


def _sum(old: Array, new: Array) -> Array:
    return zero_if_tiny(old + new, abs(old))


def at_rest(
    method: Solver,
    size: int,
    beta: float = 0.9,
    hessian_at: Callable[[Array], Array] | None = None,
    step_at: Callable[[Array, Array], float] | None = None,
) -> Optimiser:
    """Returns an optimiser of `size` weights that has seen no gradient yet. Newton's method needs
    `hessian_at`, and a line search needs `step_at`."""
    zero = np.zeros(size)
    if method == "newton" and hessian_at:
        return Newton(zero, hessian_at)
    if method == "line_search" and step_at:
        return LineSearch(zero, step_at)
    if method == "adam":
        return Adam(zero, beta, zero, zero, 0)
    if method == "momentum":
        return Momentum(zero, beta)
    if method == "plain":
        return Optimiser(zero)
    raise Unsuitable(f"This model cannot be trained with the optimiser “{method}”.")


def epochs_of_batches(
    rows: int, size: int | None, seed: int, order: Order = "shuffled"
) -> Iterator[Batches]:
    """Yields each epoch's batches, without end."""
    if size is None or size >= rows:
        yield from repeat([None])
    else:
        random = np.random.RandomState(seed)
        while True:
            queue = random.permutation(rows) if order == "shuffled" else np.arange(rows)
            yield [queue[first : first + size] for first in range(0, rows, size)]
