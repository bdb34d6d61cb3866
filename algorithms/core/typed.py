"""Numbers and lists as people type them. What could mean two things is never guessed."""

import csv
import io
import math
import re
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

# 12,345 or 12 345 or 12'345, perhaps with decimals.
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,\s'’])\d{3}(?:\1\d{3})*(?P<decimals>[.,]\d+)?")
POINTED_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+")


class Ambiguous(ValueError):
    """Typed text that could be two numbers. The message gives both readings."""


def write_number(number: float) -> str:
    """Returns the shortest text that reads back as exactly this number."""
    return repr(float(number) + 0.0).removesuffix(".0")


# Every reply writes out each stop of each slider.
@lru_cache(maxsize=4096)
def as_typed(number: float) -> str:
    """Returns exactly this number as a person would type it: 1/3, and 1e12 for a row of zeros."""
    if fraction := recurring(number):
        return str(fraction)
    mantissa, _, power = f"{number:.3e}".partition("e+")
    if power and int(power) >= 7 and float(f"{number:.3e}") == number:
        return f"{float(mantissa):g}e{int(power)}"
    return write_number(number)


def recurring(number: float) -> Fraction | None:
    """Returns the simple fraction that a number stands for, if its decimals never end."""
    if not math.isfinite(number) or float(f"{number:.13g}") == number:
        return None
    fraction = Fraction(number).limit_denominator(1000)
    # Any long decimal is as near as a float can tell to some fraction with a long numerator.
    return fraction if float(fraction) == number and abs(fraction.numerator) < 10**6 else None


def read_number(typed: str, whole: bool = False) -> float:
    """Takes 0,5 and 1/3 and 2% and 10,000. A number that must be `whole` has no decimal mark."""
    text = typed.strip().replace("−", "-")
    if text.endswith("%"):
        return float(f"{_plain(text[:-1].strip(), whole=False)}e-2")
    above, slash, below = text.partition("/")
    if not slash:
        return float(_plain(text, whole))
    if not (divisor := float(_plain(below.strip(), whole))):
        raise ValueError(typed)
    return float(_plain(above.strip(), whole)) / divisor


def _plain(text: str, whole: bool) -> str:
    if whole and POINTED_THOUSANDS.fullmatch(text):
        if text.endswith(".000") and text.count(".") == 1:
            raise _ambiguous(text, ".")
        return text.replace(".", "")
    if grouped := GROUPED.fullmatch(text):
        is_lone_comma = text.count(",") == 1 and grouped[1] == "," and not grouped["decimals"]
        # Nobody types three zeros after a decimal comma.
        if is_lone_comma and not whole and not text.endswith(",000"):
            raise _ambiguous(text, ",")
        text = text.replace(grouped[1], "")
    return text.replace(",", ".")


def _ambiguous(text: str, mark: str) -> Ambiguous:
    small, large = (write_number(float(text.replace(mark, new))) for new in (".", ""))
    return Ambiguous(f"“{text}” could be {small} or {large}. Type one of those.")


def split_list(text: str) -> list[str]:
    """Commas separate, as in a line of CSV."""
    try:
        return [entry.strip() for entry in next(csv.reader([text], skipinitialspace=True), [])]
    except csv.Error:
        raise ValueError(text) from None


def split_numbers(text: str) -> list[str]:
    """Brackets are decoration. Semicolons leave commas free to be decimal marks, and spaces leave
    them free to mark thousands."""
    bare = re.sub(r"[()\[\]]", " ", text).strip()
    if ";" in bare:
        return bare.split(";")
    spaced = re.split(r",?\s+", bare) if bare else []
    if len(spaced) > 1 and all("," not in one or GROUPED.fullmatch(one) for one in spaced):
        return spaced
    return split_list(bare)


def join_list(entries: Iterable[float | str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(one if isinstance(one, str) else write_number(one) for one in entries)
    return line.getvalue().removesuffix("\r\n")
