"""Rows to predict, read by the types of the table that was trained on."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from chalkstep.inputs.dataset import BadInput, Dataset, excerpt
from chalkstep.views.core.problem import Problem
from chalkstep.views.core.text import count, some_of

from .data_frames import name_of, number_column, with_named_columns, word_column


def as_frame(rows: Any, columns: Sequence[str]) -> pd.DataFrame:
    """Columns go by name where they have names, and otherwise in the order of the features."""
    if isinstance(rows, pd.Series) and set(columns) <= set(map(name_of, rows.index)):
        rows = pd.DataFrame([rows.to_dict()], index=[rows.name or 0])
    elif isinstance(rows, pd.Series) and len(columns) == 1:
        rows = rows.to_frame(columns[0])
    elif isinstance(rows, Mapping):
        rows = pd.DataFrame(dict(rows) if any(map(_is_list, rows.values())) else [rows])
    if not isinstance(rows, pd.DataFrame):
        rows = _from_list(list(rows) if _is_list(rows) else [rows], columns)
    frame, _ = with_named_columns(rows, [name for name in columns if name in rows.index.names])
    for name in columns:
        if name not in frame.columns:
            raise BadInput(f"The rows to predict have no column {excerpt(name)}.")
    return frame.set_axis(rows.index)


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _from_list(rows: list[Any], columns: Sequence[str]) -> pd.DataFrame:
    if rows and all(isinstance(row, Mapping) for row in rows):
        return pd.DataFrame(rows)
    if rows and not any(map(_is_list, rows)):
        rows = [[cell] for cell in rows] if len(columns) == 1 else [rows]
    cells = [list(row) if _is_list(row) else [row] for row in rows]
    for row in cells:
        if len(row) != len(columns):
            raise BadInput(
                f"Each row needs {count(len(columns), 'value')}, for {some_of(list(columns))}; "
                f"one has {len(row):,}."
            )
    return pd.DataFrame(cells, columns=list(columns), dtype=object)


def read_queries(frame: pd.DataFrame, problem: Problem) -> Dataset:
    columns = (
        (number_column if problem.table[name].words is None else word_column)(name, frame[name])
        for name in problem.columns
    )
    return replace(problem.table, columns=tuple(columns))


def unseen_words(queries: Dataset, problem: Problem) -> Iterator[str]:
    for column in queries.columns:
        trained = problem.table[column.name]
        new = np.setdiff1d(column.words or [], trained.words or []).tolist()
        if new and trained.flag != "free text":
            yield f"{excerpt(column.name)} has words that training did not: {some_of(new)}."
