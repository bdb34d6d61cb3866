"""The panels in which the user types a table and changes its size."""

from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.core.settings import write_number
from chalkstep.algorithms.core.steps import Array
from chalkstep.vocabulary.blocks import Block, Cell, Offer, Table
from chalkstep.vocabulary.panels import Panel, Sheet

from .. import weights
from .settings import MOST_VALUES


def heading(table: Array) -> list[str]:
    return ["", *(f"y = {y}" for y in range(table.shape[1]))]


def table_offer(label: str, table: Array) -> Offer:
    cells = weights.setting_to(label, "joint", table.flat).patch
    return Offer(label, {**cells, "columns": str(table.shape[1])})


def editor_panels(table: Array) -> Iterator[Panel]:
    typed = tuple(table.ravel().tolist())
    rows = [[f"x = {x}", *map(write_number, row)] for x, row in enumerate(table)]
    cells = [
        Cell(x, y + 1, f"x = {x}, y = {y}", setting="joint", values=typed, slot=slot)
        for slot, (x, y) in enumerate(np.ndindex(table.shape))
    ]
    yield Sheet("cells", "Type your own table", [Table(heading(table), rows, cells=cells)])
    yield Sheet("size", "Rows and columns", list(_resizings(table)))


def _resizings(table: Array) -> Iterator[Block]:
    for axis, line in enumerate(["row", "column"]):
        size = table.shape[axis]
        if size < MOST_VALUES:
            yield table_offer(f"Add a {line}", np.insert(table, size, 0, axis))
        if size > 2:
            yield table_offer(f"Remove the last {line}", np.delete(table, -1, axis))
