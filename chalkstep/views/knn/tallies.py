"""The right of the model's picture: where each neighbour's vote, or its value, goes."""

from abc import ABC, abstractmethod
from functools import lru_cache

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.models.boards import fitted, line_at, shapes, terse
from chalkstep.vocabulary.marks import SOLID, Box, Dot, Group, Mark, Path, Style, Text
from chalkstep.vocabulary.text import count, num

from .query import Query
from .ranking import BOTTOM, RIGHT, TOP

MOST_CLASSES = 6
MOST_LINKED = 60
LEFT = 0.68


class Tally(ABC):
    """`heights` are those of the neighbours' rows."""

    def __init__(self, query: Query, heights: Array) -> None:
        self.query, self.problem, self.heights = query, query.problem, heights[: query.size]
        self.labels = query.model.y[query.nearest]

    @abstractmethod
    def at(self, counted: int, total: Array | None, is_decided: bool = False) -> list[Mark]:
        """Returns the tally once this many neighbours have been counted, to this `total`."""

    @abstractmethod
    def in_words(self, total: Array) -> str:
        """Says where the tally stands."""

    def _link(self, place: int, height: float, colour: int | None) -> Path:
        ends = [(RIGHT + 0.015, self.heights[place]), (LEFT, height)]
        return Path(np.array(ends).round(4), "guide", colour=colour, weight=1.5)


class Votes(Tally):
    """A bar for each class. Of many classes, those with most votes are shown."""

    def __init__(self, query: Query, heights: Array) -> None:
        super().__init__(query, heights)
        self.classes = sorted(np.argsort(-query.votes, kind="stable")[:MOST_CLASSES].tolist())
        self.hidden = len(query.votes) - len(self.classes)
        pitch = (TOP - BOTTOM) / len(self.classes)
        self.bars = {c: round(TOP - pitch * (n + 0.5), 3) for n, c in enumerate(self.classes)}
        self.links = [
            Group(
                [self._link(place, self.bars[c], self.problem.colours[c])] if c in self.bars else []
            )
            for place, c in enumerate(self.labels.tolist() if query.size <= MOST_LINKED else [])
        ]
        places = [(LEFT, y) for y in self.bars.values()]
        head = "weighted votes" if query.model.weighted else "votes"
        head = f"{MOST_CLASSES} of {len(query.votes)} classes" if self.hidden else head
        self.fixed = Group(
            [
                shapes(places, [self.problem.colours[c] for c in self.classes], 7),
                Text((0.99, line_at(1)), head, "right", "guide"),
            ]
        )
        # A vote changes only one class's bar, so the others are shared with the step before.
        self._bar = lru_cache(maxsize=2 * MOST_CLASSES)(self._new_bar)

    def at(self, counted: int, total: Array | None, is_decided: bool = False) -> list[Mark]:
        votes = np.zeros(len(self.query.votes)) if total is None else total
        winner = self.query.answer if is_decided else None
        bars = [
            self._bar(c, float(votes[c]), "focus" if c == winner else "model") for c in self.bars
        ]
        return [*self.links[:counted], self.fixed, *bars]

    def _new_bar(self, c: int, votes: float, style: Style) -> Group:
        start, y = LEFT + 0.035, self.bars[c]
        end = start + (0.99 - start) * votes / self.query.weights.sum()
        text = fitted(self.problem.classes[c], 1 - start, f": {terse(votes)}")
        return Group(
            [
                Box((start, 0.99, y - 0.035, y + 0.005)),
                Box(
                    (start, round(float(end), 3), y - 0.035, y + 0.005),
                    self.problem.colours[c],
                    SOLID,
                ),
                Text((start, y + 0.047), text, "left", style),
            ]
        )

    def in_words(self, total: Array) -> str:
        each = ", ".join(f"{self.problem.classes[c]} {num(total[c])}" for c in self.classes)
        rest = f", and {count(self.hidden, 'more class', 'more classes')}" if self.hidden else ""
        return f"The votes are: {each}{rest}."


class Mean(Tally):
    """An upright scale, on which each neighbour puts its value."""

    def __init__(self, query: Query, heights: Array) -> None:
        super().__init__(query, heights)
        self.low, self.high = float(self.labels.min()), float(self.labels.max())
        values = [*map(self._height_of, self.labels[:MOST_LINKED].tolist())]
        self.links = [
            Group([self._link(place, y, None), shapes([(LEFT, y)], [0], 5)])
            for place, y in enumerate(values if query.size <= MOST_LINKED else [])
        ]
        self.fixed = Group(
            [
                Path(np.array([(LEFT, BOTTOM), (LEFT, TOP)]), "guide"),
                Text(
                    (LEFT - 0.02, line_at(1)),
                    fitted(self.problem.plan.target or "", 0.33),
                    "left",
                    "guide",
                ),
            ]
        )
        self.ends = Group(
            [
                Text((LEFT + 0.03, line_at(line)), terse(value), "left", "guide")
                for line, value in ((2, self.high), (10, self.low))
                if self.low < self.high
            ]
        )

    def _height_of(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low) if self.low < self.high else 0.5
        return round(line_at(10) + share * (line_at(2) - line_at(10)), 4)

    def at(self, counted: int, total: Array | None, is_decided: bool = False) -> list[Mark]:
        marks: list[Mark] = [self.fixed, *self.links[:counted], *([self.ends] if counted else [])]
        if not is_decided:
            return marks
        y = self._height_of(self.query.answer)
        # The words keep clear of the numbers at the ends of the scale.
        at = LEFT + 0.03, min(line_at(3), max(line_at(9), y))
        text = fitted("mean", 0.3, f" {terse(self.query.answer)}")
        return [*marks, Dot((LEFT, y)), Text(at, text, "left", "focus")]

    def in_words(self, total: Array) -> str:
        return f"The neighbours' values run from {num(self.low)} to {num(self.high)}."
