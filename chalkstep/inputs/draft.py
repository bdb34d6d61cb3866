"""A table under the pen. Rows keep their ids, so edits can be resent and erasures undone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from .dataset import LARGEST_NUMBER, MOST_ROWS, Array, BadInput, Column, Dataset

# None is a gap, which the stage shows filled but must leave as it is.
Cell = float | str | None


@dataclass(frozen=True, eq=False)
class Draft:
    """`ledger` holds every row that there has been; a row's id is its place there."""

    ledger: Dataset
    present: Array

    @classmethod
    def of(cls, data: Dataset, gone: Sequence[int] = ()) -> "Draft":
        """`gone` lists ids to skip, so that a browser's ids outlive a restart of the server."""
        present = ~np.isin(np.arange(len(data) + len(gone)), gone)
        if not gone:
            return cls(data, present)
        columns = []
        for column in data.columns:
            values = np.full(len(present), np.nan)
            values[present] = column.values
            columns.append(replace(column, values=values))
        return cls(replace(data, columns=tuple(columns)), present)

    @cached_property
    def data(self) -> Dataset:
        return self.ledger if self.present.all() else self.ledger.taking(self.present)

    def choosing(self, data: Dataset) -> "Draft":
        """The same rows, with the choices of `data`."""
        if self.present.all():
            return Draft(data, self.present)
        return Draft(replace(data, columns=self.ledger.columns), self.present)

    def framed(self, ranges: Mapping[str, Sequence[float]]) -> "Draft":
        """Fixes the stage's extent where it was when drawing began, so that the axes hold still."""
        known = {
            name: (float(low), float(high)) for name, (low, high) in ranges.items() if low < high
        }
        return Draft(replace(self.ledger, ranges={**known, **self.ledger.ranges}), self.present)

    def edited(
        self, names: Sequence[str], rows: Sequence[Sequence[Any]], erased: Sequence[int]
    ) -> "Draft":
        """Each row is an id and then a cell for each of `names`. Repeating an edit is harmless."""
        ids = [int(row[0]) for row in rows]
        size = max(len(self.present), max([*ids, *erased], default=-1) + 1)
        if size > 2 * MOST_ROWS or min([*ids, *erased], default=0) < 0:
            raise BadInput(f"A table can have at most {MOST_ROWS:,} rows.")
        present = np.pad(self.present, (0, size - len(self.present)))
        present[ids], present[list(erased)] = True, False
        columns = []
        for column in self.ledger.columns:
            values = np.append(column.values, np.full(size - len(column.values), np.nan))
            column = replace(column, values=values)
            if column.name in names:
                place = 1 + names.index(column.name)
                column = _writing(column, ids, [row[place] for row in rows])
            columns.append(column)
        return Draft(replace(self.ledger, columns=tuple(columns), recipe=None), present)


def _writing(column: Column, ids: list[int], cells: list[Cell]) -> Column:
    if column.words is None and any(isinstance(cell, str) for cell in cells):
        # Numbers drawn as classes stay classes, however few of each are left.
        column = column.as_words()
    if column.words is None:
        numbers = np.array(cells, float)
        if not (abs(numbers[[cell is not None for cell in cells]]) <= LARGEST_NUMBER).all():
            raise BadInput(f"A coordinate must be a number no larger than {LARGEST_NUMBER:g}.")
        column.values[ids] = numbers
        return column
    words = tuple(dict.fromkeys([*column.words, *map(str, cells)]))
    column.values[ids] = [words.index(str(cell)) for cell in cells]
    return replace(column, words=words)
