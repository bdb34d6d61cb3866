"""From a file's bytes to rows of text cells. The libraries do the work; this sets the limits.

Each is imported where it is used, so that none delays the first picture of a page.
"""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple

from ..dataset import MOST_COLUMNS, MOST_ROWS, BadInput, spell
from .workbook import read_sheet

MOST_BYTES = 20 * 2**20
SUFFIXES = ("csv", "tsv", "txt", "data", "xlsx", "arff")
SEPARATORS = (",", ";", "\t", "|", " ")
DIALECT_SAMPLE = 30_000
# Titles, headers and totals do not count towards the limit on rows.
SPARE_ROWS = 25
ONE_COLUMN = re.compile(r"[^,;|\t\n]+(\n-?[0-9]+(,[0-9]+)?)+")
# Put after the last line: an open quote would swallow it, along with the rows before it.
END = "\x03"
INVISIBLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff]")


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Grid:
    """Rows that are not blank. `is_number` holds the columns' types, if the file declares them."""

    rows: list[Row]
    separator: str = ""
    sheets: tuple[str, ...] = ()
    sheet: str = ""
    is_number: tuple[bool, ...] = ()


def read_grid(
    content: bytes,
    name: str,
    sheet: str | None = None,
    is_one_column: Callable[[str], bool] = lambda first_line: False,
) -> Grid:
    if len(content) > MOST_BYTES:
        raise BadInput(f"The file is larger than the limit of {MOST_BYTES // 2**20} MB.")
    suffix = PurePath(name).suffix.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise BadInput(f"A {suffix} workbook cannot be read. Save it as .xlsx or CSV.")
    if suffix == ".xlsx":
        sheets, sheet, cells = read_sheet(content, sheet, MOST_ROWS + SPARE_ROWS)
        rows = (Row(line, [_tidy(cell) for cell in row]) for line, row in enumerate(cells, 1))
        return Grid(_bounded(rows), sheets=sheets, sheet=sheet)
    if sheet is not None:
        raise BadInput("Only an .xlsx workbook has sheets to choose from.")
    text = _tidy(decode(content))
    return _read_arff(text) if suffix == ".arff" else _read_delimited(text, is_one_column)


def decode(content: bytes) -> str:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    encoding = chardet.detect(content, encoding_era=era, max_bytes=MOST_BYTES)["encoding"]
    if encoding is None:
        raise BadInput("The file is not text. Bring CSV, TSV, ARFF or an .xlsx workbook.")
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding).read()
    except UnicodeError as error:
        raise BadInput(
            f"Not all of the file is valid {encoding}. Save it again as UTF-8."
        ) from error


def _tidy(text: str) -> str:
    return INVISIBLE.sub("", unicodedata.normalize("NFC", text))


def _read_delimited(text: str, is_one_column: Callable[[str], bool]) -> Grid:
    import clevercsv

    if not text.strip():
        return Grid([])
    sample = text[:DIALECT_SAMPLE]
    if len(text) > DIALECT_SAMPLE:
        sample = sample.rpartition("\n")[0] or sample
    dialect: clevercsv.dialect.SimpleDialect | None = clevercsv.dialect.SimpleDialect("", '"', "")
    # One name over "1,5" and "2,5" is one column with decimal commas.
    if not (
        ONE_COLUMN.fullmatch(sample.strip()) or is_one_column(sample.strip().partition("\n")[0])
    ):
        dialect = clevercsv.Detector().detect(sample, SEPARATORS)
    if dialect is None:
        raise BadInput("It is unclear what separates the cells. Save the file again as CSV.")
    reader = csv.reader(
        io.StringIO(f"{text}\n{END}"),
        # No cell holds a NUL by now, so a file of one column is never split.
        delimiter=dialect.delimiter or "\0",
        # The sample may end before the first quoted cell.
        quotechar=dialect.quotechar or (None if '"' in sample else '"'),
        escapechar=dialect.escapechar or None,
        skipinitialspace=True,
    )

    def rows() -> Iterator[Row]:
        line = 1
        with suppress(csv.Error):
            for cells in reader:
                if cells == [END]:
                    return
                yield Row(line, cells)
                line = line if cells and END in cells[-1] else reader.line_num + 1
        raise BadInput(f"Line {line} has a cell that never ends. Is a quote left open?")

    return Grid(_bounded(rows()), dialect.delimiter or "")


def _read_arff(text: str) -> Grid:
    import arff

    def written(cell: object) -> str:
        return "" if cell is None else spell(cell) if isinstance(cell, float) else str(cell)

    try:
        table = arff.loads(text, return_type=arff.DENSE_GEN)
        names, kinds = zip(*table["attributes"], strict=True)
        cells = ([written(cell) for cell in row] for row in table["data"])
        rows = _bounded(Row(line, row) for line, row in enumerate(cells, 2))
    except BadInput:
        raise
    except (arff.ArffException, ValueError, OverflowError) as error:
        raise BadInput(f"This is not valid ARFF. {' '.join(str(error).split())[:200]}") from error
    is_number = tuple(kind in ("NUMERIC", "REAL", "INTEGER") for kind in kinds)
    return Grid([Row(1, list(names)), *rows], is_number=is_number)


def _bounded(rows: Iterable[Row]) -> list[Row]:
    # Through the cache, equal cells share one string: a file may hold ten million.
    kept, stripped = [], lru_cache(2**14)(str.strip)
    for line, raw in rows:
        if not any(cells := list(map(stripped, raw))):
            continue
        if any(cells[MOST_COLUMNS + 1 :]):
            raise BadInput(f"Line {line} has more columns than the limit of {MOST_COLUMNS}.")
        kept.append(Row(line, cells[: MOST_COLUMNS + 1]))
        if len(kept) > MOST_ROWS + SPARE_ROWS:
            raise BadInput(f"The table has more rows than the limit of {MOST_ROWS:,}.")
    return kept
