"""Sentences that know which points they name, so that the player can light those points.

`Prose` is a string, so exports need nothing special. It keeps its parts through `+` and `say`.
An f-string or `str.join` gives plain text again, which lights nothing.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple


class FromPoint(NamedTuple):
    """Text that names a point, or a formula's value that came from it. `number` is the point's
    number in the user's table."""

    text: str
    number: int


class Prose(str):
    __slots__ = ("parts", "points")
    parts: list[str | FromPoint]
    points: list[int]

    def __add__(self, other: str) -> "Prose":
        return say(self, other)

    def __radd__(self, other: str) -> "Prose":
        return say(other, self)


def say(*pieces: str | FromPoint) -> Prose:
    """Joins the pieces, with nothing between them."""
    prose = Prose("".join([one if isinstance(one, str) else one.text for one in pieces]))
    prose.parts, prose.points = [], []
    for piece in pieces:
        if isinstance(piece, Prose):
            prose.parts += piece.parts
            prose.points += piece.points
        elif piece:
            prose.parts.append(piece)
            if isinstance(piece, FromPoint):
                prose.points.append(piece.number)
    return prose


@lru_cache(maxsize=4096)
def point(number: int, noun: str = "point") -> Prose:
    """Returns "point 3". With no noun it is just "3", as in the first cell of a table's row."""
    return say(FromPoint(f"{noun} {number}" if noun else str(number), int(number)))


def points(numbers: Sequence[int], noun: str = "point", joiner: str = "and") -> Prose:
    """Returns "point 3", or "points 3, 4 and 5"."""
    if len(numbers) == 1:
        return point(numbers[0], noun)
    named = [point(numbers[0], f"{noun}s"), *(point(number, "") for number in numbers[1:])]
    return series(named, joiner)


def joined(pieces: Iterable[str], between: str = " ") -> Prose:
    """Works like `str.join`, and keeps the points."""
    spaced = [one for piece in pieces for one in (between, piece)]
    return say(*spaced[1:])


def series(items: Sequence[str], joiner: str = "and") -> Prose:
    """Returns "a, b and c", and keeps the points."""
    if len(items) < 2:
        return say(*items)
    return say(joined(items[:-1], ", "), f" {joiner} ", items[-1])
