"""The last step of training, which goes from SMO's answer to the exact optimum."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core.steps import Array
from .active_set import ActiveSet
from .kernels import Columns, Power
from .machine import SMO_NOISE, Box, Ending, Machine, assess
from .spaces import EPSILON, Features, Gram, Space, TooCostly, writes_features_out

# An answer counts as exact if rounding moves no error by more than this.
EXACT = 1e-6


class WorkLimit(NamedTuple):
    """The multiplications that the last step may make. It reports the share that it has used."""

    work: float
    report: Callable[[float], None] = lambda share: None


def finish(machine: Machine, box: Box, X: Array, K: Columns, limit: WorkLimit) -> Machine:
    """Returns the exact optimum. If cost or rounding prevents that, its `ending` says so."""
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
        uncertainty = max(final.gap, space.uncertainty(final.weights))
    except TooCostly:
        return replace(machine, ending=Ending.TOO_COSTLY)
    if uncertainty >= max(EXACT, min(machine.gap, 1)):
        return replace(machine, ending=Ending.BLURRED)
    error = min(max(2 * uncertainty, SMO_NOISE), EXACT)
    if isinstance(space, Features):
        unit = 1 / np.where(space.reach > 1e-100, space.reach, 1)
        share = max(error / len(unit), SMO_NOISE)
        final = replace(final, lifted_w=_shortened(space.w, unit, share * unit))
    if uncertainty >= EXACT:
        return replace(final, gap=uncertainty, ending=Ending.BLURRED)
    return _tidied(final, box, error)


def _balanced(machine: Machine) -> Array:
    """Returns SMO's yα, less what rounding has added to their sum."""
    weights, excess = machine.weights.copy(), machine.weights.sum()
    if abs(excess) > 4 * EPSILON * machine.alpha.sum():
        weights[(weights * excess).argmax()] -= excess
    return weights


def _meter(limit: WorkLimit) -> Callable[[float], None]:
    """Returns a function that counts work, and raises TooCostly once it passes the limit."""
    spent = 0.0

    def spend(work: float) -> None:
        nonlocal spent
        spent += work
        if spent > limit.work:
            raise TooCostly
        limit.report(spent / limit.work)

    return spend


def _tidied(machine: Machine, box: Box, error: float) -> Machine:
    """Removes rounding error: 1.9999999999999996 becomes 2, and the margin's points share one r."""
    weights, free = machine.weights.copy(), machine.free
    weights[free] = _shortened(weights[free], machine.alpha[free], 1e-12 * machine.alpha[free])
    r = np.where(abs(machine.r - machine.b) <= error, machine.b, machine.r)
    r, b = _shortened(r, 1, error), float(_shortened(np.array(machine.b), 1, error))
    gap = assess(machine.problem, box, weights, -r, machine.pairs).gap
    return replace(machine, weights=weights, unbiased_errors=-r, b=b, gap=gap, ending=Ending.EXACT)


def _shortened(values: Array, unit: Array | float, error: Array | float) -> Array:
    """Rounds each value to 5 figures of its unit, if that moves it no further than its error."""
    scale = 10.0 ** (5 - np.floor(np.log10(unit)))
    rounded = np.round(values * scale) / scale + 0.0
    return np.where(abs(rounded - values) <= error, rounded, values)
