"""Cells that are typed or pasted in the editor, read by the table reader's own rules."""

import csv
import io
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from .dataset import BadInput, Column, Dataset, excerpt
from .reader.choices import Choices
from .reader.column_reader import ColumnReader
from .reader.columns import holds_numbers
from .reader.grid import Declared, tidy
from .reader.meanings import Guess, Numbers, as_numbers, as_words
from .reader.numerals import UNKNOWN_ANSWERS, Numerals, is_missing, is_number, read_numerals
from .reader.raw_table import RawTable
from .reader.table import read_columns

# A word, a number, or None for a gap.
Cell = float | str | None


@dataclass(frozen=True)
class TypedColumn:
    """What each text that was typed in a column means, or else what is wrong with it."""

    values: Mapping[str, Cell] = field(default_factory=dict)
    faults: Mapping[str, str] = field(default_factory=dict)
    guesses: Sequence[Guess] = ()
    has_slips: bool = False


def bare(text: str) -> str:
    return tidy(text).strip()


def read_new_table(
    columns: Mapping[str, list[str]], merges_slips: bool
) -> tuple[Dataset, dict[str, TypedColumn]]:
    """Reads bare texts as pasted ones are read, but keeps every row and every column.
    The last column is the target."""
    *features, target = names = list(columns)
    declared = dict.fromkeys(features, Declared(role="feature")) | {target: Declared(role="target")}
    rows = range(1, len(columns[target]) + 1)
    table = RawTable(names, columns.__getitem__, rows, names, declared=declared)
    reader = ColumnReader(table, Choices(merge_case=merges_slips))
    data = read_columns(reader, "Typed table").data
    return data, {
        name: TypedColumn(
            {}, reader.faults.get(name, {}), reader.guesses[name], name in reader.merged
        )
        for name in names
    }


def read_edits(
    column: Column, texts: Sequence[str], is_target: bool, merges_slips: bool
) -> TypedColumn:
    """Reads bare texts that are to join a column, whose type and unit they must take."""
    tally = Counter(texts)
    if column.words is None:
        numbers = _numbers_like(column, list(tally))
        values = {text: as_cell(value) for text, value in numbers.values.items()}
        return TypedColumn(values, numbers.faults)
    words = as_words(column.name, tally, merges_slips, set(column.words))
    gaps = {"", *UNKNOWN_ANSWERS.difference(column.words)} if is_target else {""}
    known = {text: None if word in gaps else word for text, word in words.values.items()}
    return TypedColumn(known, {}, words.guesses, words.has_slips)


def _numbers_like(column: Column, texts: list[str]) -> Numbers:
    """Reads typed texts as numbers of this column. They may have a decimal comma or the column's
    unit."""
    point, comma = dict[str, float](), dict[str, float]()
    plain = {text: column.without_unit(text) for text in texts}
    # A text with any other unit is no number of this column.
    read = read_numerals(list(set(plain.values())), unit="")
    for text, numeral in plain.items():
        for own, found in ((point, read.point), (comma, read.comma)):
            if numeral in found:
                own[text] = found[numeral]
    return as_numbers(column.name, texts, Numerals(point, comma), None)


def as_cell(value: float) -> Cell:
    return None if math.isnan(value) else float(value)


def now_holds_numbers(old: Column, new: Column) -> bool:
    """Says whether the last cell that kept a column of words from being numbers has been mended."""
    return _are_all_numbers(new) and not _are_all_numbers(old)


def _are_all_numbers(column: Column) -> bool:
    if not all(is_number(text) or is_missing(text) for text in map(column.text, column.distinct)):
        return False
    tally = Counter(column.texts())
    read = read_numerals(list(tally))
    values = read.comma | read.point
    return values.keys() == tally.keys() and holds_numbers(tally, values)


def read_as_numbers(name: str, texts: list[str]) -> Column:
    """Reads a column of words again, as numbers. It refuses to lose a cell that is none."""
    table = RawTable([name], lambda _: texts, range(1, len(texts) + 1), [name])
    reader = ColumnReader(table, Choices(kinds={name: "number"}))
    column = reader.column(name)
    for row, (text, value) in enumerate(zip(texts, column.values, strict=True), 1):
        if math.isnan(value) and not is_missing(text):
            raise BadInput(
                f"Row {row:,}: {excerpt(text)} in {excerpt(name)} is not a number. "
                "Mend it under Cells first."
            )
    return column


def split_range(text: str) -> list[list[str]]:
    """Splits what a spreadsheet puts on the clipboard. A spreadsheet quotes only cells with tabs or
    line breaks, so any other quote is part of its cell."""
    with suppress(csv.Error):
        return list(csv.reader(io.StringIO(text, None), delimiter="\t", strict=True))
    return [line.removesuffix("\n").split("\t") for line in io.StringIO(text, None)]
