"""A board of probability bars, with handles that drag the numbers behind them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.settings import Extent
from chalkstep.settings.sliders import Stops, stops_over
from chalkstep.vocabulary.marks import SOLID, Box, Described, Handle, Mark, Path, Style, Text
from chalkstep.vocabulary.panels import Board
from chalkstep.vocabulary.text import listed, num

# Captions stand above the bars: room below them would let a weight be dragged under zero.
HEADROOM = 1.38
LEGEND, NAMES, CAPTIONS = 1.33, 1.24, (1.16, 1.08)
GRID = np.linspace(0, 1, 6)


def segment(start: Sequence[float], end: Sequence[float], style: Style, weight: float = 1) -> Path:
    return Path(np.array([start, end], float), style, weight=weight)


def round_up(size: float) -> float:
    """Returns the next 1, 2 or 5 times a power of ten."""
    decade = 10.0 ** math.floor(math.log10(size))
    return next(times * decade for times in (1, 2, 5, 10) if times * decade >= size)


@dataclass(frozen=True)
class Bars:
    """Outcome i stands at x = i. Heights are in the handles' units, where probabilities 0 and 1
    lie at `low` and `high`; a second scale, called `unit`, shows them if they differ."""

    names: Sequence[str]
    unit: str
    low: float
    high: float

    @classmethod
    def for_weights(cls, names: Sequence[str], largest: float) -> "Bars":
        return cls(names, "weight", 0, 1 if largest <= HEADROOM else round_up(largest))

    @property
    def stops(self) -> Stops:
        return stops_over(Extent(self.low, self.high))

    def height(self, share: float) -> float:
        return self.low + share * (self.high - self.low)

    def board(self, title: str, legend: str, captions: Sequence[str]) -> Board:
        """Returns the stage. `captions` name the two lines of numbers above the bars."""
        left, right, margin = -0.5, len(self.names) - 0.5, 0.12 * len(self.names)
        two_scales = (self.low, self.high) != (0, 1)
        across = (left - margin, right + margin * (1.4 if two_scales else 0.1))
        marks: list[Mark] = [Text((sum(across) / 2, self.height(LEGEND)), legend, style="guide")]
        for name, share in zip(captions, CAPTIONS, strict=True):
            marks.append(Text((left - margin / 8, self.height(share)), name, "right"))
        for share in GRID:
            y = self.height(share)
            marks.append(segment((left, y), (right, y), "guide", 0.25 if share else 2))
            y = self.height(float(np.clip(share, 0.035, 0.965)))
            marks.append(Text((left - margin / 8, y), num(share), "right", "guide"))
            if two_scales:
                marks.append(
                    Text((right + margin / 8, y), num(self.height(share)), "left", "focus")
                )
        if two_scales:
            marks.append(
                Text((right + margin / 8, self.height(CAPTIONS[1])), self.unit, "left", "focus")
            )
        marks += [Text((i, self.height(NAMES)), name) for i, name in enumerate(self.names)]
        window = (across, (self.low, self.height(HEADROOM)))
        words = f"Bars for {listed(self.names)}. {legend}"
        return Board("stage", title, window, marks, describes=words)

    def bars(
        self, shares: Sequence[float] | Array, left: float, right: float, depth: float = SOLID
    ) -> Iterator[Mark]:
        """Returns a bar for each outcome, from `left` to `right` of its place."""
        for i, share in enumerate(shares):
            yield Box((i + left, i + right, self.low, self.height(share)), i, depth)

    def handles(self, setting: str, values: Array, at: float, label: str = "") -> Iterator[Mark]:
        for i, value in enumerate(values):
            yield segment((i + at, self.low), (i + at, value), "focus", 0.5)
            yield Handle(
                *(setting, values.tolist(), (-1, i), label),
                height=i + at,
                name=" ".join(filter(None, ["The", self.unit, label, "of", self.names[i]])),
                prompt=f"Drag a {self.unit}",
            )

    def captions(self, title: str, texts: Sequence[str], line: int = 0) -> Iterator[Mark]:
        """Writes a line of numbers above the bars. A screen reader hears its `title` first."""
        for i, text in enumerate(texts):
            yield Text((i, self.height(CAPTIONS[line])), text, style="guide")
        if texts:
            yield Described(f"{title}, in order: {', '.join(texts)}.")

    def spotlight(self, i: int) -> Mark:
        return Box((i - 0.48, i + 0.48, self.low, self.height(NAMES + 0.045)), style="focus")
