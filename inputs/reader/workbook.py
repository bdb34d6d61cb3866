"""One sheet of an .xlsx workbook, as text cells. Its size is checked before it is parsed."""

import datetime
import io
import re
import warnings
import zipfile
from typing import Any

from ..dataset import MOST_COLUMNS, MOST_ROWS, BadInput, pick, spell

MOST_UNPACKED = 100 * 2**20
FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)([0-9]+)"[^>/]*>')


def read_sheet(
    content: bytes, wanted: str | None, most_rows: int
) -> tuple[tuple[str, ...], str, list[list[str]]]:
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
        [[_written(cell) for cell in row] for row in frame.to_numpy().tolist()],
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
    for first, second in re.findall(rb'c r="([A-Z])([A-Z]+)[0-9]+"[^>/]*>', xml):
        if len(second) > 1 or 26 * (first[0] - 64) + second[0] - 64 > MOST_COLUMNS + 1:
            raise BadInput(f"The sheet has more columns than the limit of {MOST_COLUMNS}.")


def _written(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        # pandas gives NaN for a cell that shows an error, such as #DIV/0!.
        return spell(cell) if cell == cell else ""
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell)
