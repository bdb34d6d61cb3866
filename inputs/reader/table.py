"""A grid as a dataset, with a note of every guess and a way to overrule it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import zip_longest
from pathlib import PurePath

from ..dataset import LARGEST_NUMBER, BadInput, Column, Dataset, Flag, excerpt, pick
from .columns import has_leading_zeros, holds_numbers, number_column, slips_of, unguarded
from .encodings import UNICODE, WESTERN, encoding_name
from .files import read_grid
from .flags import NAMES_A_DATE, flags_of, may_be_identifier
from .grid import Declared, Grid, Kind
from .layout import find_table, plain_table
from .numerals import Decimal, Numerals, read_numerals

HAND_SIZED = 12
MOST_SLIP_PRONE = 1000


@dataclass(frozen=True)
class Choices:
    """What the user has decided; None leaves it to the reader. A `target` of "none" means none."""

    header: bool | None = None
    decimal: Decimal | None = None
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    merge_case: bool = True
    target: str | None = None
    features: Sequence[str] | None = None
    encoding: str | None = None
    code_page: str = WESTERN


@dataclass(frozen=True)
class Reading:
    """`faults` holds, for a column in use, a cell that is neither a number nor missing among
    numbers. `decimal` and `code_page` are the conventions in which to read rows to predict."""

    data: Dataset
    has_header: bool = True
    notes: tuple[str, ...] = ()
    faults: Mapping[str, str] = field(default_factory=dict)
    merged: bool = False
    lines: Sequence[int] = ()
    decimal: Decimal = "point"
    code_page: str = WESTERN

    def checked(self) -> Dataset:
        for fault in self.faults.values():
            raise BadInput(f"{fault} Correct it, leave the column out, or set its type.")
        return self.data


def read_table(
    content: bytes, name: str, choices: Choices | None = None, sheet: str | None = None
) -> Reading:
    choices = choices or Choices()
    grid = read_grid(content, name, sheet, choices.encoding, choices.code_page)
    return interpret(grid, PurePath(name).stem, choices)


def interpret(grid: Grid, title: str, choices: Choices) -> Reading:
    reader = ColumnReader(grid, choices)
    columns = [reader.column(name) for name in reader.names]
    flags = flags_of(columns, list(reader.headers.values()))
    flagged = (
        replace(c, flag=reader.flag(c, flag)) for c, flag in zip(columns, flags, strict=True)
    )
    data = choose(Dataset(title, tuple(flagged), None, (), measured=True), choices, reader.roles)
    faults = {n: fault for n, fault in reader.faults.items() if n in (data.target, *data.features)}
    # A column that is not in use loses none of its stray text.
    kept = (
        Column.of_words(c.name, reader.cells(c.name), c.flag)
        if c.name in reader.faults.keys() - faults
        else c
        for c in data.columns
    )
    doubts = [
        f"{excerpt(name)} is a feature, though it may be an identifier: its long numbers nearly "
        "all differ."
        for name in data.features
        if choices.features is None and may_be_identifier(data[name])
    ]
    commas = reader.marks == {"comma"} or (grid.separator == ";" and not reader.marks)
    return Reading(
        replace(data, columns=tuple(kept)),
        reader.layout.header is not None,
        (*_file_notes(grid), *reader.layout.notes, *reader.notes, *doubts),
        faults,
        bool(reader.merged),
        reader.lines,
        choices.decimal or ("comma" if commas else "point"),
        choices.code_page if grid.encoding in ("", *UNICODE) else grid.encoding,
    )


def _file_notes(grid: Grid) -> Iterator[str]:
    if grid.encoding not in ("", "utf-8"):
        yield (
            f"The text is read as {encoding_name(grid.encoding)}. "
            "If letters look wrong, set the encoding."
        )
    if len(grid.sheets) > 1:
        yield f"Read the sheet {excerpt(grid.sheet)}, of {len(grid.sheets)}."
    yield from grid.notes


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
        return [row.cells[place] for row in self.layout.body]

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
            told = [f"{excerpt(slip)} is read as {excerpt(word)}" for slip, word in slips.items()]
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


def choose(data: Dataset, choices: Choices, roles: Mapping[str, str] = {}) -> Dataset:
    """By default, the last usable column is the target and the other usable ones are features.
    The `roles` that a file declares come before any guess."""
    if choices.target is None:
        declared = (name for name, role in roles.items() if role == "target")
        target = next(declared, None) or _likely_target(data)
    elif choices.target == "none" and "none" not in data.names:
        target = None
    else:
        target = pick(data.names, choices.target)
    if choices.features is None:
        usable = (c.name for c in data.columns if not c.flag or roles.get(c.name) == "feature")
        features = [name for name in usable if name != target]
    else:
        features = [pick(data.names, name) for name in choices.features]
        if choices.target is None and target in features:
            target = next(
                (c.name for c in reversed(data.columns) if not c.flag and c.name not in features),
                None,
            )
    return replace(data, target=target).with_features(features)


def _likely_target(data: Dataset) -> str | None:
    for column in reversed(data.columns):
        # In a short table, single words that all differ are more likely classes than identifiers.
        words = column.words if column.flag == "identifier" and len(data) <= HAND_SIZED else None
        rivals = any(other.words and not other.flag for other in data.columns)
        if not column.flag or (words and not (rivals and any(" " in word for word in words))):
            return column.name
    return None
