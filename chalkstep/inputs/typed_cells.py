"""Cells that are typed or pasted into a table, read as their columns would have them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from .dataset import LARGEST_NUMBER, BadInput, Column, excerpt, spell
from .reader.columns import holds_numbers
from .reader.grid import tidy
from .reader.numerals import read_numerals

Cell = float | str | None
PLAIN_NUMBER = re.compile(r"-?[0-9]{1,14}(\.[0-9]+)?")


def read_cell(column: Column, text: str) -> Cell:
    """A word, a number, or None for a gap."""
    if not (word := _bare(text)):
        return None
    if column.words is not None:
        return word
    value = float(word) if PLAIN_NUMBER.fullmatch(word) else _number(column.without_unit(word))
    return None if value != value else value


def column_for(name: str, texts: Iterable[str]) -> Column:
    """An empty one that can take these cells."""
    read = read_numerals(list(tally := Counter(map(_bare, texts))))
    if holds_numbers(tally, read.comma | read.point):
        return Column(name, np.empty(0), unit=read.unit)
    return replace(Column.of_words(name, list(tally)), values=np.empty(0))


def new_spellings(column: Column, cells: Iterable[Cell]) -> dict[str, str]:
    """From each new word to an old one in the column that differs only in letter case."""
    usual = {word.casefold(): word for word in column.words or ()}
    added = {cell for cell in cells if isinstance(cell, str)}.difference(column.words or ())
    return {word: usual[word.casefold()] for word in added if word.casefold() in usual}


def split_range(text: str) -> list[list[str]]:
    """What a spreadsheet puts on the clipboard. It quotes only cells with tabs or line breaks,
    so a quote that breaks the standard is part of its cell."""
    with suppress(csv.Error):
        return list(csv.reader(io.StringIO(text, None), delimiter="\t", strict=True))
    return [line.removesuffix("\n").split("\t") for line in io.StringIO(text, None)]


def _bare(text: str) -> str:
    return tidy(text).strip()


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
