"""A table's cells as a dataset, with a note of every guess and a way to overrule it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from ..counts import likely_counts, repeated_rows
from ..dataset import BadInput, Column, Dataset, excerpt, pick
from ..images import label_before_pixels
from ..pairs import with_informative_axes
from ..targets import last_usable, named_target
from .choices import Choices
from .column_reader import ColumnReader
from .encodings import UNICODE, WESTERN, encoding_name
from .files import read_grid
from .flags import flags_of, may_be_identifier
from .grid import Grid
from .numerals import UNKNOWN_ANSWERS, Decimal
from .raw_table import RawTable

MAY_MARK_GAPS = {"?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null"}


@dataclass(frozen=True)
class Reading:
    """A dataset that has been read, with what the reader assumed. `faults` holds, for a column in
    use, a cell that is neither a number nor missing among numbers. `decimal`, `code_page` and
    `gaps` are the conventions in which to read rows to predict. `target_guess` says how the target
    was chosen, if nobody named it."""

    data: Dataset
    has_header: bool = True
    notes: tuple[str, ...] = ()
    faults: Mapping[str, str] = field(default_factory=dict)
    merged: bool = False
    lines: Sequence[int] = ()
    decimal: Decimal = "point"
    code_page: str = WESTERN
    gaps: Collection[str] = ()
    possible_gaps: Sequence[str] = ()
    target_guess: str = ""

    @property
    def every_note(self) -> list[str]:
        return [self.target_guess, *self.notes] if self.target_guess else list(self.notes)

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
    reader = ColumnReader(RawTable.in_grid(grid, choices.header), choices)
    reading = read_columns(reader, title)
    notes = (*_file_notes(grid), *_spanning_cells(grid), *reading.notes)
    code_page = choices.code_page if grid.encoding in ("", *UNICODE) else grid.encoding
    return replace(reading, notes=notes, code_page=code_page)


def read_columns(reader: ColumnReader, title: str) -> Reading:
    reader = _with_counts_spelt_out(reader)
    table, choices = reader.table, reader.choices
    columns = [reader.column(name) for name in table.names]
    flags = flags_of(columns, table.headers or [None] * len(columns))
    flagged = (
        replace(column, flag=column.flag or reader.flag(column, flag))
        for column, flag in zip(columns, flags, strict=True)
    )
    data = choose(Dataset(title, tuple(flagged), None, (), measured=True), choices, reader.roles)
    if data.target and data.target not in reader.declared_kinds:
        data = _without_unknown_answers(data, data[data.target])
    # Notes and faults quote cells, and those of other columns must go no further.
    in_use = [name for name in data.names if name in (data.target, *data.features)]
    faults = {name: reader.first_faults[name] for name in in_use if name in reader.faults}
    guesses = [guess.told for name in in_use for guess in reader.guesses[name]]
    # A column that is not in use loses none of its stray text.
    kept = (
        Column.of_words(column.name, reader.cells(column.name), column.flag)
        if column.name in reader.faults.keys() - faults
        else column
        for column in data.columns
    )
    possible_gaps = _possible_gaps([data[name] for name in in_use], reader.declared_kinds)
    commas = reader.marks == {"comma"} or (table.separator == ";" and not reader.marks)
    is_named = choices.target is not None or "target" in reader.roles.values()
    return Reading(
        with_informative_axes(replace(data, columns=tuple(kept))),
        has_header=table.headers is not None,
        notes=(*table.notes, *guesses, *_doubts(data, possible_gaps)),
        faults=faults,
        merged=bool(reader.merged),
        lines=table.lines,
        decimal=choices.decimal or ("comma" if commas else "point"),
        gaps=choices.gaps,
        possible_gaps=possible_gaps,
        target_guess="" if is_named else _target_guess(data),
    )


def _with_counts_spelt_out(reader: ColumnReader) -> ColumnReader:
    """Repeats the rows before anything is guessed, so that the table is read as the long one
    would be."""
    table, choices = reader.table, reader.choices
    declared = [name for name, role in reader.roles.items() if role == "counts"]
    if not (
        names := [*dict.fromkeys(pick(table.names, one) for one in declared or choices.counts)]
    ):
        return reader
    counts, others = [*map(reader.column, names)], [n for n in table.names if n not in names]
    for fault in reader.first_faults.values():
        raise BadInput(fault)
    rows, classes = repeated_rows(counts, others)

    def named(column: str) -> str:
        """Positions are those in the file, where the counts still have their columns."""
        found = pick([*table.names, *(one.name for one in classes)], column)
        if found in names:
            raise BadInput(f"{excerpt(found)} holds counts, so it is no target or feature.")
        return found

    choices = replace(
        choices,
        target=choices.target if choices.target in (None, "none") else named(choices.target or ""),
        features=choices.features and [*map(named, choices.features)],
        kinds={one: kind for one, kind in reader.kinds.items() if one in others},
    )
    told = f"Each row is repeated as often as its counts say, which makes {len(rows):,} rows."
    whole = replace(table.repeated(rows, others, classes), notes=(*table.notes, told))
    return ColumnReader(whole, choices)


def _without_unknown_answers(data: Dataset, target: Column) -> Dataset:
    if UNKNOWN_ANSWERS.isdisjoint(target.words or ()):
        return data
    texts = ["" if text in UNKNOWN_ANSWERS else text for text in target.texts()]
    known = Column.of_words(target.name, texts)
    return replace(data, columns=tuple(known if c is target else c for c in data.columns))


def _possible_gaps(columns: list[Column], declared: Collection[str]) -> list[str]:
    guessed = [column.words or () for column in columns if column.name not in declared]
    return sorted({word for words in guessed for word in MAY_MARK_GAPS.intersection(words)})


def _target_guess(data: Dataset) -> str:
    if not data.target:
        return ""
    reason = "as the last usable column"
    if named_target(data) is data[data.target]:
        reason = "by its name"
    elif label_before_pixels(data) is data[data.target]:
        reason = "as the others look like pixels"
    return f"{excerpt(data.target)} is guessed to be the target, {reason}."


def _spanning_cells(grid: Grid) -> Iterator[str]:
    """Yields a note for cells that span lines, because a stray quote makes one cell of several
    rows."""
    rows = grid.rows if grid.separator else []
    if line := next((line for line, cells in rows if "\n" in "".join(cells)), None):
        yield f"A quoted cell spans several lines, from line {line}."


def _doubts(data: Dataset, possible_gaps: list[str]) -> Iterator[str]:
    for name in data.features:
        if not data[name].flag and may_be_identifier(data[name]):
            yield (
                f"{excerpt(name)} is a feature, though it may be an identifier: its long numbers "
                "nearly all differ."
            )
    for names in likely_counts(data):
        quoted = " and ".join(map(excerpt, names[:3]))
        yield f"To repeat each row as often as it occurs, name {quoted} as the counts."
    if possible_gaps:
        words = " or ".join(map(excerpt, possible_gaps))
        yield f"Among words, {words} is read as a word of its own, unless you name it as a gap."


def _file_notes(grid: Grid) -> Iterator[str]:
    if grid.encoding not in ("", "utf-8"):
        yield (
            f"The text is read as {encoding_name(grid.encoding)}. "
            "If letters look wrong, set the encoding."
        )
    if len(grid.sheets) > 1:
        yield f"Read the sheet {excerpt(grid.sheet)}, of {len(grid.sheets)}."
    yield from grid.notes


def choose(data: Dataset, choices: Choices, roles: Mapping[str, str] = {}) -> Dataset:
    """Chooses the target and the features. By default the target is guessed, and the other usable
    columns are features. The `roles` that a file declares come before any guess."""
    if choices.target is None:
        taken = {pick(data.names, name) for name in choices.features or ()}
        declared = next((name for name, role in roles.items() if role == "target"), None)
        target = declared if declared and declared not in taken else _likely_target(data, taken)
    elif choices.target == "none" and "none" not in data.names:
        target = None
    else:
        target = pick(data.names, choices.target)
    if choices.features is None:
        usable = (c.name for c in data.columns if not c.flag or roles.get(c.name) == "feature")
        features = [name for name in usable if name != target]
    else:
        features = [pick(data.names, name) for name in choices.features]
    return replace(data, target=target).with_features(features)


def _likely_target(data: Dataset, taken: set[str]) -> str | None:
    others = replace(data, columns=tuple(c for c in data.columns if c.name not in taken))
    if not others.columns:
        return None
    column = named_target(others) or label_before_pixels(others) or last_usable(others)
    return column.name if column else None
