"""A dataset as a pandas DataFrame of text to edit, and back."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from .dataset import LARGEST_NUMBER, MOST_ROWS, BadInput, Column, Dataset, excerpt, spell
from .reader.columns import holds_numbers
from .reader.numerals import read_numerals


def to_frame(data: Dataset) -> pd.DataFrame:
    """Numbers go as text too: a browser's number field would misread or swallow 1,5."""
    texts = {column.name: column.texts() for column in data.columns}
    return pd.DataFrame(texts, pd.RangeIndex(1, len(data) + 1), dtype="str")


def is_unedited(frame: pd.DataFrame, data: Dataset) -> bool:
    return np.array_equal(frame.to_numpy(object), to_frame(data).to_numpy(object))


def from_frame(frame: pd.DataFrame, like: Dataset) -> Dataset:
    """The edited cells, with the columns and choices of `like`. Wholly blank rows are no rows."""
    if len(frame) > MOST_ROWS:
        raise BadInput(f"A table can have at most {MOST_ROWS:,} rows.")
    columns = tuple(_column(old, frame[old.name]) for old in like.columns)
    filled = np.flatnonzero(~np.isnan([column.values for column in columns]).all(axis=0))
    return replace(like, columns=columns, recipe=None).taking(filled)


def typed_table(frame: pd.DataFrame) -> Dataset:
    """Every row is data, the last column is the target, and all the others are features."""
    names = tuple(frame.columns)
    columns = tuple(_empty_column(name, frame[name].str.strip().tolist()) for name in names)
    data = from_frame(frame, Dataset("Typed table", columns, names[-1], names[:-1], measured=True))
    if not len(data):
        raise BadInput("Type some rows first.")
    return data


def _empty_column(name: str, cells: list[str]) -> Column:
    """One that can take these cells."""
    read = read_numerals(list(tally := Counter(cells)))
    if holds_numbers(tally, read.comma | read.point):
        return Column(name, np.empty(0), unit=read.unit)
    return replace(Column.of_words(name, cells), values=np.empty(0))


def new_spellings(edited: Dataset, before: Dataset) -> dict[str, str]:
    """From each new word to an old one in its column that differs only in letter case."""
    found: dict[str, str] = {}
    for new, old in zip(edited.columns, before.columns, strict=True):
        usual = {word.casefold(): word for word in old.words or ()}
        added = (new.words or ())[len(old.words or ()) :]
        found |= {word: usual[word.casefold()] for word in added if word.casefold() in usual}
    return found


def _column(old: Column, cells: pd.Series) -> Column:
    texts = cells.tolist()
    values = {old.text(value): value for value in old.distinct} | {"": np.nan}
    # Old words keep their codes, and so classes keep their colours.
    codes = {word: float(code) for code, word in enumerate(old.words or ())}
    for text in dict.fromkeys(texts):
        if text in values:
            continue
        if not (word := text.strip()):
            values[text] = np.nan
        elif old.words is not None:
            values[text] = codes.setdefault(word, float(len(codes)))
        else:
            try:
                values[text] = _number(old.without_unit(word))
            except BadInput as error:
                row = cells.index[texts.index(text)]
                raise BadInput(f"Row {row} of {excerpt(old.name)}: {error}") from None
    words = None if old.words is None else tuple(codes)
    return replace(old, values=np.array([values[text] for text in texts], float), words=words)


def _number(text: str) -> float:
    """The other cells are shown with a decimal point, so only a comma can be in doubt."""
    read = read_numerals([text])
    value = read.point.get(text, read.comma.get(text))
    if value is None or read.unit:
        raise BadInput(f"{excerpt(text)} is not a number.")
    if read.doubtful and "," in text:
        raise BadInput(
            f"{excerpt(text)} could be {spell(value)} or {spell(read.comma[text])}. "
            "Type one of those."
        )
    if abs(value) > LARGEST_NUMBER:
        raise BadInput(f"{excerpt(text)} is past the limit of {LARGEST_NUMBER:g}.")
    return value
