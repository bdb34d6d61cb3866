"""A grid as a dataset, with a note of every guess and a way to overrule it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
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
MAY_MARK_GAPS = {"?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null"}


@dataclass(frozen=True)
class Reading:
    """`faults` holds, for a column in use, a cell that is neither a number nor missing among
    numbers. `decimal`, `code_page` and `gaps` are the conventions in which to read rows to
    predict."""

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
    if data.target and not grid.declared:
        data = _without_unknown_answers(data, data[data.target])
    faults = {n: fault for n, fault in reader.faults.items() if n in (data.target, *data.features)}
    # A column that is not in use loses none of its stray text.
    kept = (
        Column.of_words(c.name, reader.cells(c.name), c.flag)
        if c.name in reader.faults.keys() - faults
        else c
        for c in data.columns
    )
    possible_gaps = [] if grid.declared else _possible_gaps(data)
    commas = reader.marks == {"comma"} or (grid.separator == ";" and not reader.marks)
    return Reading(
        replace(data, columns=tuple(kept)),
        reader.layout.header is not None,
        (*_file_notes(grid), *reader.layout.notes, *reader.notes, *_doubts(data, possible_gaps)),
        faults,
        bool(reader.merged),
        reader.lines,
        choices.decimal or ("comma" if commas else "point"),
        choices.code_page if grid.encoding in ("", *UNICODE) else grid.encoding,
        choices.gaps,
        possible_gaps,
    )


def _without_unknown_answers(data: Dataset, target: Column) -> Dataset:
    """An exercise marks the row to be predicted with a question mark, which is no class."""
    if "?" not in (target.words or ()):
        return data
    known = Column.of_words(target.name, ["" if text == "?" else text for text in target.texts()])
    return replace(data, columns=tuple(known if c is target else c for c in data.columns))


def _possible_gaps(data: Dataset) -> list[str]:
    return sorted(
        {word for c in data.columns for word in MAY_MARK_GAPS.intersection(c.words or ())}
    )


def _doubts(data: Dataset, possible_gaps: list[str]) -> Iterator[str]:
    for name in data.features:
        if not data[name].flag and may_be_identifier(data[name]):
            yield (
                f"{excerpt(name)} is a feature, though it may be an identifier: its long numbers "
                "nearly all differ."
            )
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
