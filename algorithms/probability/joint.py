"""A joint table."""

from dataclasses import replace
from typing import Literal

import numpy as np

from ..core.settings import Numbers
from ..core.steps import Array, Record, Step, Steps, Stop
from ..numerics.rounding import ROUNDING_ERROR
from .weights import normalise


class Joint(Record):
    """x runs down the `table`, and y across. The rest holds what has been worked out so far:
    `conditionals` has a row for each given value, which is empty if that value never occurs."""

    table: Array
    x: Numbers = ()
    y: Numbers = ()
    conditionals: tuple[Numbers, ...] = ()

    def marginals(self, variable: str) -> Numbers:
        return self.x if variable == "x" else self.y


class Marginalised(Step[Joint]):
    variable: Literal["x", "y"]
    value: int


class Conditioned(Step[Joint]):
    given: int
    value: int


class Skipped(Step[Joint]):
    given: int


class Compared(Step[Joint]):
    """`cell` is the one furthest from the product of its marginals."""

    cell: tuple[int, int]
    independent: bool


def read_table(weights: Array, *, given: Literal["x", "y"] = "x") -> Steps:
    table = yield from normalise(weights, "table")
    known = Joint(table)
    for x, total in enumerate(table.sum(axis=1).tolist()):  #: each P(x) ← the sum of its row
        known = replace(known, x=(*known.x, total))
        yield Marginalised(known, "x", x)
    for y, total in enumerate(table.sum(axis=0).tolist()):  #: each P(y) ← the sum of its column
        known = replace(known, y=(*known.y, total))
        yield Marginalised(known, "y", y)
    lines = table if given == "x" else table.T
    for b, marginal in enumerate(known.marginals(given)):  #: for each given value b
        earlier, shares = known.conditionals, []
        if marginal == 0:  #: skip it if P(b) = 0
            known = replace(known, conditionals=(*earlier, ()))
            yield Skipped(known, b)
            continue
        for a, share in enumerate(lines[b] / marginal):  #: each P(a | b) ← P(a, b) / P(b)
            shares.append(float(share))
            known = replace(known, conditionals=(*earlier, tuple(shares)))
            yield Conditioned(known, b, a)
    misses = abs(table - np.outer(known.x, known.y))  #: independent if every P(x, y) = P(x) P(y)
    x, y = np.argwhere(misses >= misses.max() - ROUNDING_ERROR / 2)[0].tolist()
    yield Compared(known, (x, y), bool(misses.max() <= ROUNDING_ERROR))
    return Stop.CONVERGED
