"""The support vector machine, by sequential minimal optimisation (Platt, 1998).

Pairs are chosen as in libsvm (Fan, Chen and Lin, 2005). Everything turns on r = y − w·φ(x), the
bias that would put a point exactly on its margin: a point whose yα can rise needs b ≥ r, one whose
yα can fall needs b ≤ r, and the α are optimal when one b suits them all. SMO only ever
comes near that, so a last step solves for it exactly.
"""

from collections.abc import Callable, Generator
from dataclasses import replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .core.steps import Array, Record, Step
from .kernels import LINEAR, Columns, Kernel, Power, columns
from .svm_active_set import ActiveSet
from .svm_spaces import EPSILON, Features, Gram, Space, TooCostly, writes_features_out

# SMO hands over once the points disagree on b by less than this.
TOLERANCE = 1e-3
# Stands in for a curvature that is not positive, as between two copies of one point.
FLATTEST = 1e-12
# Differences this small are rounding error: by hand they are ties, or zero.
SMO_NOISE = 1e-11
# An answer is exact if rounding leaves every r this sure: far beyond the digits that are shown.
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
    """f(x) = Σ yα·K(xₛ, x) + b, where `weights` holds yα. `gap` is the largest rᵢ − rⱼ.

    The last step sets `ending` and, if it wrote φ out, `lifted_w`: then f(x) = lifted_w·φ(x) + b
    keeps digits that the sum would lose.
    """

    problem: BinaryProblem
    weights: Array
    r: Array
    b: float
    gap: float
    pairs: int
    ending: Ending | None = None
    lifted_w: Array | None = None

    @property
    def alpha(self) -> Array:
        return np.abs(self.weights)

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
        total = float(self.weights @ (self.problem.y - self.r))
        return total if total > SMO_NOISE * self.alpha.sum() else 0.0

    @property
    def width(self) -> float:
        squared = self.norm_squared
        return float(2 / np.sqrt(squared)) if squared else np.inf

    @property
    def margins(self) -> Array:
        """y·f(x) for each point."""
        return np.asarray(1 + self.problem.y * (self.b - self.r))

    @property
    def slack(self) -> Array:
        shortfall = self.problem.y * (self.r - self.b)
        return np.asarray(shortfall * (shortfall > SMO_NOISE))

    @property
    def dual(self) -> float:
        """Σα − ½‖w‖², which is the same as ½ Σ yα(y + r)."""
        if self.lifted_w is not None:
            return float(self.alpha.sum()) - self.norm_squared / 2
        return float(self.weights @ (self.problem.y + self.r)) / 2

    @property
    def primal(self) -> float:
        """½‖w‖² + CΣξ. A hard margin allows no slack, so w and b are scaled up until there is
        none; that cannot be done while a point is on the wrong side."""
        if np.isfinite(self.problem.C):
            return self.norm_squared / 2 + self.problem.C * float(self.slack.sum())
        least = float(self.margins.min())
        return self.norm_squared / 2 / least**2 if least > SMO_NOISE else np.inf


class Pair(NamedTuple):
    """`a` is Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ, the dual's curvature along the pair's direction."""

    i: int
    j: int
    a: float


class Move(NamedTuple):
    """The best step along that direction, and how far each α can go before it meets 0 or C."""

    best: float
    room_i: float
    room_j: float

    @property
    def t(self) -> float:
        return min(self)

    @property
    def is_clipped(self) -> bool:
        return self.t < self.best * (1 - SMO_NOISE)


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
    machine = assess(problem, box, np.zeros(len(X)), problem.y, 0)  #: every α ← 0,  r ← y
    yield Started(machine)
    while not machine.is_optimal and machine.pairs < most_pairs:  #: while no b suits every point
        pair = choose_pair(machine, box, K, diagonal)  #: i, j ← the most promising clashing pair
        yield Chosen(machine, pair)
        move = plan_move(machine, box, pair)  #: t ← (rᵢ − rⱼ)/a, clipped to keep 0 ≤ α ≤ C
        after = update(machine, box, K, pair, move.t)  #: αᵢ += yᵢt,  αⱼ −= yⱼt;  renew r and b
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

    def floors(self, weights: Array, r: Array) -> Array:
        """The least b that each point will accept."""
        return np.where(weights < self.high, r, -np.inf)

    def ceilings(self, weights: Array, r: Array) -> Array:
        return np.where(weights > self.low, r, np.inf)


def choose_pair(machine: Machine, box: Box, K: Columns, diagonal: Array) -> Pair:
    """i needs the highest b. Of those that need a lower one, j would raise the dual most."""
    weights, r = machine.weights, machine.r
    i = _first_largest(box.floors(weights, r))
    a = diagonal[i] + diagonal - 2 * K(i)
    a[a <= 0] = FLATTEST
    violation = np.maximum(r[i] - box.ceilings(weights, r), 0)
    j = _first_largest(violation * violation / a)
    return Pair(i, j, float(a[j]))


def plan_move(machine: Machine, box: Box, pair: Pair) -> Move:
    (i, j, a), weights, r = pair, machine.weights, machine.r
    return Move((r[i] - r[j]) / a, box.high[i] - weights[i], weights[j] - box.low[j])


def update(machine: Machine, box: Box, K: Columns, pair: Pair, t: float) -> Machine:
    """One yα rises by t and the other falls by t, so Σyα stays 0."""
    (i, j, _), weights = pair, machine.weights.copy()
    weights[i] = _add_up_to(weights[i], t, box.high[i])
    weights[j] = _add_up_to(weights[j], -t, box.low[j])
    return assess(machine.problem, box, weights, machine.r - t * (K(i) - K(j)), machine.pairs + 1)


def assess(problem: BinaryProblem, box: Box, weights: Array, r: Array, pairs: int) -> Machine:
    floor, ceiling = box.floors(weights, r).max(), box.ceilings(weights, r).min()
    b = bias(r[(box.low < weights) & (weights < box.high)], floor, ceiling)
    return Machine(problem, weights, r, b, float(floor - ceiling), pairs)


def bias(free_r: Array, floor: float, ceiling: float) -> float:
    """A point with 0 < α < C belongs on its margin, where b = r. With none, b goes midway."""
    b = float(free_r.sum() / len(free_r) if len(free_r) else (floor + ceiling) / 2)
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
        final = assess(problem, box, solver.weights, space.r, machine.pairs)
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
    gap = assess(machine.problem, box, weights, r, machine.pairs).gap
    return replace(machine, weights=weights, r=r, b=b, gap=gap, ending=Ending.EXACT)


def _shortened(values: Array, unit: Array | float, error: Array | float) -> Array:
    """A value within its error of a short decimal, to 5 figures of the unit, is that decimal."""
    scale = 10.0 ** (5 - np.floor(np.log10(unit)))
    rounded = np.round(values * scale) / scale + 0.0
    return np.where(abs(rounded - values) <= error, rounded, values)


def _first_largest(values: Array) -> int:
    largest = values.max()
    return int((values >= largest - SMO_NOISE * abs(largest)).argmax())


def _add_up_to(weight: float, change: float, limit: float) -> float:
    """A step that reaches the limit must end exactly on it, or the point would count as free."""
    return limit if abs(weight + change - limit) <= SMO_NOISE * abs(change) else weight + change
