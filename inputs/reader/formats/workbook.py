"""One sheet of an .xlsx workbook, as text cells. Its size is checked before it is parsed."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from ...dataset import MOST_COLUMNS, MOST_ROWS, BadInput, pick, spell
from ..grid import SPARE_ROWS, Grid, Row, bounded, tidy

MOST_UNPACKED = 100 * 2**20
MOST_CELLS = 12_000_000
WIDE_CELL = re.compile(rb'c r="([A-Z]{2,})[0-9]+"[^>/]*>')
FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)([0-9]+)"[^>/]*>')


def read_workbook(content: bytes, suffix: str, wanted: str | None) -> Grid:
    sheets, sheet, cells = read_sheet(content, wanted, MOST_ROWS + SPARE_ROWS)
    rows = (Row(line, [tidy(cell) for cell in row]) for line, row in enumerate(cells, 1))
    return Grid(bounded(rows), sheets=sheets, sheet=sheet)


def read_sheet(
    content: bytes, wanted: str | None, most_rows: int
) -> tuple[tuple[str, ...], str, Iterator[list[str]]]:
    """All the sheets' names, the one read (by default the first with a table), and its cells."""
    # Loading pandas takes longer than most runs, and only workbooks need it.
    import pandas as pd

    try:
        with (
            zipfile.ZipFile(io.BytesIO(content)) as archive,
            warnings.catch_warnings(action="ignore"),
        ):
            if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED:
                raise BadInput(
                    f"The workbook unpacks to more than the limit of {MOST_UNPACKED // 2**20} MB."
                )
            with pd.ExcelFile(io.BytesIO(content), engine="openpyxl") as workbook:
                book: Any = workbook.book
                paths = {sheet.title: sheet._worksheet_path for sheet in book.worksheets}
                tables = (name for name, path in paths.items() if _is_table(archive.read(path)))
                name = (
                    pick(list(paths), wanted, "sheet")
                    if wanted
                    else next(tables, next(iter(paths)))
                )
                _check_size(archive.read(paths[name]), most_rows)
                frame = workbook.parse(name, header=None, dtype=object, na_filter=False)
    except BadInput:
        raise
    except Exception as error:
        # A damaged workbook can fail anywhere in zipfile, the XML parser or openpyxl.
        raise BadInput(
            "The file is not a readable .xlsx workbook. Save it again, with no password."
        ) from error
    return (
        tuple(paths),
        name,
        ([_written(cell) for cell in row.tolist()] for row in frame.to_numpy()),
    )


def _is_table(xml: bytes) -> bool:
    cells = FILLED_CELL.findall(xml[:1_000_000])
    return len({column for column, _ in cells}) > 1 and len({row for _, row in cells}) > 2


def _check_size(xml: bytes, most_rows: int) -> None:
    """Parsing a full sheet takes many seconds; counting its rows' tags takes a blink."""
    rows = [row for row in xml.split(b"row>") if b"v>" in row or b"is>" in row]
    last = FILLED_CELL.search(rows[-1]) if rows else None
    if len(rows) > most_rows or (last and int(last[2]) > 2 * most_rows):
        raise BadInput(f"The sheet has more rows than the limit of {MOST_ROWS:,}.")
    names = {cell[1] for cell in WIDE_CELL.finditer(xml)}
    # Columns are numbers in base 26, with A for 1.
    widths = (sum((c - 64) * 26**place for place, c in enumerate(name[:-5:-1])) for name in names)
    if (width := max(widths, default=0)) > MOST_COLUMNS + 1:
        raise BadInput(f"The sheet has more columns than the limit of {MOST_COLUMNS}.")
    if len(rows) * width > MOST_CELLS:
        raise BadInput(
            f"The sheet has more cells, filled or empty, than the limit of {MOST_CELLS:,}. "
            "Save it as CSV."
        )


def _written(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        # pandas gives NaN for a cell that shows an error, such as #DIV/0!.
        return spell(cell) if cell == cell else ""
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell)
