"""A grid as a dataset, with a note of every guess and a way to overrule it."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import zip_longest
from pathlib import PurePath

from ..dataset import LARGEST_NUMBER, BadInput, Column, Dataset, excerpt, pick
from .columns import holds_numbers, number_column, slips_of, unguarded, word_flag
from .files import read_grid
from .grid import Grid, Kind
from .layout import find_table
from .numerals import Decimal, Numerals, read_numerals

HAND_SIZED = 12
FLAG_REASONS = {
    "identifier": "it looks like an identifier",
    "date": "it holds dates",
    "free text": "it holds free text",
    "empty": "it is empty",
}


@dataclass(frozen=True)
class Choices:
    """What the user has decided; None leaves it to the reader. A `target` of "none" means none."""

    header: bool | None = None
    decimal: Decimal | None = None
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    merge_case: bool = True
    target: str | None = None
    features: Sequence[str] | None = None


@dataclass(frozen=True)
class Reading:
    """`faults` holds, by column, a cell that is neither a number nor missing among numbers."""

    data: Dataset
    has_header: bool = True
    notes: tuple[str, ...] = ()
    faults: Mapping[str, str] = field(default_factory=dict)
    merged: bool = False
    lines: Sequence[int] = ()
    decimal: Decimal = "point"

    def checked(self) -> Dataset:
        """The dataset, unless a column in use has a fault."""
        for name in (*self.data.features, self.data.target or ""):
            if name in self.faults:
                raise BadInput(self.faults[name])
        return self.data


def read_table(
    content: bytes, name: str, choices: Choices | None = None, sheet: str | None = None
) -> Reading:
    return interpret(read_grid(content, name, sheet), PurePath(name).stem, choices or Choices())


def interpret(grid: Grid, title: str, choices: Choices) -> Reading:
    layout = find_table(grid.rows, True if grid.declared else choices.header)
    lines = [row.line for row in layout.body]
    headers = [unguarded(" ".join(header.split())) for header in layout.header or ()]
    names = _names(headers or [""] * len(layout.body[0].cells))
    is_number = {
        n: d.kind == "number" for n, d in zip(names, grid.declared, strict=False) if d.kind
    }
    is_number |= {pick(names, name): kind == "number" for name, kind in choices.kinds.items()}
    notes = [f"Read the sheet {excerpt(grid.sheet)}, of {len(grid.sheets)}."] * (
        len(grid.sheets) > 1
    )
    notes += [*grid.notes, *layout.notes]

    def cells_of(name: str) -> list[str]:
        place = names.index(name)
        return [row.cells[place] for row in layout.body]

    def numerals_of(name: str, cells: list[str]) -> Numerals | None:
        """Never kept for every column at once: they take ten times the room of the numbers."""
        if not is_number.get(name, True):
            return None
        read = read_numerals(list(tally := Counter(cells)))
        is_numeric = name in is_number or holds_numbers(tally, read.under(read.evident or "point"))
        return read if is_numeric else None

    @cache
    def evident_marks() -> set[Decimal | None]:
        every = (numerals_of(name, cells_of(name)) for name in names)
        return {read.evident for read in every if read} - {None}

    columns, faults, merged, marks = [], {}, False, set()
    for name, header, column in zip_longest(names, headers, map(cells_of, names)):
        if (read := numerals_of(name, column)) is None:
            words, slips = _word_column(name, column, choices.merge_case and not grid.declared)
            columns.append(words)
            notes += _word_notes(words, slips)
            merged |= bool(slips)
            continue
        marks |= {read.evident} - {None}
        values = read.under(_decimal_mark(name, read, evident_marks, grid, choices, notes))
        columns.append(replace(number_column(name, header, column, values), unit=read.unit))
        if read.unit:
            notes.append(
                f"The unit {excerpt(read.unit)} is taken off the numbers in {excerpt(name)}."
            )
        if cell := read.first_fraction:
            notes.append(
                f"In {excerpt(name)}, {excerpt(cell)} is read as a fraction, {values[cell]:g}."
            )
        if (fault := first_fault(name, lines, column, values)) and name in is_number:
            notes.append(f"{fault} Such cells count as missing.")
        elif fault:
            faults[name] = f"{fault} Correct it, leave the column out, or set its type."

    data = choose(Dataset(title, tuple(columns), None, (), measured=True), choices)
    unused = [c for c in data.columns if c.flag and c.name not in (data.target, *data.features)]
    notes += [
        f"{excerpt(column.name)} is left out: {FLAG_REASONS[column.flag]}." for column in unused
    ]
    commas = marks == {"comma"} or (grid.separator == ";" and not marks)
    decimal = choices.decimal or ("comma" if commas else "point")
    return Reading(data, bool(headers), tuple(notes), faults, merged, lines, decimal)


def _word_column(name: str, cells: Sequence[str], merge: bool) -> tuple[Column, dict[str, str]]:
    tally = Counter(cells)
    flag = word_flag(tally)
    slips = slips_of(tally) if merge and flag in ("", "identifier") else {}
    words = {cell: unguarded(slips.get(cell, cell)) for cell in tally}
    return Column.of_words(
        name, [words[cell] for cell in cells], "" if slips and len(cells) <= HAND_SIZED else flag
    ), slips


def _word_notes(column: Column, slips: Mapping[str, str]) -> Iterator[str]:
    if slips:
        readings = [f"{excerpt(slip)} is read as {excerpt(word)}" for slip, word in slips.items()]
        yield (
            f"In {excerpt(column.name)}, "
            f"{', '.join(readings[:5])}{', and so on' * (len(slips) > 5)}."
        )
    spanning = next((word for word in column.words or () if "\n" in word), None)
    if spanning and not column.flag:
        yield f"A quoted cell in {excerpt(column.name)} spans several lines: {excerpt(spanning)}."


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


def _decimal_mark(
    name: str,
    read: Numerals,
    evident_marks: Callable[[], set[Decimal | None]],
    grid: Grid,
    choices: Choices,
    notes: list[str],
) -> Decimal:
    """The user's, the column's own, the other columns', or else the likelier, with a note."""
    if mark := choices.decimal or read.evident:
        return mark
    if (cell := read.doubtful) is None:
        return "point"
    evident, typed_with_commas = evident_marks(), "," in cell or not grid.sheets
    if evident == {"comma"} and typed_with_commas:
        mark = "comma"
    else:
        mark = "comma" if "," in cell and grid.separator == ";" and not evident else "point"
    if "," in cell or mark == "comma" or (grid.separator == ";" and not evident):
        other: Decimal = "comma" if mark == "point" else "point"
        notes.append(
            f"In {excerpt(name)}, {excerpt(cell)} is read as {read.under(mark)[cell]:g}. "
            f"If it means {read.under(other)[cell]:g}, set the decimal mark to {other}."
        )
    return mark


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


def choose(data: Dataset, choices: Choices) -> Dataset:
    """By default, the last usable column is the target and the other usable ones are features."""
    if choices.target is None:
        target = _likely_target(data)
    elif choices.target == "none" and "none" not in data.names:
        target = None
    else:
        target = pick(data.names, choices.target)
    if choices.features is None:
        features = [
            column.name for column in data.columns if not column.flag and column.name != target
        ]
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
