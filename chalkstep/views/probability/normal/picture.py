"""Draws the normal density with an area shaded, and the cumulative distribution."""

from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.core.settings import Numbers
from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.numerics.special import normal_below
from chalkstep.algorithms.probability.normal import (
    Accumulated,
    Interval,
)
from chalkstep.vocabulary.marks import Described, Dot, Handle, Label, Mark, Path
from chalkstep.vocabulary.panels import Board
from chalkstep.vocabulary.text import num

from ..bars import segment

# These two are in standard deviations: how far the window reaches, and where the curve is drawn.
REACH = 4
ZS = np.linspace(-6, 6, 241)
# Ends closer than this share of the window have one label between them.
CLOSE = 0.22


class NormalPicture:
    def __init__(self, mean: float, sd: float, ends: Numbers) -> None:
        self.mean, self.sd, self.ends = mean, sd, ends
        left, right = self.mean - REACH * self.sd, self.mean + REACH * self.sd
        low, high = min(left, *self.ends), max(right, *self.ends)
        margin = 0.05 * (high - low)
        self.across = (low - margin if low < left else low, high + margin if high > right else high)
        self.xs = np.unique([*self.across, *(self.mean + self.sd * ZS)])
        self.peak = float(self._density(np.array(self.mean)))

    def _density(self, x: Array) -> Array:
        z = (x - self.mean) / self.sd
        return np.asarray(np.exp(-(z**2) / 2) / (self.sd * np.sqrt(2 * np.pi)))

    def board(self, title: str) -> Board:
        curve = Path(np.column_stack([self.xs, self._density(self.xs)]))
        window = (self.across, (-0.05 * self.peak, 1.3 * self.peak))
        a, b = map(num, sorted(self.ends))
        words = (
            f"A bell curve has mean {num(self.mean)} and standard deviation {num(self.sd)}. "
            f"The interval runs from {a} to {b}."
        )
        return Board("stage", title, window, [curve], axes=("x", "density"), describes=words)

    def cumulative_board(self) -> Board:
        below = [normal_below(z) for z in (self.xs - self.mean) / self.sd]
        curve = Path(np.column_stack([self.xs, below]))
        window = (self.across, (-0.1, 1.15))
        axes, words = ("x", "P(X ≤ x)"), "The area to the left of x rises from 0 to 1, in an S."
        return Board("below", "Area to the left", window, [curve], axes=axes, describes=words)

    def readings(self, known: Interval) -> Iterator[Mark]:
        """Marks each area found so far on the cumulative distribution."""
        for x, below in zip(known.ends, known.below, strict=False):
            yield segment((self.across[0], below), (x, below), "focus", 0.5)
            yield Dot((x, below))
            yield Described(f"At {num(x)} it is {num(below)}.")

    def of(self, step: Step[Interval]) -> Iterator[Mark]:
        known = step.model
        a, b = known.ends
        if isinstance(step, Accumulated):
            yield from self._area(self.across[0], known.ends[step.end], 1)
        else:
            yield from self._area(a, b, 0)
        labels = [(x, f"z = {num(z)}") for x, z in zip(known.ends, known.z, strict=False)]
        if len(labels) == 2 and b - a < CLOSE * (self.across[1] - self.across[0]):
            labels = [((a + b) / 2, f"z = {num(known.z[0])} to {num(known.z[1])}")]
        for x, text in labels:
            yield Label((x, float(self._density(np.array(x))) + 0.02 * self.peak), text)
        if known.probability is not None:
            yield Label(((a + b) / 2, 1.13 * self.peak), f"area {num(known.probability)}")
        lower = self.ends.index(a)
        for slot in range(2):
            end = "a" if slot == lower else "b"
            yield Handle(
                "interval", self.ends, [slot], end, name=f"End {end}", prompt="Drag an end"
            )

    def _area(self, low: float, high: float, colour: int) -> Iterator[Mark]:
        xs = np.array([low, *self.xs[(low < self.xs) & (self.xs < high)], high])
        outline = np.vstack([(low, 0), np.column_stack([xs, self._density(xs)]), (high, 0)])
        # One coat of a path's filling is too faint for a projector.
        yield from [Path(outline, filled=True, colour=colour)] * 3
