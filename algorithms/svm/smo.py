"""The support vector machine, by sequential minimal optimisation (Platt, 1998).

Everything turns on the errors E = f(x) − y. The α are optimal when no point whose yα can rise has
a lower error than one whose yα can fall: those are the KKT conditions. Pairs are chosen as in
libsvm (Fan, Chen and Lin, 2005). SMO only ever comes near the optimum, so a last step solves for
it exactly.
"""

from collections.abc import Callable, Generator
from dataclasses import replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..core.steps import Array, Record, Step
from .active_set import ActiveSet
from .kernels import LINEAR, Columns, Kernel, Power, columns
from .spaces import EPSILON, Features, Gram, Space, TooCostly, writes_features_out

# SMO hands over once no pair that could move has errors this far apart.
TOLERANCE = 1e-3
# Stands in for an η that is not positive, as between two copies of one point.
FLATTEST = 1e-12
# Differences this small are rounding error: by hand they are ties, or zero.
SMO_NOISE = 1e-11
# An answer is exact if rounding leaves every error this sure: far beyond the digits that are shown.
EXACT = 1e-6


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
    """How the last step went."""

    EXACT = "exact"
    BLURRED = "blurred_by_rounding"
    TOO_COSTLY = "too_costly"


class WorkLimit(NamedTuple):
    """The multiplications that the last step may make. It reports the share that it has used."""

    work: float
    report: Callable[[float], None] = lambda share: None


