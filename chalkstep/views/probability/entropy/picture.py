"""Draws the two distributions as bars, and the terms of a measure as areas."""

from collections.abc import Iterator, Mapping

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.probability.entropy import (
    Costed,
    Totalled,
)
from chalkstep.vocabulary.marks import PALE, SOLID, Box, Mark, Text
from chalkstep.vocabulary.text import num

from ..bars import Bars, segment
from .rules import COSTS, SYMBOLS


def distributions(
    bars: Bars, typed: Mapping[str, Array], shares: Mapping[str, Array]
) -> Iterator[Mark]:
    """Draws handles for the `typed` weights, and bars for those that have become `shares`."""
    for line, (name, at, depth) in enumerate([("p", -0.2, SOLID), ("q", 0.2, PALE)]):
        if name in shares:
            yield from bars.bars(shares[name], at - 0.18, at + 0.18, depth)
            yield from bars.captions(name, [num(round(s, 4)) for s in shares[name]], line)
        yield from bars.handles(name, typed[name], at, name)


def areas(step: Costed | Totalled) -> Iterator[Mark]:
    """Draws a rectangle for each term, as wide as p and as high as the outcome's cost."""
    p, costs = step.model.p, step.costs
    tallest = max([1.0, *costs[(p > 0) & np.isfinite(costs)]])
    edges = np.append(0, np.cumsum(p))
    yield segment((0, 0), (1, 0), "guide")
    legend = f"width p, height {COSTS[step.measure]}, total area {SYMBOLS[step.measure]}"
    yield Text((0.5, -0.13), legend, style="guide")
    for i in np.flatnonzero(p[: len(step.model.terms[step.measure])]).tolist():
        height = min(costs[i] / tallest, 1.05)
        yield Box((edges[i], edges[i + 1], 0, height), i, 2)
        if p[i] > 0.02 * (len(cost := num(costs[i])) + 1):
            yield Text((edges[i] + p[i] / 2, height + 0.09), cost)
