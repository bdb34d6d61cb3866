"""A dataset as CSV that reads back the same, and that no spreadsheet will run."""

import csv
import io

from .dataset import Column, Dataset
from .reader.columns import FORMULA_LIKE
from .reader.numerals import is_number


def write_csv(data: Dataset) -> bytes:
    text = io.StringIO()
    # Quoting everything leaves no doubt about the separator, whatever the words hold.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(map(_guarded, data.names))
    writer.writerows(zip(*map(_cells, data.columns), strict=True))
    # Without the byte-order mark, Excel takes UTF-8 for its own code page.
    return text.getvalue().encode("utf-8-sig")


def _cells(column: Column) -> list[str]:
    texts = column.texts()
    return texts if column.words is None else [_guarded(text) for text in texts]


def _guarded(text: str) -> str:
    plain_number = is_number(text) and text[1:].replace(".", "", 1).isdecimal()
    return f"'{text}" if FORMULA_LIKE.match(text) and not plain_number else text
