"""Cells between commas, semicolons, tabs or pipes. Standard CSV is read as the csv module reads
it; other ways of quoting are tried only on a file that is not standard."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from ...dataset import BadInput
from ..grid import Grid, Row, bounded
from ..numerals import is_number
from .quotes import split_at_quoted_words, without_bare_na

# A tie goes to the first: commas are the likeliest to belong to a cell.
SEPARATORS = "\t;|,"
SAMPLE_ROWS = 500
SAMPLE_LENGTH = 500_000
BADLY_SPLIT = re.compile(r'\t|[,;|](?! )|^"|"$')
QUOTES_AS_TEXT = {"quoting": csv.QUOTE_NONE}


class BadQuoting(BadInput):
    """The quotes do not work in the way that was tried."""


def read_delimited(text: str, separator: str) -> Grid:
    """Reads CSV and its relatives. With no separator, the table has one column."""
    if separator:
        text = without_bare_na(text)
    refusals = []
    for source, options in _quotings(text, separator):
        try:
            rows = bounded(_records(source, separator, options))
        except BadQuoting as refusal:
            refusals.append(refusal)
            continue
        if options is not QUOTES_AS_TEXT:
            return Grid(rows, separator)
        if _evenness([row.cells for row in rows]) == 1 or not separator:
            note = "Some quotes do not enclose a cell, so all quotes are kept as text."
            return Grid(rows, separator, notes=[note])
    raise refusals[0]


def likeliest_separator(text: str) -> str:
    """Returns the separator that gives the most even rows, or "" for a single column."""
    samples = {mark: sample(text, mark) for mark in SEPARATORS if mark in text}
    used = [mark for mark, rows in samples.items() if _mostly_split(rows)]
    even = [mark for mark in used if _evenness(samples[mark]) == 1]
    if len(rivals := even or used) < 2:
        return "".join(rivals)
    return max(rivals, key=lambda mark: _merit(text, mark, samples[mark]))


def sample(text: str, separator: str) -> list[list[str]]:
    """Returns the first rows, under the first way of quoting that works."""
    head, rows = text[:SAMPLE_LENGTH], list[list[str]]()
    for source, options in _quotings(head, separator, last_resort=True):
        rows = []
        try:
            for row in islice(_records(source, separator, options), SAMPLE_ROWS):
                rows += [row.cells] if "".join(row.cells).strip() else []
            break
        except BadInput:
            # Cutting the text short may have cut a quoted cell.
            if sum(len(cell) + 3 for cells in rows for cell in cells) > SAMPLE_LENGTH / 2:
                break
    return rows[:-1] if len(text) > len(head) and len(rows) > 1 else rows


def _mostly_split(rows: list[list[str]]) -> bool:
    split = [len(cells) > 1 for cells in rows]
    return 2 * sum(split) + any(split[:1]) > len(split)


def _evenness(rows: list[list[str]]) -> float:
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return max(widths.values(), default=0) / max(len(rows), 1)


def _merit(text: str, separator: str, rows: list[list[str]]) -> tuple[bool, float]:
    """Scores a separator. A wrong one leaves quotes, and the right separator, in the middle of
    cells."""
    mark = re.escape(separator)
    cell = rf'(?: *+"(?:[^"]++|"")*+"|[^"{mark}\n]*+)'
    standard = re.fullmatch(rf"(?:{cell}[{mark}\n])*+{cell}", text)
    cells = [cell for cells in rows[:50] for cell in cells]
    odd = sum(bool(BADLY_SPLIT.search(cell)) and not is_number(cell) for cell in cells)
    return bool(standard), _evenness(rows) * (1 - odd / len(cells) / 2)


def _quotings(
    text: str, separator: str, last_resort: bool = False
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yields the text and the csv module's options, for each way that the file may be quoted."""
    if _is_single_quoted(text, separator):
        yield text, {"quotechar": "'", "escapechar": "\\" if "\\'" in text else None}
    yield text, {}
    if '\\"' in text:
        yield re.sub(r'\\(?!")', r"\\\\", text), {"escapechar": "\\"}
    yield re.sub(rf'" +(?=[{re.escape(separator)}\n]|\Z)', '"', text), {}
    # Between tabs, quotes are often no more than text. Elsewhere a lone one is a slip.
    paired = (line.count('"') % 2 == 0 for line in io.StringIO(text))
    if last_resort or separator == "\t" or all(paired):
        yield text, QUOTES_AS_TEXT


def _is_single_quoted(text: str, separator: str) -> bool:
    """Says whether every word is in single quotes, or the rows are even only if single quotes hold
    cells together."""
    head = text[:SAMPLE_LENGTH]
    starts = rf"(?:^|[{re.escape(separator)}\n]) *"
    if "'" not in head or not re.search(f"{starts}'", head) or re.search(f'{starts}"', head):
        return False
    head = "\n".join(head.split("\n")[:SAMPLE_ROWS])
    with suppress(BadInput):
        plain, quoted = (
            [cells for _, cells in _records(head, separator, options) if cells]
            for options in ({}, {"quotechar": "'"})
        )
        if _evenness(plain) < _evenness(quoted) == 1:
            return True
    return bool(split_at_quoted_words(head, "'"))


def _records(text: str, separator: str, options: dict[str, Any]) -> Iterator[Row]:
    # No cell holds a NUL by now, so a file of one column is never split.
    delimiter = separator or "\0"
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True, **options
    )
    line = 1
    try:
        for cells in reader:
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        mark = re.escape(delimiter)
        cell = rf'(?: *+"(?:[^"]++|"")*+"|(?! *")[^{mark}\n]*+)'
        closed = re.match(rf"(?:{cell}{mark})*+{cell}(?:\n|\Z)", text.split("\n", line - 1)[-1])
        if closed and len(closed[0]) > (limit := csv.field_size_limit()):
            raise BadInput(
                f"Line {line} has a cell longer than the limit of {limit:,} characters."
            ) from error
        raise BadQuoting(
            f"Line {line} has a quoted cell that does not end at a quote. Is a quote left open?"
        ) from error
