"""From a file's bytes to a grid. Libraries are imported where they are used, so that none delays
the first picture of a page."""

import io
from collections.abc import Callable
from pathlib import PurePath

from ..dataset import BadInput
from .formats.text import read_text
from .formats.workbook import read_workbook
from .grid import Grid, tidy

MOST_BYTES = 20 * 2**20
WORKBOOKS = ("xlsx", "xls", "ods")
SUFFIXES = ("csv", "tsv", "tab", "txt", "data", "arff", *WORKBOOKS)


def read_grid(
    content: bytes,
    name: str,
    sheet: str | None = None,
    is_one_column: Callable[[str], bool] = lambda first_line: False,
) -> Grid:
    if len(content) > MOST_BYTES:
        raise BadInput(f"The file is larger than the limit of {MOST_BYTES // 2**20} MB.")
    suffix = PurePath(name).suffix.lower()
    if suffix[1:] in WORKBOOKS:
        return read_workbook(content, suffix, sheet)
    if sheet is not None:
        raise BadInput("Only a workbook has sheets to choose from.")
    return read_text(tidy(decode(content)), suffix, is_one_column)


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
