"""Bars on a board whose window is the unit square: word counts, errors, shares and log-odds."""

import math
from collections.abc import Sequence

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.vocabulary.marks import PALE, SOLID, Arrow, Box, Group, Mark, Path, Style, Text
from chalkstep.vocabulary.text import percent, signed

STAGE_ROWS = 12
PANEL_ROWS = 5
# This many letters fit on a phone, and on a projector.
LONGEST_TITLE, LONGEST_NAME = 46, 13
WAITING = Text((0.5, 0.5), "After training, each value will move a bar here.", style="guide")


def tallies(
    title: str,
    heads: Sequence[tuple[str, int]],
    names: Sequence[str],
    counts: Array,
    lit: Sequence[int],
) -> list[Mark]:
    """Returns a row of bars for each name, and a column for each head. Those `lit` are solid."""
    left, pitch = 0.27, 0.84 / STAGE_ROWS
    width = (1 - left) / len(heads)
    unit = 0.7 * width / max(1, counts.max(initial=0))
    marks: list[Mark] = [Text((0.5, 0.97), title)]
    for column, (head, colour) in enumerate(heads):
        start = left + column * width
        marks.append(Text((start, 0.89), head, "left"))
        for row, number in enumerate(counts[column].tolist()):
            y, end = 0.84 - (row + 0.5) * pitch, start + number * unit
            edges = start, end, y - 0.34 * pitch, y + 0.34 * pitch
            marks.append(Box(edges, colour, SOLID if column in lit else PALE))
            marks.append(
                Text((end + 0.008, y), f"{number:,}", "left", "model" if number else "guide")
            )
    labels = (
        Text((left - 0.02, 0.84 - (row + 0.5) * pitch), name, "right")
        for row, name in enumerate(names)
    )
    return [*marks, *labels]


def shares(
    names: Sequence[str], rows: Sequence[Array | str], tags: Sequence[str], colours: Sequence[int]
) -> list[Mark]:
    """Returns a bar of the classes' shares for each name so far, or a remark in its place."""
    left, width, pitch = 0.27, 0.72, 0.9 / max(len(names), 8)
    marks: list[Mark] = [Text((0.5, 0.96), "Each class's share of the products, word by word")]
    for place, name in enumerate(names):
        y, is_latest = 0.9 - (place + 0.5) * pitch, place == len(rows) - 1
        style: Style = "focus" if is_latest else "model" if place < len(rows) else "guide"
        marks.append(Text((left - 0.02, y), name, "right", style))
        if isinstance(row := rows[place] if place < len(rows) else "", str):
            if row:
                marks.append(Text((left, y), row, "left", "guide"))
            continue
        ends = left + width * np.cumsum(row)
        for tag, colour, share, end in zip(tags, colours, row.tolist(), ends.tolist(), strict=True):
            edges = end - width * share, end, y - 0.4 * pitch, y + 0.4 * pitch
            marks.append(Box(edges, colour, 1.8 * PALE if is_latest else PALE))
            texts = f"{tag} {percent(share)}", percent(share)
            fitting = [text for text in texts if len(text) + 1 <= share * width * LONGEST_TITLE]
            marks += [Text((end - width * share / 2, y), text) for text in fitting[:1]]
    return marks


class OddsBars:
    """The log-odds after the prior and after each clue, a row each, on one scale throughout."""

    MIDDLE, REACH = 0.58, 0.26

    def __init__(
        self,
        names: Sequence[str],
        odds: Sequence[float | None],
        sides: Sequence[tuple[str, int]],
        title: str = "",
    ) -> None:
        """`odds` is None for a clue that was skipped. With a `title`, the bars fill the stage."""
        self.names, self.odds, self.colours = names, odds, [colour for _, colour in sides]
        self.rows = min(len(names), STAGE_ROWS if title else PANEL_ROWS)
        self.top = 0.84
        self.pitch = self.top / max(self.rows, 8 if title else 3)
        sizes = [abs(value) for value in odds if value is not None and math.isfinite(value)]
        self.unit = 0.92 * self.REACH / max([1.0, *sizes])
        y, foot = 0.89 if title else 0.93, self.top - self.rows * self.pitch
        self.scaffold = Group(
            [
                Text((0.5, 0.97), title),
                Text((self.MIDDLE - 0.02, y), f"← {sides[0][0]}", "right"),
                Text((self.MIDDLE + 0.02, y), f"{sides[1][0]} →", "left"),
                Text((0.99, y), "log-odds", "right", "guide"),
                Path(np.array([[self.MIDDLE, foot], [self.MIDDLE, y + 0.02]]), "guide"),
            ]
        )

    def at(self, latest: int) -> list[Mark]:
        """Returns the bars up to the `latest` row. A long case scrolls, to keep that in sight."""
        first = max(0, latest + 1 - self.rows)
        marks: list[Mark] = [self.scaffold]
        for row in range(first, first + self.rows):
            y, value = self.top - (row - first + 0.5) * self.pitch, self.odds[row]
            style: Style = "focus" if row == latest else "model" if row < latest else "guide"
            marks.append(Text((0.3, y), self.names[row], "right", style))
            if row <= latest:
                written = "skipped" if value is None else signed(value)
                marks.append(Text((0.99, y), written, "right", "guide" if value is None else style))
                marks += self._bar(row, y, row == latest)
        return marks

    def _bar(self, row: int, y: float, is_latest: bool) -> list[Mark]:
        value = self.odds[row]
        if value is None or math.isnan(value):
            return []
        end, half = self._x(value), 0.34 * self.pitch
        edges = *sorted([self.MIDDLE, end]), y - half, y + half
        bar = Box(edges, self.colours[value > 0], SOLID if is_latest else PALE)
        before = next((one for one in reversed(self.odds[:row]) if one is not None), 0.0)
        return [bar, Arrow((self._x(before), y), (end, y))] if is_latest and row else [bar]

    def _x(self, value: float) -> float:
        return self.MIDDLE + max(-self.REACH, min(self.REACH, value * self.unit))
