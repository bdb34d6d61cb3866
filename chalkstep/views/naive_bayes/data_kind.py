"""Whether a dataset is read as messages, as a table, or as points on a plane."""

from typing import Literal

import numpy as np

from chalkstep.algorithms.preparation.tokens import words_of
from chalkstep.inputs.dataset import Column, Dataset
from chalkstep.settings.typed import Settings

from .zero_one import counted_columns

DataKind = Literal["plane", "table", "text"]
PAIRS_TO_A_WORD = 3


def features_of(data: Dataset) -> tuple[str, ...]:
    """The reader leaves free text out. It is taken up here when there is nothing else to use."""
    chosen = [data[name] for name in data.features]
    texts = [column for column in chosen if column.flag == "free text"]
    if not texts and all(map(counts_rows, chosen)):
        texts = spare_texts(data)
    return (max(texts, key=_words_per_cell).name,) if texts else data.features


def spare_texts(data: Dataset) -> list[Column]:
    spare = (c for c in data.columns if c.name not in (data.target, *data.features))
    return [column for column in spare if holds_messages(column)]


def kind_of(data: Dataset, settings: Settings) -> DataKind | None:
    """What is wanted, as far as the columns allow it. None leaves amounts to the shared rule."""
    wanted = settings["reading"] or {None: None, "plane": "plane"}.get(settings["columns"], "table")
    columns = [data[name] for name in features_of(data)]
    has_words = [column.words is not None for column in columns]
    if has_words == [True] and (
        wanted == "text" or (settings["reading"] != "table" and holds_messages(columns[0]))
    ):
        return "text"
    if wanted == "table" or all(has_words) or (wanted != "plane" and any(has_words)):
        return "table"
    if wanted:
        return "plane"
    return "table" if counted_columns(data, features_of(data), settings) else None


def holds_messages(column: Column) -> bool:
    """Cells of several words do, unless they are a few short names that repeat, like New York."""
    if not column.words or column.flag == "date":
        return False
    mostly_distinct = 2 * len(column.distinct) > len(column.values)
    return column.flag == "free text" or _words_per_cell(column) > (1.2 if mostly_distinct else 4)


def _words_per_cell(column: Column) -> float:
    return float(np.mean([_words_in(cell) for cell in column.words or [""]]))


def _words_in(cell: str) -> int:
    """Roughly, in a script without spaces."""
    spaced = len(cell.split())
    return spaced if cell.isascii() else max(spaced, len(words_of(cell)) // PAIRS_TO_A_WORD)


def counts_rows(column: Column) -> bool:
    """A column that runs 1, 2, 3, … only numbers the messages."""
    return column.words is None and bool((np.diff(column.values) == 1).all())
