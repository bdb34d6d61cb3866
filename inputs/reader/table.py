"""A grid as a dataset, with a note of every guess and a way to overrule it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from ..dataset import BadInput, Column, Dataset, excerpt, pick
from .choices import Choices
from .column_reader import ColumnReader
from .encodings import UNICODE, WESTERN, encoding_name
from .files import read_grid
from .flags import flags_of, may_be_identifier
from .grid import Grid
from .numerals import Decimal

HAND_SIZED = 12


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
