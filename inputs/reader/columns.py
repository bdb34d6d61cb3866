"""What a column of text cells is: numbers, words, an identifier, a date or free text."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from ..dataset import LARGEST_NUMBER, MOST_WHOLE_NUMBER_CLASSES, Column, Flag, spell

MOST_SPELLINGS = 20
# A spreadsheet would run such a cell as a formula, so exports guard it with an apostrophe.
FORMULA_LIKE = re.compile(r"'*[=+\-@]")
FROM_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
# Labels that only start with a digit, such as the grade 2- or the network 4G.
GRADE = re.compile(r"[0-9]{1,2}[-+A-Z]?")
SHORT_WORDS = {"no", "ok", "on", "up", "ja", "si", "sí"}

NAMES_AN_ID = re.compile(r"(?i:(.*[\W_])?(id|uuid)|id[\W_].*)|.*[a-z](Id|ID)")
NAMES_A_COUNTER = re.compile(
    r"|index|idx|#|no\.?|nr\.?|row([\W_]?(names?|number|num|no))?|unnamed: 0", re.I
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


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA_LIKE.match(cell) else cell


def holds_numbers(cells: Counter[str], values: dict[str, float]) -> bool:
    """Yes if all are numbers or missing. With stray text it is still meant for numbers, unless
    they are a few repeated codes, like 2, 4 and "more"."""
    numbers = {cell: value for cell, value in values.items() if value == value}
    strays = sum(count for cell, count in cells.items() if cell not in values)
    if (
        len(cells) <= MOST_WHOLE_NUMBER_CLASSES
        and all(map(GRADE.fullmatch, numbers))
        and not all(map(str.isdigit, numbers))
    ):
        return False
    if not numbers or not strays:
        return bool(numbers)
    count = sum(cells[cell] for cell in numbers)
    codes = len(numbers) <= min(MOST_WHOLE_NUMBER_CLASSES, 0.6 * count) and all(
        v % 1 == 0 for v in numbers.values()
    )
    return count >= 2 * strays and not codes


def number_column(
    name: str, header: str | None, cells: Sequence[str], values: dict[str, float]
) -> Column:
    usable = {cell: value for cell, value in values.items() if abs(value) <= LARGEST_NUMBER}
    numbers = np.array([usable.get(cell, np.nan) for cell in cells]) + 0.0
    spellings = {}
    if len(usable) <= MOST_SPELLINGS:
        plain = {
            value: cell
            for cell, value in reversed(usable.items())
            if re.fullmatch(r"[-+]?[0-9]+(\.0*)?", cell)
        }
        spellings = {
            value: cell
            for value, cell in plain.items()
            if cell != spell(value) and float(cell) == value
        }
    flag: Flag = ""
    if header is not None:
        counts = (
            NAMES_A_COUNTER.fullmatch(header)
            and len(set(cells)) == len(cells)
            and all(v % 1 == 0 for v in usable.values())
        )
        if counts or NAMES_AN_ID.fullmatch(header):
            flag = "identifier"
        elif NAMES_A_DATE.fullmatch(header) and all(
            "/" in cell or not value < EARLIEST_SERIAL_DATE for cell, value in values.items()
        ):
            flag = "date"
    return Column(name, numbers, None, flag, spellings)


def word_flag(cells: Counter[str]) -> Flag:
    words = [cell for cell in cells if cell]
    filled = sum(cells[word] for word in words)
    if not words:
        return "empty"
    if sum(bool(DATE.fullmatch(word)) for word in words[:200]) >= 0.7 * len(words[:200]):
        return "date"
    if filled < 3:
        return ""
    if len(words) >= 0.8 * filled and sum(len(word.split()) for word in words) >= 2.5 * len(words):
        return "free text"
    return "identifier" if len(words) == filled else ""


def slips_of(cells: Counter[str]) -> dict[str, str]:
    """From each slip (of letter case, spacing or a full stop) to the commonest spelling.

    A column of codes, such as AA, Aa and aa, has no slips.
    """
    groups = defaultdict(list)
    for word, _ in cells.most_common():
        groups[_bare(word).casefold()].append(word)
    clashes = {folded: words for folded, words in groups.items() if folded and len(words) > 1}
    for folded, words in clashes.items():
        is_word = folded in SHORT_WORDS or (len(folded) > 2 and len(set(folded)) > 1)
        forms = set(map(_bare, words))
        ordinary = all(
            form in (form.lower(), form.upper(), form.title(), form.capitalize()) for form in forms
        )
        if len(forms) > 1 and not (is_word and ordinary):
            return {}
    return {slip: words[0] for words in clashes.values() for slip in words[1:]}


def _bare(word: str) -> str:
    return " ".join(word.translate(FROM_FULL_WIDTH).removesuffix(".").split())
