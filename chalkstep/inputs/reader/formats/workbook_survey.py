"""What must be known of a sheet before calamine reads it, and what calamine does not tell.

Calamine makes room for every cell up to the last filled one, and running out of memory there
ends the process."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ...dataset import MOST_COLUMNS, MOST_ROWS, BadInput
from ..grid import SPARE_ROWS

MOST_UNPACKED = 100 * 2**20
MOST_CELLS = 12_000_000
LOCKED = "The workbook has a password. Save a copy without one."


class Merge(NamedTuple):
    rows: range
    columns: range


@dataclass
class Survey:
    """Rows and columns count from 0. `text` is the length of all the cells' text together, and
    `uncalculated` gives, for a column, the first row with a formula but no result."""

    height: int = 0
    width: int = 0
    filled_rows: int = 0
    filled_columns: set[int] = field(default_factory=set)
    text: int = 0
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)
    uncalculated: dict[int, int] = field(default_factory=dict)

    @property
    def is_table(self) -> bool:
        return self.filled_rows > 2 and len(self.filled_columns) > 1


def check_size(sheets: list[Survey], copies: int = 1) -> None:
    """Refuses sheets that are too large to be held at once, `copies` times over."""
    cells = sum(sheet.height * sheet.width for sheet in sheets)
    merged = sum(
        len(rows[: sheet.height]) * len(columns[: sheet.width])
        for sheet in sheets
        for rows, columns in sheet.merges
    )
    if len(sheets) == 1:
        _check_shape(sheets[0])
    if max(cells, merged) > (most := MOST_CELLS // copies):
        raise BadInput(
            f"The workbook has more cells, filled or empty, than the limit of {most:,}. "
            "Save the sheet as CSV."
        )
    check_unpacked(sum(sheet.text for sheet in sheets))


def _check_shape(sheet: Survey) -> None:
    most = MOST_ROWS + SPARE_ROWS
    reach = f"Its cells reach row {sheet.height:,} and column {letters(sheet.width - 1)}."
    if sheet.filled_rows > most or sheet.height > 2 * most:
        raise BadInput(f"The sheet has more rows than the limit of {MOST_ROWS:,}. {reach}")
    if sheet.width > MOST_COLUMNS + 1:
        raise BadInput(f"The sheet has more columns than the limit of {MOST_COLUMNS}. {reach}")


def check_unpacked(size: int) -> None:
    if size > MOST_UNPACKED:
        raise BadInput(
            f"The workbook unpacks to more than the limit of {MOST_UNPACKED // 2**20} MB. "
            "Save the sheet as CSV."
        )


def letters(column: int) -> str:
    return letters(column // 26 - 1) + chr(ord("A") + column % 26) if column >= 0 else ""