class Machine(Record):
    """f(x) = Σ yα·K(xₛ, x) + b, where `weights` holds yα. `gap` is the largest Eⱼ − Eᵢ.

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
        """Σ αyx: the weight vector, where the kernel is linear."""
        if self.lifted_w is not None and self.problem.kernel is LINEAR:
            return self.lifted_w
        points = self.problem.X[self.problem.rows[self.support]]
        w = self.weights[self.support] @ points
        return np.where(abs(w) > SMO_NOISE * (self.alpha[self.support] @ abs(points)), w, 0.0)

    @property
    def norm_squared(self) -> float:
        """‖w‖² in the lifted space."""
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
        """y·f(x) for each point."""
        return np.asarray(1 + self.problem.y * self.errors)

    @property
    def slack(self) -> Array:
        shortfall = self.problem.y * (self.r - self.b)
        return np.asarray(shortfall * (shortfall > SMO_NOISE))

    @property
    def dual(self) -> float:
        """Σα − ½‖w‖², which is the same as ½ Σ yα(y + r)."""
        if self.lifted_w is not None:
            return float(self.alpha.sum()) - self.norm_squared / 2
        return float(self.weights @ (self.problem.y - self.unbiased_errors)) / 2

    @property
    def primal(self) -> float:
        """½‖w‖² + CΣξ. A hard margin allows no slack, so w and b are scaled up until there is
        none; that cannot be done while a point is on the wrong side."""
        if np.isfinite(self.problem.C):
            return self.norm_squared / 2 + self.problem.C * float(self.slack.sum())
        least = float(self.margins.min())
        return self.norm_squared / 2 / least**2 if least > SMO_NOISE else np.inf


class Pair(NamedTuple):
    """`eta` is Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ, the dual's curvature along the pair's direction."""

    i: int
    j: int
    eta: float


class Move(NamedTuple):
    """How far yᵢαᵢ rises and yⱼαⱼ falls: to make the two errors equal, and within the bounds."""

    wanted: float
    change: float

    @property
    def is_cut_short(self) -> bool:
        return self.change < self.wanted * (1 - SMO_NOISE)


class Started(Step[Machine]):
    pass


class Chosen(Step[Machine]):
    pair: Pair


class Updated(Step[Machine]):
    pair: Pair
    move: Move
    before: Machine


class Finished(Step[Machine]):
    before: Machine


def optimise(
    problem: BinaryProblem, most_pairs: int, limit: WorkLimit
) -> Generator[Step[Machine], None, Machine]:
    X, box = problem.points, Box(problem)
    K, diagonal = columns(problem.kernel, X), problem.kernel.diagonal(X)
    machine = assess(problem, box, np.zeros(len(X)), -problem.y, 0)  #: every α ← 0
    yield Started(machine)
    while not machine.is_optimal and machine.pairs < most_pairs:  #: while the α can be improved
        pair = choose_pair(machine, box, K, diagonal)  #: pick i, j by their errors E = f(x) − y
        yield Chosen(machine, pair)
        move = plan_move(machine, box, pair)  #: αⱼ ← αⱼ + yⱼ(Eᵢ − Eⱼ)/η, kept within [L, H]
        after = update(machine, box, K, pair, move.change)  #: set αᵢ to keep Σαy = 0; update b
        yield Updated(after, pair, move, machine)
        machine = after
    final = finish(machine, box, X, K, limit)  #: solve y·f(x) = 1 exactly, wherever 0 < α < C
    yield Finished(final, machine)
    return final


class Box:
    """0 ≤ α ≤ C, as limits on yα."""

    def __init__(self, problem: BinaryProblem) -> None:
        self.low = np.where(problem.y > 0, 0.0, -problem.C)
        self.high = np.where(problem.y > 0, problem.C, 0.0)

    def can_rise(self, weights: Array, E: Array) -> Array:
        """The errors of the points whose yα can rise; no other can be the lowest."""
        return np.where(weights < self.high, E, np.inf)

    def can_fall(self, weights: Array, E: Array) -> Array:
        return np.where(weights > self.low, E, -np.inf)


def choose_pair(machine: Machine, box: Box, K: Columns, diagonal: Array) -> Pair:
    """i has the lowest error of those that can rise, and j would raise the dual most with it."""
    weights, E = machine.weights, machine.unbiased_errors
    i = _first_smallest(box.can_rise(weights, E))
    eta = diagonal[i] + diagonal - 2 * K(i)
    eta[eta <= 0] = FLATTEST
    difference = np.maximum(box.can_fall(weights, E) - E[i], 0)
    j = _first_largest(difference * difference / eta)
    return Pair(i, j, float(eta[j]))


def plan_move(machine: Machine, box: Box, pair: Pair) -> Move:
    """Stopping where either α meets 0 or C is what keeps αⱼ within [L, H]."""
    (i, j, eta), weights, E = pair, machine.weights, machine.unbiased_errors
    wanted = (E[j] - E[i]) / eta
    return Move(wanted, min(wanted, box.high[i] - weights[i], weights[j] - box.low[j]))


def update(machine: Machine, box: Box, K: Columns, pair: Pair, change: float) -> Machine:
    """yᵢαᵢ rises by as much as yⱼαⱼ falls, so Σαy stays 0."""
    (i, j, _), weights = pair, machine.weights.copy()
    weights[i] = _add_up_to(weights[i], change, box.high[i])
    weights[j] = _add_up_to(weights[j], -change, box.low[j])
    E = machine.unbiased_errors + change * (K(i) - K(j))
    return assess(machine.problem, box, weights, E, machine.pairs + 1)


def bounds(machine: Machine, pair: Pair) -> tuple[float, float]:
    """L and H: the values of αⱼ between which both α stay from 0 to C."""
    (i, j, _), y, C = pair, machine.problem.y, machine.problem.C
    first, second = abs(float(machine.weights[i])), abs(float(machine.weights[j]))
    if y[i] == y[j]:
        return max(0.0, first - C + second), min(C, first + second)
    return max(0.0, second - first), min(C, C - first + second)


def assess(problem: BinaryProblem, box: Box, weights: Array, E: Array, pairs: int) -> Machine:
    lowest, highest = box.can_rise(weights, E).min(), box.can_fall(weights, E).max()
    b = bias(E[(box.low < weights) & (weights < box.high)], lowest, highest)
    return Machine(problem, weights, E, b, float(highest - lowest), pairs)


def bias(on_margin: Array, lowest: float, highest: float) -> float:
    """Points with 0 < α < C belong on the margin, so b cancels their mean error. With none, it
    goes midway."""
    b = -float(on_margin.sum() / len(on_margin) if len(on_margin) else (lowest + highest) / 2)
    return b if abs(b) > SMO_NOISE else 0.0


def finish(machine: Machine, box: Box, X: Array, K: Columns, limit: WorkLimit) -> Machine:
    """The exact optimum or, failing that, the nearest to it that can be vouched for."""
    problem, start = machine.problem, _balanced(machine)
    kernel, spend = problem.kernel, _meter(limit)
    try:
        space: Space
        if isinstance(kernel, Power) and writes_features_out(kernel, X):
            space = Features(kernel.lift(X), problem.y, start, spend)
        else:
            space = Gram(kernel, X, K, problem.y, machine.r, spend)
            if space.price * len(machine.support) > limit.work:
                # The answer could not even be checked.
                raise TooCostly
        solver = ActiveSet(space, start, box.low, box.high)
        solver.solve()
        final = assess(problem, box, solver.weights, -space.r, machine.pairs)
        doubt = max(final.gap, space.doubt(final.weights))
    except TooCostly:
        return replace(machine, ending=Ending.TOO_COSTLY)
    if doubt >= max(EXACT, min(machine.gap, 1)):
        return replace(machine, ending=Ending.BLURRED)
    error = min(max(2 * doubt, SMO_NOISE), EXACT)
    if isinstance(space, Features):
        unit = 1 / np.where(space.reach > 1e-100, space.reach, 1)
        share = max(error / len(unit), SMO_NOISE)
        final = replace(final, lifted_w=_shortened(space.w, unit, share * unit))
    if doubt >= EXACT:
        return replace(final, gap=doubt, ending=Ending.BLURRED)
    return _tidied(final, box, error)


def _balanced(machine: Machine) -> Array:
    """SMO's yα, less what rounding has added to their sum."""
    weights, excess = machine.weights.copy(), machine.weights.sum()
    if abs(excess) > 4 * EPSILON * machine.alpha.sum():
        weights[(weights * excess).argmax()] -= excess
    return weights


