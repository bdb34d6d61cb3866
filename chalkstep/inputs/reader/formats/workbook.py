"""One sheet of an .xlsx, .xls or .ods workbook, as its author sees it."""

import datetime
import io
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from zipfile import ZipFile

from chalkstep.progress import Interruption

from ...dataset import BadInput, excerpt, pick, spell
from ..grid import Grid, Row, tidy
from .workbook_ods import survey_ods
from .workbook_survey import LOCKED, Merge, Survey, check_size, check_unpacked, letters
from .workbook_xls import survey_xls
from .workbook_xlsx import survey_xlsx

ZIP, COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MOST_NAMED = 8


def read_workbook(content: bytes, suffix: str, wanted: str | None) -> Grid:
    unreadable = f"The file is not a readable {suffix} workbook"
    if not content.startswith((ZIP, COMPOUND_FILE)):
        raise BadInput(
            f"{unreadable}. If it is plain text, rename it to end in .csv. If it is a web page "
            "or very old, open it in a spreadsheet program. Save it as .xlsx or CSV there."
        )
    try:
        grid, survey = _read_sheet(content, wanted)
    except (BadInput, Interruption, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        # Damage can show anywhere, even as a panic in Rust, which is not an Exception.
        raise BadInput(
            f"{unreadable}: it may be damaged. Open it in a spreadsheet program and save it "
            "again, as .xlsx or CSV."
        ) from error
    return _as_shown(grid, survey)


def _read_sheet(content: bytes, wanted: str | None) -> tuple[Grid, Survey]:
    """Returns every row from the first, blank or not, with every cell from column A."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    surveys = _surveys(content)
    with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
        offered = {
            sheet.name: survey
            for sheet, survey in zip(book.sheets_metadata, surveys, strict=True)
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        }
        if not offered:
            raise BadInput("The workbook has no visible sheet of cells. Unhide one and save it.")
        name = (
            pick(list(offered), wanted, "sheet")
            if wanted
            else max(offered, key=lambda name: (offered[name].is_table, offered[name].height > 0))
        )
        check_size([offered[name]])
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    rows = []
    if sheet.start:
        # Through the cache, equal cells share one string.
        written, margin = lru_cache(2**14, typed=True)(_written), [""] * sheet.start[1]
        for line, cells in enumerate(sheet.iter_rows(), 1):
            rows.append(Row(line, margin + list(map(written, cells))))
    return Grid(rows, sheets=tuple(offered), sheet=name), offered[name]


def _surveys(content: bytes) -> list[Survey]:
    """Surveys each sheet's size. Calamine tells a format by its content, and can read a single
    sheet only from .xlsx."""
    if content.startswith(COMPOUND_FILE):
        surveys = survey_xls(content)
    else:
        with ZipFile(io.BytesIO(content)) as archive:
            check_unpacked(sum(member.file_size for member in archive.infolist()))
            if "content.xml" not in archive.namelist():
                return survey_xlsx(archive)
            if b"encryption-data" in archive.read("META-INF/manifest.xml"):
                raise BadInput(LOCKED)
            surveys = survey_ods(archive)
    # These formats' cells are held twice, and each has its own copy of a repeated text.
    check_size(surveys, copies=4)
    return surveys


def _written(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return spell(cell)
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return tidy(str(cell)).strip()


def _as_shown(grid: Grid, survey: Survey) -> Grid:
    hidden = {column for span in survey.hidden_columns for column in span[: survey.width]}
    for column, row in survey.uncalculated.items():
        if column not in hidden:
            raise BadInput(
                f"Cell {letters(column)}{row + 1} has a formula whose result was never saved. "
                "Open the workbook in a spreadsheet program and save it again."
            )
    cells = [row.cells for row in grid.rows]
    for merge in [merge for merge in survey.merges if _is_shared(merge, cells)]:
        _spread(merge, cells)
    notes = []
    if names := list(_column_names(sorted(hidden), cells)):
        notes.append(f"Hidden columns are left out: {_listed(names)}.")
        for texts in cells:
            texts[:] = [text for column, text in enumerate(texts) if column not in hidden]
    lines = [
        str(row.line)
        for span in survey.hidden_rows
        for row in grid.rows[span.start : span.stop]
        if any(row.cells)
    ]
    if lines:
        notes.append(f"Rows that the sheet hides or filters out are kept: {_listed(lines)}.")
    return replace(grid, rows=[row for row in grid.rows if any(row.cells)], notes=notes)


def _is_shared(merge: Merge, cells: list[list[str]]) -> bool:
    """Says whether a merged cell's text belongs to all its cells. A title or footnote does not: it
    is alone on its line, and starts at the margin."""
    top, left = merge.rows.start, merge.columns.start
    if top >= len(cells) or not any(cells[top][left : left + 1]):
        return False
    is_alone = sum(map(bool, cells[top])) == 1
    is_indented = any(any(row[:left]) for row in cells[merge.rows.stop : merge.rows.stop + 2])
    return len(merge.columns) == 1 or not is_alone or is_indented


def _spread(merge: Merge, cells: list[list[str]]) -> None:
    left, right = merge.columns.start, merge.columns.stop
    text = cells[merge.rows.start][left]
    for row in cells[merge.rows.start : merge.rows.stop]:
        row[left:right] = [text] * len(row[left:right])


def _column_names(columns: list[int], cells: list[list[str]]) -> Iterator[str]:
    """Yields the letters and the first text of each column that is not empty."""
    for column in columns:
        if top := next((row[column] for row in cells if any(row[column : column + 1])), ""):
            yield f"{letters(column)} ({excerpt(top)})"


def _listed(names: list[str]) -> str:
    more = len(names) - MOST_NAMED
    return ", ".join(names[:MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
