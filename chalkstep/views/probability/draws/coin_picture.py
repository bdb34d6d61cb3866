"""Draws a coin's flips, the curves of its chance of heads, and the binomial distribution."""

from collections.abc import Iterator
from functools import cache
from math import comb

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.numerics.special import times_log
from chalkstep.algorithms.probability.draws import (
    Drawn,
    Tally,
)
from chalkstep.vocabulary.marks import (
    SOLID,
    Box,
    Described,
    Group,
    Label,
    Mark,
    Path,
    Scatter,
    Style,
    Text,
)
from chalkstep.vocabulary.panels import Board
from chalkstep.vocabulary.text import count, num

from ..bars import segment

THETAS = np.linspace(0, 1, 201)
# The flips are laid out in rows, above the curves.
TOP, ROW_LENGTH, ROW_HEIGHT = 2.0, 40, 0.045
LETTERED = 20
FINENESS = 4096


def _rounded_points(across: Array, up: Array) -> Array:
    """Returns points of the unit square, rounded to less than a pixel to keep the film small."""
    return np.asarray(np.round(np.column_stack([across, up]) * FINENESS) / FINENESS, np.float32)


def _curve(heads: float, tails: float, style: Style) -> Path:
    """Draws θ^heads (1 − θ)^tails, scaled to peak at 1."""
    logs = times_log(heads, THETAS) + times_log(tails, 1 - THETAS)
    return Path(_rounded_points(THETAS, np.exp(logs - logs.max())), style)


class CoinPicture:
    def __init__(self, bias: float, imagined: Array, outcomes: Array) -> None:
        self.bias, self.imagined, self.outcomes = bias, imagined, outcomes
        # A flip and the estimates that follow it share these marks, so they are sent only once.
        self._scenery = cache(self._scenery_of)
        self.binomial = cache(self._binomial_of)

    def board(self, title: str, adjective: str) -> Board:
        bias = self.bias
        marks: list[Mark] = [
            _curve(self.imagined[0], self.imagined[1], "ghost"),
            segment((bias, 0), (bias, 1), "target"),
            segment((0, 0), (1, 0), "guide"),
            *(Text((tick, -0.08), num(tick), style="guide") for tick in np.linspace(0, 1, 6)),
            Text((0.5, -0.24), "chance of heads (curves scaled to peak at 1)", style="guide"),
        ]
        # The key has two rows, so that it fits a narrow stage.
        keys: list[tuple[float, float, str, Style]] = [
            (0.1, 1.68, "prior", "ghost"),
            (0.55, 1.68, "likelihood", "change"),
            (0.1, 1.47, "posterior", "model"),
            (0.55, 1.47, f"{adjective} θ", "target"),
        ]
        for x, y, name, style in keys:
            marks += [segment((x, y), (x + 0.06, y), style), Text((x + 0.08, y), name, "left")]
        words = "Curves show the prior, likelihood and posterior, against the chance of heads."
        return Board("stage", title, ((-0.04, 1.04), (-0.33, TOP)), marks, describes=words)

    def of(self, step: Step[Tally]) -> Iterator[Mark]:
        tally = step.model
        yield self._scenery(*tally.counts.tolist())
        if tally.mle.size:
            # A flip moves the curves, and the estimates catch up in the next step.
            tense = " was" if isinstance(step, Drawn) else ""
            yield from self._peak(f"MLE{tense}", tally.mle[0], 1.14, "change")
            yield from self._peak(f"MAP{tense}", tally.map[0], 1.01, "model")

    def _peak(self, name: str, theta: float, top: float, style: Style) -> Iterator[Mark]:
        yield segment((theta, 0), (theta, top), style, 0.4)
        yield Label((theta, top), f"{name} {num(theta)}", style)
        yield Described(f"{name} {num(theta)}.")

    def _scenery_of(self, heads: int, tails: int) -> Mark:
        marks = list(self._flips(self.outcomes[: heads + tails]))
        marks.append(Described(f"So far: {count(heads, 'head')} and {count(tails, 'tail')}."))
        if heads + tails:
            marks.append(_curve(heads, tails, "change"))
            marks.append(_curve(heads + self.imagined[0], tails + self.imagined[1], "model"))
        return Group(marks)

    def _flips(self, seen: Array) -> Iterator[Mark]:
        places = np.arange(len(seen))
        if len(self.outcomes) <= LETTERED:
            lefts = 0.5 + (places - len(self.outcomes) / 2) / LETTERED
            for left, side in zip(lefts.tolist(), seen.tolist(), strict=True):
                yield Box((left + 0.003, left + 0.047, TOP - 0.2, TOP - 0.07), side, 1.5)
                yield Text((left + 0.025, TOP - 0.137), "HT"[side])
        elif len(seen):
            rows, columns = np.divmod(places, ROW_LENGTH)
            points = np.column_stack([(columns + 0.5) / ROW_LENGTH, TOP - ROW_HEIGHT * (rows + 1)])
            yield Scatter(points.astype(np.float32), seen)

    def _binomial_of(self, heads: int, tails: int) -> Mark:
        """Draws the chance of each number of heads. The bars can be many, so they are one path."""
        flips = heads + tails
        ks = np.arange(flips + 1)
        bias = self.bias
        logs = times_log(ks, bias) + times_log(flips - ks, 1 - bias)
        chances = np.array([float(comb(flips, k)) for k in range(flips + 1)]) * np.exp(logs)
        heights, edges = chances / chances.max(), np.arange(flips + 2) / (flips + 1)
        outline = _rounded_points(edges.repeat(2), np.pad(heights.repeat(2), 1))
        middle = (edges[heads] + edges[heads + 1]) / 2
        labelled = ks[:: 1 + flips // 11]
        answer = Label((middle, heights[heads]), num(chances[heads]))
        chance = Described(f"The chance of {count(heads, 'head')} is {num(chances[heads])}.")
        return Group(
            [
                Described(f"In {count(flips, 'flip')}, the tallest is at {chances.argmax()}."),
                Path(outline, "guide", filled=True),
                Box((edges[heads], edges[heads + 1], 0, heights[heads]), 0, SOLID),
                *(Text(((k + 0.5) / (flips + 1), -0.09), str(k), style="guide") for k in labelled),
                Text((0.5, -0.25), f"heads in {count(flips, 'flip')}", style="guide"),
                Group([answer, chance], spoiler=True),
            ]
        )
