"""A grid's text cells as columns of numbers or words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import zip_longest

from ..dataset import LARGEST_NUMBER, Column, Flag, excerpt, pick
from .choices import Choices
from .columns import has_leading_zeros, holds_numbers, number_column, slips_of, unguarded
from .flags import NAMES_A_DATE
from .grid import Declared, Grid
from .layout import find_table, plain_table
from .numerals import Decimal, Numerals, read_numerals

MOST_SLIP_PRONE = 1000


class ColumnReader:
    """Reads a grid's columns one by one, and gathers what it assumed."""

    def __init__(self, grid: Grid, choices: Choices) -> None:
        self.grid, self.choices = grid, choices
        rows = grid.rows
        self.layout = plain_table(rows) if grid.declared else find_table(rows, choices.header)
        self.lines = [row.line for row in self.layout.body]
        headers = [unguarded(" ".join(header.split())) for header in self.layout.header or ()]
        self.names = _names(headers or [""] * len(self.layout.body[0].cells))
        self.headers: dict[str, str | None] = dict(zip_longest(self.names, headers))
        declared: dict[str, Declared] = dict(zip(self.names, grid.declared, strict=False))
        self.roles = {name: one.role for name, one in declared.items() if one.role}
        self.kinds = {name: one.kind for name, one in declared.items() if one.kind}
        self.kinds |= {pick(self.names, name): kind for name, kind in choices.kinds.items()}
        self.notes: list[str] = []
        self.faults: dict[str, str] = {}
        self.marks: set[Decimal] = set()
        self.merged: set[str] = set()
        self.dates = {name for name, role in self.roles.items() if role == "date"}

    def cells(self, name: str) -> list[str]:
        place = self.names.index(name)
        cells, gaps = [row.cells[place] for row in self.layout.body], self.choices.gaps
        return ["" if cell in gaps else cell for cell in cells] if gaps else cells

    def column(self, name: str) -> Column:
        cells = self.cells(name)
        read = self._numerals(name, cells)
        return self._numbers(name, cells, read) if read else self._words(name, cells)

    def flag(self, column: Column, guessed: Flag) -> Flag:
        if column.name in self.dates:
            return "date"
        return guessed or ("aside" if self.roles.get(column.name) == "aside" else "")

    def _numerals(self, name: str, cells: list[str]) -> Numerals | None:
        """Never kept for every column at once: they take ten times the room of the numbers."""
        if self.kinds.get(name) == "words":
            return None
        read = read_numerals(list(tally := Counter(cells)))
        if name in self.kinds:
            return read
        if read.first_fraction and NAMES_A_DATE.fullmatch(name):
            self.dates.add(name)
            return None
        return read if holds_numbers(tally, read.under(read.evident or "point")) else None

    def _numbers(self, name: str, cells: list[str], read: Numerals) -> Column:
        self.marks |= {read.evident} if read.evident else set()
        values, quoted = read.under(self._decimal_mark(name, read)), excerpt(name)
        if read.unit:
            self.notes.append(
                f"The unit {excerpt(read.unit)} is taken off the numbers in {quoted}."
            )
        if cell := read.first_fraction:
            self.notes.append(
                f"In {quoted}, {excerpt(cell)} is read as a fraction, {values[cell]:g}."
            )
        if (fault := first_fault(name, self.lines, cells, values)) and name in self.kinds:
            self.notes.append(f"{fault} Such cells count as missing.")
        elif fault:
            self.faults[name] = fault
        return replace(number_column(name, cells, values), unit=read.unit)

    def _words(self, name: str, cells: list[str]) -> Column:
        tally, quoted = Counter(cells), excerpt(name)
        may_slip = self.choices.merge_case and not self.grid.declared
        slips = slips_of(tally) if may_slip and len(tally) <= MOST_SLIP_PRONE else {}
        if slips:
            self.merged.add(name)
            told = [_reading_of(slip, word) for slip, word in slips.items()]
            more = ", and so on" * (len(slips) > 5)
            self.notes.append(f"In {quoted}, {', '.join(told[:5])}{more}.")
        if name not in self.kinds and has_leading_zeros(tally):
            self.notes.append(f"{quoted} has leading zeros, so it is read as codes, not numbers.")
        if spanning := next((cell for cell in tally if "\n" in cell), None):
            self.notes.append(
                f"A quoted cell in {quoted} spans several lines: {excerpt(spanning)}."
            )
        words = {cell: unguarded(slips.get(cell, cell)) for cell in tally}
        return Column.of_words(name, [words[cell] for cell in cells])

    @cached_property
    def _evident_marks(self) -> set[Decimal | None]:
        every = (self._numerals(name, self.cells(name)) for name in self.names)
        return {read.evident for read in every if read} - {None}

    def _decimal_mark(self, name: str, read: Numerals) -> Decimal:
        """The user's, the column's own, the other columns', or else the likelier, with a note."""
        if mark := self.choices.decimal or read.evident:
            return mark
        if (cell := read.doubtful) is None:
            return "point"
        evident = self._evident_marks
        by_semicolons = self.grid.separator == ";" and not evident
        if evident == {"comma"} and ("," in cell or not self.grid.sheets):
            mark = "comma"
        else:
            mark = "comma" if "," in cell and by_semicolons else "point"
        if "," in cell or mark == "comma" or by_semicolons:
            other: Decimal = "comma" if mark == "point" else "point"
            self.notes.append(
                f"In {excerpt(name)}, {excerpt(cell)} is read as {read.under(mark)[cell]:g}. "
                f"If it means {read.under(other)[cell]:g}, set the decimal mark to {other}."
            )
        return mark


def _reading_of(slip: str, word: str) -> str:
    if slip.split() == word.split():
        return f"stray spaces in {excerpt(word)} are ignored"
    return f"{excerpt(slip)} is read as {excerpt(word)}"


def _names(headers: Sequence[str]) -> list[str]:
    names: list[str] = []
    for place, header in enumerate(headers, 1):
        name = stem = header or f"column {place}"
        copy = 1
        while name in names or (name != header and name in headers):
            copy += 1
            name = f"{stem} ({copy})"
        names.append(name)
    return names


def first_fault(
    name: str, lines: Sequence[int], cells: Sequence[str], values: Mapping[str, float]
) -> str | None:
    for line, cell in zip(lines, cells, strict=True):
        if cell not in values:
            return f"Line {line}: {excerpt(cell)} in {excerpt(name)} is not a number."
        if abs(values[cell]) > LARGEST_NUMBER:
            return (
                f"Line {line}: {excerpt(cell)} in {excerpt(name)} is past the limit of "
                f"{LARGEST_NUMBER:g}."
            )
    return None
