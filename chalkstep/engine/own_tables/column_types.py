"""The strokes that turn a column of words into numbers, or the reverse."""

from chalkstep.inputs.dataset import Dataset
from chalkstep.inputs.typed_cells import as_cell, now_holds_numbers, read_as_numbers

from ..protocol.state import Stroke
from ..strokes import Edited


def retyped(table: Edited, words: set[str]) -> list[Stroke]:
    """Returns the strokes after which just these columns hold words."""
    strokes = []
    for column in table.data.columns:
        if column.words is not None and column.name not in words:
            strokes.append(_into_numbers(table, column.name))
        elif column.words is None and column.name in words:
            strokes.append(Stroke([column.name], [], words=[column.name]))
    return strokes


def mended_columns(before: Dataset, after: Edited) -> list[Stroke]:
    """Returns the strokes that make a column numeric again, once the typo that made it words has
    gone."""
    return [
        _into_numbers(after, column.name)
        for column in after.data.columns
        if column.words is not None and now_holds_numbers(before[column.name], column)
    ]


def _into_numbers(table: Edited, name: str) -> Stroke:
    """Returns a stroke that makes a column numeric. It lists every value, so that a stored table
    does not depend on a later release's reader."""
    column = read_as_numbers(name, table.data[name].texts())
    cells = zip(table.ids.tolist(), column.values, strict=True)
    rows = [(row, [as_cell(value)]) for row, value in cells]
    return Stroke([name], rows, numbers={name: column.unit})
