"""Decides whether each column holds numbers or words, and reads it so."""

from collections import Counter, defaultdict
from functools import cached_property

from chalkstep.progress import report_progress

from ..dataset import Column, Flag, excerpt, pick
from .choices import Choices
from .columns import has_leading_zeros, holds_numbers
from .flags import NAMES_A_DATE
from .meanings import Guess, Numbers, as_numbers, as_words
from .numerals import Decimal, Numerals, is_missing, read_numerals
from .raw_table import RawTable


class ColumnReader:
    """Reads a table's columns one by one, and gathers its guesses and faults by column."""

    def __init__(self, table: RawTable, choices: Choices) -> None:
        self.table, self.choices = table, choices
        self.roles = {name: one.role for name, one in table.declared.items() if one.role}
        self.declared_kinds = {name: one.kind for name, one in table.declared.items() if one.kind}
        chosen = {pick(table.names, name): kind for name, kind in choices.kinds.items()}
        self.kinds = self.declared_kinds | chosen
        self.guesses: dict[str, list[Guess]] = defaultdict(list)
        # For each column of numbers, what is wrong with each text that is none.
        self.faults: dict[str, dict[str, str]] = {}
        self.first_faults: dict[str, str] = {}
        self.marks: set[Decimal] = set()
        self.merged: set[str] = set()
        self.dates = {name for name, role in self.roles.items() if role == "date"}

    def cells(self, name: str) -> list[str]:
        cells, gaps = self.table.cells(name), self.choices.gaps
        return ["" if cell in gaps else cell for cell in cells] if gaps else cells

    def column(self, name: str) -> Column:
        report_progress()
        if name in self.table.ready:
            return self.table.ready[name]
        cells = self.cells(name)
        tally = Counter(cells)
        if not (read := self._numerals(name, tally)):
            return self._words(name, cells, tally)
        self.marks |= {read.evident} if read.evident else set()
        numbers = as_numbers(name, tally, read, self._decimal_mark(name, read))
        self.guesses[name] += numbers.guesses
        self._note_faults(name, cells, numbers)
        return numbers.column(name, cells)

    def flag(self, column: Column, guessed: Flag) -> Flag:
        if column.name in self.dates:
            return "date"
        return guessed or ("aside" if self.roles.get(column.name) == "aside" else "")

    def _numerals(self, name: str, tally: Counter[str]) -> Numerals | None:
        """Reads a column's numerals. They take ten times the memory of the numbers, so they are
        never kept for every column at once."""
        if self.kinds.get(name) == "words":
            return None
        read = read_numerals(list(tally))
        if name in self.kinds:
            return read
        if read.first_fraction and NAMES_A_DATE.fullmatch(name):
            self.dates.add(name)
            return None
        values = read.comma | read.point
        if holds_numbers(tally, values):
            return read
        if guess := _why_words(name, tally, values):
            self.guesses[name] = [guess]
        return None

    def _note_faults(self, name: str, cells: list[str], numbers: Numbers) -> None:
        if not (numbers.faults and (first := numbers.first_fault(cells))):
            return
        place, fault = first
        told = f"{self.table.line_is_called} {self.table.lines[place]}: {fault}"
        if name in self.kinds:
            self.guesses[name].append(Guess(cells[place], f"{told} Such cells count as missing."))
        else:
            self.faults[name], self.first_faults[name] = numbers.faults, told

    def _words(self, name: str, cells: list[str], tally: Counter[str]) -> Column:
        words = as_words(name, tally, self.choices.merge_case and name not in self.declared_kinds)
        self.guesses[name] += words.guesses
        if words.has_slips:
            self.merged.add(name)
        return words.column(name, cells)

    @cached_property
    def _evident_marks(self) -> set[Decimal]:
        marks = set()
        for name in self.table.names:
            if name not in self.table.ready and self.kinds.get(name) != "words":
                read = read_numerals(list(tally := Counter(self.cells(name))))
                if read.evident and holds_numbers(tally, read.under(read.evident)):
                    marks.add(read.evident)
        return marks

    def _decimal_mark(self, name: str, read: Numerals) -> Decimal | None:
        """Returns the decimal mark: the user's, the column's own, the other columns', or else the
        likelier one with a note. None means that the column plainly has both."""
        if self.choices.decimal:
            return self.choices.decimal
        if read.has_both_marks:
            return None
        if read.evident or (cell := read.doubtful) is None:
            return read.evident or "point"
        evident = self._evident_marks
        by_semicolons = self.table.separator == ";" and not evident
        mark: Decimal
        if evident == {"comma"} and ("," in cell or not self.table.is_workbook):
            mark = "comma"
        else:
            mark = "comma" if "," in cell and by_semicolons else "point"
        if "," in cell or mark == "comma" or by_semicolons:
            other: Decimal = "comma" if mark == "point" else "point"
            told = (
                f"In {excerpt(name)}, {excerpt(cell)} is read as {read.under(mark)[cell]:g}. "
                f"If it means {read.under(other)[cell]:g}, set the decimal mark to {other}."
            )
            self.guesses[name].append(Guess(cell, told))
        return mark


def _why_words(name: str, tally: Counter[str], numerals: dict[str, float]) -> Guess | None:
    """Says why a column is read as words, if it looks as though it might hold numbers."""
    filled = {cell: count for cell, count in tally.items() if not is_missing(cell)}
    if has_leading_zeros(tally):
        cell = next(cell for cell in filled if cell.startswith("0"))
        told = f"{excerpt(name)} has leading zeros, so it is read as codes, not numbers."
        return Guess(cell, told)
    strays = [cell for cell in filled if cell not in numerals]
    if not strays or 2 * sum(filled[cell] for cell in strays) > sum(filled.values()):
        return None
    told = f"{excerpt(name)} is read as words, since {excerpt(strays[0])} is not a number."
    return Guess(strays[0], told)
