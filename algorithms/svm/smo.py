"""The support vector machine, by sequential minimal optimisation (Platt, 1998).

Everything turns on the errors E = f(x) − y. The α are optimal when no point whose yα can rise has
a lower error than one whose yα can fall: those are the KKT conditions. Pairs are chosen as in
libsvm (Fan, Chen and Lin, 2005). SMO only ever comes near the optimum, so a last step solves for
it exactly.
"""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from ..core.steps import Array, Step
from .finishing import WorkLimit, finish
from .kernels import Columns, columns
from .machine import SMO_NOISE, BinaryProblem, Box, Machine, assess

# This stands in for an η that is not positive, as between two copies of one point.
FLATTEST = 1e-12

SmoStep = Step[Machine]


class Pair(NamedTuple):
    """`eta` is Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ, the dual's curvature along the pair's direction."""

    i: int
    j: int
    eta: float


class Move(NamedTuple):
    """How far yᵢαᵢ rises and yⱼαⱼ falls. The `wanted` amount would make the two errors equal,
    and `change` is as much of that as the bounds allow."""

    wanted: float
    change: float

    @property
    def is_cut_short(self) -> bool:
        return self.change < self.wanted * (1 - SMO_NOISE)


class Started(SmoStep):
    pass


class Chosen(SmoStep):
    pair: Pair


class Updated(SmoStep):
    pair: Pair
    move: Move
    before: Machine


class Finished(SmoStep):
    before: Machine


def optimise(
    problem: BinaryProblem, most_pairs: int, limit: WorkLimit
) -> Generator[SmoStep, None, Machine]:
    X, box = problem.points, Box(problem)
    K, diagonal = columns(problem.kernel, X), problem.kernel.diagonal(X)
    machine = assess(problem, box, np.zeros(len(X)), -problem.y, 0)  #: every α ← 0
    yield Started(machine)
    while not machine.is_optimal and machine.pairs < most_pairs:  #: while the α can be improved
        pair = choose_pair(machine, box, K, diagonal)  #: pick i, j by their errors E = f(x) − y
        yield Chosen(machine, pair)
        (i, j, eta), E = pair, machine.unbiased_errors
        wanted = (E[j] - E[i]) / eta  #: αⱼ ← $best_alpha, kept within [L, H]
        move = clipped(wanted, machine, box, pair)
        after = update(machine, box, K, pair, move.change)  #: set αᵢ to keep Σαy = 0; update b
        yield Updated(after, pair, move, machine)
        machine = after
    final = finish(machine, box, X, K, limit)  #: solve y·f(x) = 1 exactly, wherever 0 < α < C
    yield Finished(final, machine)
    return final


def choose_pair(machine: Machine, box: Box, K: Columns, diagonal: Array) -> Pair:
    """Picks i, with the lowest error of those that can rise, and the j that adds most to D."""
    weights, E = machine.weights, machine.unbiased_errors
    i = _first_smallest(box.can_rise(weights, E))
    eta = diagonal[i] + diagonal - 2 * K(i)
    eta[eta <= 0] = FLATTEST
    difference = np.maximum(box.can_fall(weights, E) - E[i], 0)
    j = _first_largest(difference * difference / eta)
    return Pair(i, j, float(eta[j]))


def clipped(wanted: float, machine: Machine, box: Box, pair: Pair) -> Move:
    """Stops a move where either α meets 0 or C. That is what keeps αⱼ within [L, H]."""
    (i, j, _), weights = pair, machine.weights
    return Move(wanted, min(wanted, box.high[i] - weights[i], weights[j] - box.low[j]))


def update(machine: Machine, box: Box, K: Columns, pair: Pair, change: float) -> Machine:
    """Returns the next machine. yᵢαᵢ rises by as much as yⱼαⱼ falls, so Σαy stays 0."""
    (i, j, _), weights = pair, machine.weights.copy()
    weights[i] = _add_up_to(weights[i], change, box.high[i])
    weights[j] = _add_up_to(weights[j], -change, box.low[j])
    E = machine.unbiased_errors + change * (K(i) - K(j))
    return assess(machine.problem, box, weights, E, machine.pairs + 1)


def bounds(machine: Machine, pair: Pair) -> tuple[float, float]:
    """Returns L and H, the values of αⱼ between which both α stay from 0 to C."""
    (i, j, _), y, C = pair, machine.problem.y, machine.problem.C
    first, second = abs(float(machine.weights[i])), abs(float(machine.weights[j]))
    if y[i] == y[j]:
        return max(0.0, first - C + second), min(C, first + second)
    return max(0.0, second - first), min(C, C - first + second)


def _first_largest(values: Array) -> int:
    largest = values.max()
    return int((values >= largest - SMO_NOISE * abs(largest)).argmax())


def _first_smallest(values: Array) -> int:
    smallest = values.min()
    return int((values <= smallest + SMO_NOISE * abs(smallest)).argmax())


def _add_up_to(weight: float, change: float, limit: float) -> float:
    """Adds the change. A sum that reaches the limit ends exactly on it, so it is not free."""
    return limit if abs(weight + change - limit) <= SMO_NOISE * abs(change) else weight + change
