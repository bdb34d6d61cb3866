"""A dataset as a pandas DataFrame to edit, and back."""

from dataclasses import replace

import numpy as np
import pandas as pd

from .dataset import LARGEST_NUMBER, MOST_ROWS, BadInput, Column, Dataset, excerpt


def to_frame(data: Dataset) -> pd.DataFrame:
    return pd.DataFrame(
        {
            column.name: column.values
            if column.words is None
            else pd.array(column.texts(), dtype="str")
            for column in data.columns
        }
    )


def from_frame(frame: pd.DataFrame, like: Dataset) -> Dataset:
    """The edited cells, with the columns and choices of `like`. Wholly blank rows are no rows."""
    if len(frame) > MOST_ROWS:
        raise BadInput(f"A table can have at most {MOST_ROWS:,} rows.")
    columns = tuple(_column(old, frame[old.name]) for old in like.columns)
    filled = np.flatnonzero(~np.isnan([column.values for column in columns]).all(axis=0))
    return replace(like, columns=columns, recipe=None).taking(filled)


def new_spellings(edited: Dataset, before: Dataset) -> dict[str, str]:
    """From each new word to an old one in its column that differs only in letter case."""
    found: dict[str, str] = {}
    for new, old in zip(edited.columns, before.columns, strict=True):
        usual = {word.casefold(): word for word in old.words or ()}
        added = (new.words or ())[len(old.words or ()) :]
        found |= {word: usual[word.casefold()] for word in added if word.casefold() in usual}
    return found


def _column(old: Column, cells: pd.Series) -> Column:
    if old.words is None:
        values = cells.to_numpy(float, na_value=np.nan)
        for row in np.flatnonzero(abs(values) > LARGEST_NUMBER)[:1]:
            raise BadInput(
                f"Row {row + 1} of {excerpt(old.name)} is larger than {LARGEST_NUMBER:g}."
            )
        return replace(old, values=values)
    texts = ["" if pd.isna(cell) else str(cell).strip() for cell in cells]
    # Old words keep their codes, and so classes keep their colours.
    words = tuple(dict.fromkeys([*old.words, *filter(None, texts)]))
    codes = {word: float(code) for code, word in enumerate(words)} | {"": np.nan}
    return replace(old, values=np.array([codes[text] for text in texts]), words=words)
