"""A table as one URL-safe word: the `points` of a link. docs/links.md describes the format."""

import base64
import json
import re
import zlib
from dataclasses import replace
from itertools import islice
from typing import Any, get_args

import numpy as np

from chalkstep.progress import announce_large_work

from .dataset import (
    LARGEST_NUMBER,
    LONGEST_NAME,
    MOST_COLUMNS,
    MOST_ROWS,
    Array,
    BadInput,
    Column,
    Dataset,
    Flag,
)

LARGE_UNPACKED = 500_000
# No released reader let a longer name in.
LONGEST_STORED_NAME = 2**17
MOST_CELLS = 12_000_000
MOST_WORDS = 5_000_000
MOST_STRUCTURE = 1_000_000
STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?')
DAMAGED = "The data (points) is cut off or has been altered."


def pack(data: Dataset) -> str:
    headers, bodies = zip(*map(_pack_column, data.columns), strict=True)
    header = {
        "name": data.name,
        "rows": len(data),
        "columns": headers,
        "ranges": data.ranges,
        "measured": data.measured,
    }
    text = json.dumps(header, separators=(",", ":"), allow_nan=False)
    packed = zlib.compress(b"".join([text.encode(), b"\n", *bodies]))
    return base64.urlsafe_b64encode(packed).decode().rstrip("=")


def unpack(word: str, most_bytes: int) -> Dataset:
    """Returns the packed table, with the last column as its target. It inflates at most
    `most_bytes`."""
    try:
        if not re.fullmatch(r"[\w-]*", word, re.ASCII):
            raise ValueError(word)
        inflater = zlib.decompressobj()
        raw = inflater.decompress(base64.urlsafe_b64decode(word + "=="), LARGE_UNPACKED)
        if len(raw) == LARGE_UNPACKED:
            announce_large_work()
            raw += inflater.decompress(inflater.unconsumed_tail, most_bytes + 1)
        if len(raw) > most_bytes:
            raise BadInput(f"The data (points) unpacks to more than {most_bytes // 10**6} MB.")
        if not inflater.eof or inflater.unused_data:
            raise ValueError(word)
        text, _, body = raw.partition(b"\n")
        del raw
        _check_header(text)
        return _dataset(json.loads(text), body, min(MOST_CELLS, most_bytes))
    except BadInput:
        raise
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        ArithmeticError,
        zlib.error,
    ) as error:
        raise BadInput(DAMAGED) from error
    except RecursionError as error:
        raise BadInput(DAMAGED) from error


def _check_header(text: bytes) -> None:
    """Refuses a header that is mostly punctuation, since parsed JSON can take thirty times the
    memory of its text."""
    structure = len(text)
    for word in islice(STRING.finditer(text), MOST_WORDS):
        # Each word may bring a comma.
        structure -= word.end() - word.start() + 1
    _require(structure <= MOST_STRUCTURE)


def _pack_column(column: Column) -> tuple[dict[str, Any], bytes]:
    """Packs one column. Short decimals become small integers, with 0 for a gap, and other numbers
    stay doubles."""
    header: dict[str, Any] = {"name": column.name}
    if column.words is not None:
        header["words"] = column.words
    if column.flag:
        header["flag"] = column.flag
    if column.spellings:
        header["spellings"] = list(column.spellings.items())
    if column.unit:
        header["unit"] = column.unit
    known = column.distinct
    for decimals in range(10):
        whole = np.round(known * 10**decimals)
        if (abs(whole) < 2**52).all() and (whole / 10**decimals == known).all():
            low = int(whole.min()) - 1 if len(whole) else 0
            codes = np.nan_to_num(np.round(column.values * 10**decimals) - low).astype("<u8")
            width = max(1, (int(codes.max(initial=0)).bit_length() + 7) // 8)
            return header | {"scale": [decimals, low, width]}, _planes(codes, width)
    return header, _planes(column.values.astype("<f8"), 8)


def _planes(values: Array, width: int) -> bytes:
    """Returns all the values' first bytes, then all their second bytes and so on, which compresses
    better."""
    return values.view(np.uint8).reshape(-1, 8)[:, :width].T.tobytes()


def _dataset(header: dict[str, Any], body: bytes, most_cells: int) -> Dataset:
    rows, entries = header["rows"], header["columns"]
    if rows > MOST_ROWS or len(entries) > MOST_COLUMNS or rows * len(entries) > most_cells:
        raise BadInput("The data (points) has more rows or columns than the limit.")
    columns, offset = [], 0
    for entry in entries:
        decimals, low, width = entry.get("scale", (None, 0, 8))
        _require(rows >= 0 and width in range(1, 9) and decimals in (None, *range(10)))
        cells = np.zeros((rows, 8), np.uint8)
        planes = np.frombuffer(body[offset : offset + rows * width], np.uint8)
        cells[:, :width], offset = planes.reshape(width, rows).T, offset + rows * width
        if decimals is None:
            values = cells.view("<f8")[:, 0]
        else:
            codes = cells.view("<u8")[:, 0].astype(float)
            values = np.where(codes == 0, np.nan, (codes + float(low)) / 10**decimals)
        columns.append(_column(entry, values))
    names = [column.name for column in columns]
    ranges = {name: (float(low), float(high)) for name, (low, high) in header["ranges"].items()}
    limit = 4 * LARGEST_NUMBER
    _require(offset == len(body) and len(set(names)) == len(names))
    _require(all(-limit <= low < high <= limit for low, high in ranges.values()))
    features = tuple(column.name for column in columns[:-1] if not column.flag)
    data = Dataset(_name(header["name"]), tuple(columns), names[-1], features, ranges=ranges)
    return replace(data, measured=bool(header["measured"]))


def _column(entry: dict[str, Any], values: Array) -> Column:
    known = values[~np.isnan(values)]
    _require(len(entry.get("words", ())) <= 2 * MOST_ROWS)
    words = tuple(map(_text, entry["words"])) if "words" in entry else None
    _require(entry.get("flag", "") in get_args(Flag) and (abs(known) <= LARGEST_NUMBER).all())
    if words is not None:
        _require(len(set(words)) == len(words) and np.isin(known, range(len(words))).all())
    spellings = {float(value): _name(text) for value, text in entry.get("spellings", ())}
    name, unit = _name(entry["name"]), _name(entry.get("unit", ""))
    return Column(name, values, words, entry.get("flag", ""), spellings, unit)


def _name(value: Any) -> str:
    if len(value) > LONGEST_STORED_NAME:
        raise BadInput(
            f"The data (points) has a name of {len(value):,} characters; the limit is "
            f"{LONGEST_NAME:,}."
        )
    return _text(value)


def _text(value: Any) -> str:
    # Encoding rejects lone surrogates, which JSON allows and no page can show.
    value.encode()
    return str(value)


def _require(condition: object) -> None:
    if not condition:
        raise BadInput(DAMAGED)
