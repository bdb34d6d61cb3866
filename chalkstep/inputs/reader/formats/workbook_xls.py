"""Surveys the sheets of an .xls file: a stream of records, each a type, a length and a body."""

import io
from collections.abc import Iterator
from struct import calcsize, iter_unpack, unpack_from

from ...dataset import BadInput
from .workbook_survey import LOCKED, Merge, Survey, check_sheet_count

BEGIN, END, PASSWORD, SHEET, DIMENSIONS = 0x809, 0x0A, 0x2F, 0x85, 0x200
ROW, COLUMNS, MERGES, RUN_OF_NUMBERS = 0x208, 0x7D, 0xE5, 0xBD
SHARED_TEXTS, CONTINUED, SHARED_TEXT_CELL = 0xFC, 0x3C, 0xFD
FILLED_CELLS = {0x06, 0xD6, SHARED_TEXT_CELL, 0x203, 0x204, 0x205, 0x27E, RUN_OF_NUMBERS}


def survey_xls(content: bytes) -> list[Survey]:
    import olefile

    with olefile.OleFileIO(io.BytesIO(content)) as container:
        # An .xlsx file with a password comes in the same container.
        if container.exists("EncryptedPackage"):
            raise BadInput(LOCKED)
        stream = container.openstream("Workbook" if container.exists("Workbook") else "Book").read()
    starts, texts, is_text = [], [], False
    for kind, body in _records(stream, 0):
        if kind == PASSWORD:
            raise BadInput(LOCKED)
        if is_text := kind == SHARED_TEXTS or (is_text and kind == CONTINUED):
            texts.append(body)
        if kind == SHEET:
            starts.append(unpack_from("<I", body)[0])
    check_sheet_count(len(starts))
    if len(set(starts)) < len(starts):
        raise ValueError("Two sheets cannot begin in one place.")
    lengths = list(_text_lengths(iter(texts)))
    return [_survey(_records(stream, start), lengths) for start in starts]


def _text_lengths(bodies: Iterator[bytes]) -> Iterator[int]:
    """Yields the length of each shared text. A text may run on into the next record, which says
    afresh how wide its letters are."""
    body, place = next(bodies, b""), 8
    while body:
        if place >= len(body):
            body, place = next(bodies, b""), place - len(body)
            continue
        left, flags = unpack_from("<HB", body, place)
        yield left
        extras = "<" + ("H" if flags & 8 else "0H") + ("I" if flags & 4 else "0I")
        sizes = unpack_from(extras, body, place + 3)
        place += 3 + calcsize(extras)
        formatting = sum(sizes) + (3 * sizes[0] if flags & 8 else 0)
        while left > (room := (len(body) - place) >> (flags & 1)):
            body, place, left = next(bodies), 1, left - room
            flags = body[0]
        place += (left << (flags & 1)) + formatting


def _records(stream: bytes, place: int) -> Iterator[tuple[int, bytes]]:
    kind = BEGIN
    while kind != END:
        kind, length = unpack_from("<HH", stream, place)
        place += 4 + length
        yield kind, stream[place - length : place]


def _survey(records: Iterator[tuple[int, bytes]], text_lengths: list[int]) -> Survey:
    sheet, filled_rows = Survey(), set()
    for kind, body in records:
        if kind in FILLED_CELLS:
            row, column = unpack_from("<HH", body)
            last = unpack_from("<H", body[-2:])[0] if kind == RUN_OF_NUMBERS else column
            if kind == SHARED_TEXT_CELL:
                sheet.text += text_lengths[unpack_from("<I", body, 6)[0]]
            filled_rows.add(row)
            sheet.filled_columns.update((column, last))
        elif kind == ROW and body[12] & 0x20:
            (row,) = unpack_from("<H", body)
            sheet.hide_rows(range(row, row + 1))
        elif kind == COLUMNS and body[8] & 1:
            first, last = unpack_from("<HH", body)
            sheet.hide_columns(range(first, last + 1))
        elif kind == MERGES:
            for top, bottom, left, right in iter_unpack("<4H", body[2:]):
                sheet.merge(Merge(range(top, bottom + 1), range(left, right + 1)))
        elif kind == DIMENSIONS and len(body) == 14:
            top, bottom, left, right = unpack_from("<IIHH", body)
            if not (top <= bottom <= 2**16 and left <= right <= 2**8) and bottom and right:
                raise ValueError("No sheet of this format has such a size.")
    sheet.filled_rows, sheet.height = len(filled_rows), max(filled_rows, default=-1) + 1
    sheet.width = max(sheet.filled_columns, default=-1) + 1
    return sheet
