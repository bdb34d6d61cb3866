"""Whether a column of text cells holds numbers or words, and which words are slips."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from ..dataset import MOST_WHOLE_NUMBER_CLASSES, Column, spell
from .numerals import is_missing

MOST_SPELLINGS = 20
# A spreadsheet would run such a cell as a formula, so exports guard it with an apostrophe.
FORMULA_LIKE = re.compile(r"'*[=+\-@]")
# Full-width letters, minus signs and dashes are other ways to write what a keyboard has.
TO_KEYBOARD = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("−–", "--")
# Labels that only start with a digit, such as the grade 2- or the network 4G.
GRADE = re.compile(r"[0-9]{1,2}[-+A-Z]?")
SHORT_WORDS = {"no", "ok", "on", "up", "ja", "si", "sí"}
MOST_CODES_WITH_ZERO = 16
LEADING_ZERO = re.compile(r"0[0-9]+")
# Such as the ticket Q 77, but not the amount EUR 77.
MIXED_CODE = re.compile(r"(?!EUR|GBP|USD)[A-Z][^a-z]*[0-9].*|[0-9]+[-/][0-9A-Z/-]+")


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA_LIKE.match(cell) else cell


def holds_numbers(cells: Counter[str], values: dict[str, float]) -> bool:
    """Yes if all are numbers or missing. With stray text it is still meant for numbers, unless
    they are codes: a few that repeat, like 2, 4 and "more", or tickets."""
    numbers = {cell: value for cell, value in values.items() if value == value}
    strays = [cell for cell in cells if cell not in values]
    if has_leading_zeros(cells) or (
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
    is_most = count >= 2 * sum(cells[cell] for cell in strays)
    return is_most and not codes and not _are_mixed_codes(numbers, count, strays)


def has_leading_zeros(cells: Collection[str]) -> bool:
    """Says whether these are codes, such as 01 and 010, whose zeros a number would lose. Many
    values that go down to zero itself are amounts, padded to line up."""
    if not any(map(LEADING_ZERO.fullmatch, cells)):
        return False
    are_padded = len(cells) > MOST_CODES_WITH_ZERO and any(set(cell) == {"0"} for cell in cells)
    return not are_padded and all(cell.isdecimal() or is_missing(cell) for cell in cells)


def _are_mixed_codes(numbers: dict[str, float], count: int, strays: list[str]) -> bool:
    """Says whether these are long whole numbers that mostly differ, among codes that have letters
    too."""
    are_long = all(map(str.isdecimal, numbers)) and np.median([*numbers.values()]) >= 1000
    are_codes = 2 * sum(bool(MIXED_CODE.fullmatch(cell)) for cell in strays) > len(strays)
    return bool(are_long and are_codes and 2 * len(numbers) > count)


def number_column(name: str, cells: Sequence[str], values: dict[str, float]) -> Column:
    usable = {cell: value for cell, value in values.items() if not math.isnan(value)}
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
    return Column(name, numbers, spellings=spellings)


def slips_of(cells: Counter[str]) -> dict[str, str]:
    """Returns the commonest spelling for each variant of letter case, spacing, a dash or a full
    stop. A column of codes, such as AA, Aa and aa, has no variants."""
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
    if word.startswith("**") and word.endswith("**"):
        # Markdown's bold.
        word = word[2:-2]
    return " ".join(word.translate(TO_KEYBOARD).removesuffix(".").split())
