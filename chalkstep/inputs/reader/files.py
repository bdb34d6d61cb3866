"""From a file's bytes to a grid. Libraries are imported where they are used, so that none delays
the first picture of a page."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath

from ..dataset import BadInput
from .encodings import WESTERN, decode, encoding_of
from .formats.text import read_text
from .formats.workbook import read_workbook
from .grid import Grid, tidy

MOST_BYTES = 20 * 2**20
WORKBOOKS = ("xlsx", "xls", "ods")


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise BadInput(f"The file is larger than the limit of {MOST_BYTES // 2**20} MB.")


def read_grid(
    content: bytes,
    name: str,
    sheet: str | None = None,
    encoding: str | None = None,
    code_page: str = WESTERN,
    is_one_column: Callable[[str], bool] = lambda first_line: False,
) -> Grid:
    """Reads a file of any format as a grid of text. With no `encoding` given, `code_page` is the
    Latin one that the text may be in."""
    check_size(len(content))
    suffix = PurePath(name).suffix.lower()
    if suffix[1:] in WORKBOOKS:
        return read_workbook(content, suffix, sheet)
    if sheet is not None:
        raise BadInput("Only a workbook has sheets to choose from.")
    encoding = encoding or encoding_of(content, code_page)
    grid = read_text(tidy(decode(content, encoding)), suffix, is_one_column)
    return replace(grid, encoding=encoding)
