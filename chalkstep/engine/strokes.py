"""A table with the user's strokes on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from chalkstep.inputs.dataset import LARGEST_NUMBER, MOST_ROWS, Array, BadInput, Column, Dataset

from .protocol.state import Stroke


@dataclass(frozen=True)
class Edited:
    """A table after its strokes. `ids` names each row, in ascending order."""

    data: Dataset
    ids: Array


def edited(source: Dataset, strokes: Sequence[Stroke]) -> Edited:
    written = [np.array([row for row, _ in stroke.rows], np.int64) for stroke in strokes]
    ids = np.unique(np.concatenate([np.arange(len(source)), *written]))
    if not strokes:
        return Edited(source, ids)
    if (ids < 0).any():
        raise BadInput("A row's id cannot be negative.")
    new_cells = np.full(len(ids) - len(source), np.nan)
    columns = {c.name: replace(c, values=np.append(c.values, new_cells)) for c in source.columns}
    ranges = dict(source.ranges)
    for stroke, rows in zip(strokes, written, strict=True):
        places = np.searchsorted(ids, rows)
        for name in stroke.words:
            columns[name] = columns[name].as_words()
        for name, unit in stroke.numbers.items():
            columns[name] = Column(
                name, np.full(len(ids), np.nan), flag=columns[name].flag, unit=unit
            )
        for place, name in enumerate(stroke.columns):
            cells = [row[place] for _, row in stroke.rows]
            columns[name] = _writing(columns[name], places, cells, stroke.labels)
        ranges = {name: ends for name, ends in stroke.ranges.items() if ends[0] < ends[1]} | ranges
    kept = ~np.isin(ids, [row for stroke in strokes for row in stroke.erased])
    if kept.sum() > MOST_ROWS:
        raise BadInput(f"A table can have at most {MOST_ROWS:,} rows.")
    data = replace(source, columns=tuple(columns.values()), ranges=ranges, recipe=None)
    return Edited(data.taking(kept), ids[kept])


def _writing(
    column: Column, rows: Array, cells: list[float | str | None], labels: Sequence[str]
) -> Column:
    """Returns the column with these cells written into it. A cell of None is a gap, and stays
    one."""
    used = [cell for cell in cells if isinstance(cell, str)]
    if column.words is None and not used:
        # The stage's margin may reach past the limit, and a refusal would lock the table away.
        column.values[rows] = np.clip(np.array(cells, float), -LARGEST_NUMBER, LARGEST_NUMBER)
        return column
    # Numbers drawn as classes stay classes, however few of each are left.
    column = column.as_words()
    words = tuple(dict.fromkeys([*(column.words or ()), *labels, *used]))
    codes: dict[float | str | None, int] = {word: code for code, word in enumerate(words)}
    column.values[rows] = [codes.get(cell, np.nan) for cell in cells]
    return replace(column, words=words)