def _meter(limit: WorkLimit) -> Callable[[float], None]:
    spent = 0.0

    def spend(work: float) -> None:
        nonlocal spent
        spent += work
        if spent > limit.work:
            raise TooCostly
        limit.report(spent / limit.work)

    return spend


def _tidied(machine: Machine, box: Box, error: float) -> Machine:
    """As by hand: 2 for 1.9999999999999996, and one r for all the points on the margin."""
    weights, free = machine.weights.copy(), machine.free
    weights[free] = _shortened(weights[free], machine.alpha[free], 1e-12 * machine.alpha[free])
    r = np.where(abs(machine.r - machine.b) <= error, machine.b, machine.r)
    r, b = _shortened(r, 1, error), float(_shortened(np.array(machine.b), 1, error))
    gap = assess(machine.problem, box, weights, -r, machine.pairs).gap
    return replace(machine, weights=weights, unbiased_errors=-r, b=b, gap=gap, ending=Ending.EXACT)


def _shortened(values: Array, unit: Array | float, error: Array | float) -> Array:
    """A value within its error of a short decimal, to 5 figures of the unit, is that decimal."""
    scale = 10.0 ** (5 - np.floor(np.log10(unit)))
    rounded = np.round(values * scale) / scale + 0.0
    return np.where(abs(rounded - values) <= error, rounded, values)


def _first_largest(values: Array) -> int:
    largest = values.max()
    return int((values >= largest - SMO_NOISE * abs(largest)).argmax())


def _first_smallest(values: Array) -> int:
    smallest = values.min()
    return int((values <= smallest + SMO_NOISE * abs(smallest)).argmax())


def _add_up_to(weight: float, change: float, limit: float) -> float:
    """A step that reaches the limit must end exactly on it, or the point would count as free."""
    return limit if abs(weight + change - limit) <= SMO_NOISE * abs(change) else weight + change
