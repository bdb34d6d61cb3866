"""Which columns are not for learning from: identifiers, dates, free text and the mostly empty."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

import numpy as np

from ..dataset import Column, Flag
from ..targets import TARGET_NAMES

HAND_SIZED = 30
NAMES_AN_ID = re.compile(r"(?i:(.*[\W_])?(id|uuid)|id[\W_].*)|.*[a-z](Id|ID)")
NAMES_A_COUNTER = re.compile(
    r"|index|idx|#|(.*[\W_]|s|sl|sr)?(no|nr)\.?|row([\W_]?(names?|number|num|no))?"
    r"|(instance|serial)[\W_]?number|unnamed: 0|编号|序号|№",
    re.I,
)
NAMES_A_NAME = re.compile(r"(.*[\W_])?(sur|first|last|full|user)?name", re.I)
NAMES_A_TEXT = re.compile(r"(text|message|document|sms|body|content|review|comment)s?", re.I)
# Exercises often let these run 1, 2, 3, …
NAMES_A_QUANTITY = re.compile(
    r"[xyzt]|[a-z]_?[0-9₀-₉]|(feature|attribute|input).*"
    r"|(.*[\W_])?(age|area|distance|dose|experience|height|hours?|length|price|rooms|size|speed"
    r"|time|weight|years)([\W_].*)?",
    re.I,
)
NAMES_A_DATE = re.compile(r"(.*[\W_])?(date|datum|day|timestamp)", re.I)
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d){1,2}|(19|20)\d\d-(0\d|1[0-2])"
    rf"|\d\d?\.?[ -]{MONTH}[ -]\d{{2,4}}|{MONTH} (\d\d?,? )?\d{{4}})([ T]\d\d?:\d\d.{{0,20}})?",
    re.I,
)
# Spreadsheets count days from 1900, so no likely date is a smaller number than this.
EARLIEST_SERIAL_DATE = 20_000
# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words.
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
CODE_OR_PHRASE = re.compile(r"[^\W\d]+[-_]?\d+|.+ .+")
LETTERS_TO_A_WORD = 3
FEWEST_NAMES, FEWEST_CODES, FEWEST_COUNTED = 5, 3, 4
SMALLEST_LONG_NUMBER = 100_000


def flags_of(columns: Sequence[Column], headers: Sequence[str | None]) -> list[Flag]:
    """Returns a flag for each column, which says why it is set aside. A header is None where the
    table has none."""
    # Only the first column's blank header is a sign of row names.
    headers = [headers[0], *(header or None for header in headers[1:])]
    flags = [_flag(column, header) for column, header in zip(columns, headers, strict=True)]
    if flags[-1] == "identifier" and columns[-1].repeats_whole_numbers:
        # A last column such as class_id numbers the classes, and not the rows.
        flags[-1] = ""
    others = [column for column, flag in zip(columns[1:], flags[1:], strict=True) if not flag]
    first, features = columns[0], others[:-1]
    if not flags[0] and (
        _numbers_the_rows(first, headers[0], features) or _letters_the_rows(first, features)
    ):
        flags[0] = "identifier"
    return flags


def may_be_identifier(column: Column) -> bool:
    """Says whether the column has long whole numbers that nearly all differ. Amounts of money are
    usually rounder."""
    known = column.distinct
    if column.words is not None or column.unit or len(known) < FEWEST_NAMES or (known % 1).any():
        return False
    is_long = known[0] >= 0 and np.median(known) >= SMALLEST_LONG_NUMBER
    return bool(is_long and np.mean(known % 10 == 0) < 0.5 and _nearly_all_differ(column))


def _flag(column: Column, header: str | None) -> Flag:
    if not (filled := _filled(column)):
        return "empty"
    # A table may be only partly labelled.
    if 2 * filled < len(column.values) and (header or "").casefold() not in TARGET_NAMES:
        return "mostly empty"
    if header and NAMES_AN_ID.fullmatch(header):
        return "identifier"
    return _number_flag(column, header) if column.words is None else _word_flag(column, header)


def _number_flag(column: Column, header: str | None) -> Flag:
    known = column.distinct
    if header is None:
        return ""
    if NAMES_A_COUNTER.fullmatch(header) and _nearly_all_differ(column) and not (known % 1).any():
        return "identifier"
    return "date" if NAMES_A_DATE.fullmatch(header) and known[0] >= EARLIEST_SERIAL_DATE else ""


def _word_flag(column: Column, header: str | None) -> Flag:
    words = column.words or ()
    sample = words[:: max(1, len(words) // 200)]
    if sum(bool(DATE.fullmatch(word)) for word in sample) >= 0.7 * len(sample):
        return "date"
    if _filled(column) < FEWEST_CODES or not _nearly_all_differ(column):
        return ""
    if header is not None and (NAMES_A_NAME.fullmatch(header) or NAMES_A_COUNTER.fullmatch(header)):
        return "identifier"
    least = 1.5 if NAMES_A_TEXT.fullmatch(header or "") else 2.5
    if sum(map(_length_in_words, sample)) >= least * len(sample):
        return "free text"
    are_codes = all(CODE_OR_PHRASE.fullmatch(word) for word in sample)
    if len(words) == _filled(column):
        return "identifier" if are_codes or len(words) >= FEWEST_NAMES else ""
    # In a short table, one repeat is as likely to be a rare category as a namesake.
    return "identifier" if len(words) > FEWEST_NAMES + 1 else ""


def _numbers_the_rows(first: Column, header: str | None, features: Sequence[Column]) -> bool:
    """Says whether the first column counts 1, 2, 3, … beside these other features."""
    values, rows = first.values, len(first.values)
    if first.words is not None or first.unit or not features or rows < FEWEST_COUNTED:
        return False
    if header is None and rows > HAND_SIZED and may_be_identifier(first):
        return True
    if values[0] not in (0, 1) or (np.diff(values) != 1).any():
        return False
    if rows > HAND_SIZED:
        # R renames a column of row numbers X.
        return header == "X" or not NAMES_A_QUANTITY.fullmatch(header or "")
    is_a_plane = len(features) == 1 and features[0].words is None
    return not (is_a_plane or NAMES_A_QUANTITY.fullmatch(header or ""))


def _letters_the_rows(first: Column, features: Sequence[Column]) -> bool:
    """Says whether the first column runs A, B, C, … beside these other features."""
    rows = _filled(first)
    if not (first.words and features and FEWEST_CODES <= rows <= len(ascii_lowercase)):
        return False
    return [text.lower() for text in first.texts() if text] == list(ascii_lowercase[:rows])


def _filled(column: Column) -> int:
    return int(np.count_nonzero(~np.isnan(column.values)))


def _nearly_all_differ(column: Column) -> bool:
    distinct = len(column.distinct)
    return distinct >= (0.8 if distinct <= 100 else 0.4) * _filled(column)


def _length_in_words(cell: str) -> float:
    return max(len(cell.split()), len(UNSPACED.findall(cell)) / LETTERS_TO_A_WORD)
