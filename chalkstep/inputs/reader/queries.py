"""Rows to predict, read by the conventions of the table that was trained on.

Each row gets an answer in its place, so no row is ever guessed away as a title or a total.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ..dataset import BadInput, Column, Dataset, excerpt
from .columns import unguarded
from .files import read_grid
from .flags import NAMES_A_TEXT
from .grid import Row
from .meanings import as_numbers
from .numerals import Decimal, is_number, read_numerals
from .table import Reading

LONGEST_PREAMBLE = 5


def read_queries(
    content: bytes, name: str, training: Reading, used: Sequence[str]
) -> tuple[Dataset, list[str]]:
    """Returns the columns `used`, in the order that the user gave them, and notes of what was
    assumed."""
    data = training.data
    is_one_column = partial(_is_one_column, training=training, used=used)
    rows = read_grid(content, name, None, None, training.code_page, is_one_column).rows
    places, rows, notes = _find_columns(rows, data, used)
    if not rows:
        raise BadInput("The file has no rows.")
    for line, cells in rows:
        if len(cells) <= max(places):
            raise BadInput(f"Line {line} has too few cells.")
    lines = [row.line for row in rows]
    ends = (line + "".join(cells).count("\n") for line, cells in rows)
    if blanks := [end + 1 for end, then in zip(ends, lines[1:], strict=False) if then > end + 1]:
        notes.append(f"Blank rows, as on line {blanks[0]}, get no prediction.")
    columns = tuple(
        _column(training, column, lines, [row.cells[place] for row in rows])
        for column, place in zip(used, places, strict=True)
    )
    return replace(data, columns=columns), notes


def _is_one_column(first_line: str, training: Reading, used: Sequence[str]) -> bool:
    """Says whether commas and spaces belong to the cells: in messages, or as decimal marks."""
    data, column = training.data, training.data[used[0]]
    if len(used) > 1 or "\t" in first_line:
        return False
    cells = {cell.strip(' "').casefold() for cell in re.split("[,;|]", first_line)}
    labels = data[data.target].words or () if data.target else ()
    if len(cells) > 1 and cells & {word.casefold() for word in (*data.names, *labels)}:
        return False
    if column.words is None:
        return training.decimal == "comma" and ";" not in first_line
    return any(" " in word for word in column.words)


def _find_columns(
    rows: list[Row], data: Dataset, used: Sequence[str]
) -> tuple[list[int], list[Row], list[str]]:
    if not rows:
        raise BadInput("The file is empty.")
    for above, (_, cells) in enumerate(rows[:LONGEST_PREAMBLE]):
        places = [_place_of(name, cells) for name in used]
        if min(places) >= 0:
            titles = [
                f"Line {row.line} is above the header, and is left out." for row in rows[:above]
            ]
            return places, rows[above + 1 :], titles
    top = rows[0].cells
    words = {word.casefold() for name in used for word in data[name].words or ()}
    has_values = any(is_number(cell) or cell.casefold() in words for cell in top)
    has_numbers = any(data[name].words is None for name in used)
    named = any(_place_of(name, top) >= 0 for name in data.names)
    is_header = not has_values and (has_numbers or named or any(map(NAMES_A_TEXT.fullmatch, top)))
    if (
        is_header
        and not (len(top) == 1 and not has_numbers)
        and not re.fullmatch(r"column \d+", used[0])
    ):
        missing = next(name for name in used if _place_of(name, top) < 0)
        raise BadInput(f"There is no column {excerpt(missing)}.")
    layout = _layout(len(top), data, used)
    taken = (
        f"{'Its header names other columns' if is_header else 'It has no header'}, "
        f"so its columns are taken as {', '.join(layout)}."
    )
    return [layout.index(name) for name in used], rows[is_header:], [taken]


def _place_of(name: str, cells: Sequence[str]) -> int:
    headers = [unguarded(" ".join(cell.split())) for cell in cells]
    if name in headers:
        return headers.index(name)
    return next((p for p, header in enumerate(headers) if header.casefold() == name.casefold()), -1)


def _layout(width: int, data: Dataset, used: Sequence[str]) -> list[str]:
    """Returns the only sensible order of columns that has this width."""
    without_target = [name for name in data.names if name != data.target]
    with_target = [name for name in data.names if name in used or name == data.target]
    fitting = [
        list(names)
        for names in (used, data.names, without_target, with_target)
        if len(names) == width
    ]
    if not fitting:
        raise BadInput(f"With no header, the file needs {len(used)} columns; it has {width}.")
    for other in fitting:
        if any(other.index(name) != fitting[0].index(name) for name in used):
            raise BadInput(
                f"The columns could be {', '.join(fitting[0])} or {', '.join(other)}. Add a header."
            )
    return fitting[0]


def _column(training: Reading, name: str, lines: list[int], cells: list[str]) -> Column:
    cells = ["" if cell in training.gaps else cell for cell in cells]
    return column_like(training.data[name], cells, lines, training.decimal)


def column_like(
    trained: Column, cells: list[str], lines: Sequence[int], decimal: Decimal, called: str = "Line"
) -> Column:
    """Reads cells to predict from as the column that was trained on was read."""
    name = trained.name
    if trained.words is not None:
        return Column.of_words(name, [unguarded(cell) for cell in cells])
    read = read_numerals(texts := list(dict.fromkeys(cells)))
    mark = None if read.has_both_marks else read.evident or decimal
    numbers = as_numbers(name, texts, read, mark)
    if first := numbers.first_fault(cells):
        place, fault = first
        raise BadInput(f"{called} {lines[place]}: {fault}")
    if read.unit not in ("", trained.unit):
        unit = f"in {excerpt(trained.unit)}" if trained.unit else "without a unit"
        raise BadInput(f"{excerpt(name)} is in {excerpt(read.unit)} here, but was trained {unit}.")
    return numbers.column(name, cells)
