"""Numbers as people write them: decimal commas, thousands marks, fractions and units."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Decimal = Literal["point", "comma"]

# An exercise marks the row to be predicted with one of these, which is no class.
UNKNOWN_ANSWERS = {"?", "??", "???", "????"}
MISSING = {"", "na", "n/a", "n.a.", "nan", "null", "none", "-", "--", "–", "—", "."}
MISSING |= UNKNOWN_ANSWERS
CURRENCIES = "$€£¥₹"
SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]?")
PLAIN_COLUMN = re.compile(r"[0-9.eE+\n-]*")
DRESSED = re.compile(
    r"(?P<sign>[-+(]?) ?(?P<currency>[$€£¥₹]?) ?(?P<inner>-?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9.])?(?:[eE][-+]?[0-9]+)?)"
    r"(?P<after>[-)]?) ?(?P<unit>[%$€£¥₹]|(?:[^\W\d_]|°)[^\W_]{0,7}(?:/\w{1,3})?)?"
)
# Longer ones are dates or readings, such as 01/02 and 120/80.
FRACTION = re.compile(r"([-+]?(?:0|[1-9][0-9]?))/([1-9][0-9]?)")
GRAMMARS = {
    decimal: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{marks}][0-9]{{2,3}})*[{marks}][0-9]{{3}})"
        rf"(?:[{point}][0-9]*)?(?:[eE][-+]?[0-9]+)?"
    )
    for decimal, point, marks in (("point", ".", ",' "), ("comma", ",", ".' "))
}
TO_PLAIN = {"point": str.maketrans("", "", ",' "), "comma": str.maketrans(",", ".", ".' ")}
SIGNS = str.maketrans("−–’", "--'")
POINT_MAY_MARK_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}\.[0-9]{3}|[^.]*")


@dataclass(frozen=True)
class Numerals:
    """The values of a column's distinct cells, under each decimal mark. Missing cells are NaN;
    cells that are no number are absent."""

    point: dict[str, float]
    comma: dict[str, float]
    unit: str = ""
    first_fraction: str = ""

    def under(self, decimal: Decimal) -> dict[str, float]:
        return self.point if decimal == "point" else self.comma

    @property
    def evident(self) -> Decimal | None:
        """The mark that reads more of the cells, if either does."""
        lead = len(self.point) - len(self.comma)
        return None if lead == 0 else "point" if lead > 0 else "comma"

    @property
    def has_both_marks(self) -> bool:
        """Whether some cells make sense only with a decimal point, and others only with a comma."""
        return bool(self.point.keys() - self.comma.keys() and self.comma.keys() - self.point.keys())

    @property
    def doubtful(self) -> str | None:
        """A cell, such as 1,234, that the two marks read differently."""
        pairs = self.point.items()
        return next(
            (cell for cell, value in pairs if value == value != self.comma.get(cell, value)), None
        )


def is_missing(cell: str) -> bool:
    return cell.casefold() in MISSING or bool(SPREADSHEET_ERROR.fullmatch(cell))


def is_number(cell: str) -> bool:
    if (parts := _undress(cell)) is None:
        return bool(FRACTION.fullmatch(cell.translate(SIGNS)))
    return any(grammar.fullmatch(parts[1]) for grammar in GRAMMARS.values())


def read_numerals(cells: Sequence[str], unit: str | None = None) -> Numerals:
    """Reads distinct cells as numerals. Only one `unit` is dropped: by default, the one that most
    carry."""
    if plain := _read_plain(cells):
        return plain
    undressed = {cell: parts for cell in cells if (parts := _undress(cell))}
    if unit is None:
        unit = _usual_unit(Counter(own_unit for _, _, own_unit in undressed.values()))
    # A currency sign may be left off some cells, but 45k is not on the scale of 52000.
    allowed = (unit, "") if unit in CURRENCIES else (unit,)
    gaps = {cell: math.nan for cell in cells if cell not in undressed and is_missing(cell)}
    fractions = {
        cell: int(ratio[1]) / int(ratio[2])
        for cell in cells
        if not unit and (ratio := FRACTION.fullmatch(cell.translate(SIGNS)))
    }
    point, comma = (
        gaps
        | fractions
        | {
            cell: sign * float(digits.translate(TO_PLAIN[decimal]))
            for cell, (sign, digits, own_unit) in undressed.items()
            if own_unit in allowed and GRAMMARS[decimal].fullmatch(digits)
        }
        for decimal in ("point", "comma")
    )
    return Numerals(point, comma, unit, next(iter(fractions), ""))


def _usual_unit(units: Counter[str]) -> str:
    currency = next((unit for unit, _ in units.most_common() if unit and unit in CURRENCIES), None)
    return currency or max(units, key=units.__getitem__, default="")


def _read_plain(cells: Sequence[str]) -> Numerals | None:
    """Reads bare numbers, some with a point that must be decimal. This usual case is many times
    faster."""
    if not PLAIN_COLUMN.fullmatch(joined := "\n".join(cells)):
        return None
    try:
        values = {cell: float(cell) if cell else math.nan for cell in cells}
    except ValueError:
        return None
    if "." not in joined:
        return Numerals(values, values)
    return None if all(map(POINT_MAY_MARK_THOUSANDS.fullmatch, cells)) else Numerals(values, {})


def _undress(cell: str) -> tuple[int, str, str] | None:
    """Returns a cell's sign, digits and unit. Accountants' (12) and 12- are negative."""
    if len(cell) > 60:
        return None
    match = DRESSED.fullmatch(unicodedata.normalize("NFKC", cell).translate(SIGNS))
    if not match or (match["sign"] == "(") != (match["after"] == ")"):
        return None
    if match["digits"].endswith(".") and (match["unit"] or "").isalpha():
        # A numbered label, such as "1. Male".
        return None
    negative = match["sign"] in ("-", "(") or match["inner"] or match["after"]
    return -1 if negative else 1, match["digits"], match["currency"] + (match["unit"] or "")
