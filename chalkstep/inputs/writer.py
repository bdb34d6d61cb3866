"""A dataset as CSV that reads back the same, and that no spreadsheet will run."""

import csv
import io
from collections.abc import Iterable
from contextlib import suppress

from .dataset import BadInput, Column, Dataset
from .reader import Choices, read_table
from .reader.columns import FORMULA_LIKE
from .reader.numerals import is_number


def write_csv(data: Dataset) -> bytes:
    """Writes the table as CSV. Where the reader would guess otherwise, the header declares each
    column, as Orange's does."""
    plain = _with_header(data, map(_guarded, data.names))
    with suppress(BadInput):
        if _meaning(read_table(plain, "", Choices(encoding="utf-8")).checked()) == _meaning(data):
            return plain
    return _with_header(data, (_declared(data, column) for column in data.columns))


def _with_header(data: Dataset, header: Iterable[str]) -> bytes:
    text = io.StringIO()
    # Quoting everything leaves no doubt about the separator, whatever the words hold.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(header)
    writer.writerows(zip(*map(_cells, data.columns), strict=True))
    # Without the byte-order mark, Excel takes UTF-8 for its own code page.
    return text.getvalue().encode("utf-8-sig")


def _meaning(data: Dataset) -> object:
    columns = [(c.name, c.words is None, len(c.distinct)) for c in data.columns]
    return len(data), data.target, data.features, columns


def _declared(data: Dataset, column: Column) -> str:
    role = "c" if column.name == data.target else "" if column.name in data.features else "m"
    return f"{role}{'C' if column.words is None else 'D'}#{_guarded(column.name)}"


def _cells(column: Column) -> list[str]:
    texts = column.texts()
    return texts if column.words is None else [_guarded(text) for text in texts]


def _guarded(text: str) -> str:
    plain_number = is_number(text) and text[1:].replace(".", "", 1).isdecimal()
    return f"'{text}" if FORMULA_LIKE.match(text) and not plain_number else text
