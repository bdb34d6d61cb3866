"""Tables with a number for each of a layer's units or weights."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

from chalkstep.algorithms.core.steps import Array
from chalkstep.vocabulary.blocks import Block, Cell, Note, Table
from chalkstep.vocabulary.text import num, superscript

from .setup import Setup

MOST_TERMS = 8
MOST_COLUMNS_IN_FULL = 5


def weight_tables(setup: Setup, layer: int, numbers: Array, title: str) -> Iterator[Block]:
    """Yields a titled table, with a number for each of a layer's biases and weights."""
    sources = setup.unit_names(layer - 1)
    cut = f", for the first {MOST_TERMS} inputs" if len(sources) > MOST_TERMS else ""
    yield Note(f"{title} {setup.layer_name(layer)}{cut}:")
    shown = slice(0 if setup.network.intercept else 1, 1 + MOST_TERMS)
    rows = zip(setup.unit_names(layer), numbers[:, shown], strict=True)
    head = ["into", *[setup.notation.text("$b"), *sources][shown]]
    yield Table(head, [[n, *map(num, row)] for n, row in rows])


def short(value: float, figures: int) -> str:
    """Writes a number to a few figures. However small it is, it is not written as zero."""
    if not 0 < abs(value) < 10 ** (figures - 1):
        return num(value)
    digits, power = f"{value:.{figures - 1}e}".split("e")
    if int(power) >= -3:
        return num(float(f"{digits}e{power}"))
    return f"{num(float(digits))}×10{superscript(int(power))}"


def table_of(corner: str, names: list[str], rows: Mapping[str, Array]) -> Table:
    """Returns a table with these rows. To fit, a wide one keeps to three figures, and scales up
    any row of small numbers."""
    cells = []
    for name, values in rows.items():
        largest = abs(values).max()
        if len(names) <= MOST_COLUMNS_IN_FULL:
            cells.append([name, *map(num, values.ravel())])
        elif 1e-300 < largest < 0.01:
            power = -math.floor(math.log10(largest))
            scaled = (short(value * 10.0**power, 3) for value in values.ravel())
            cells.append([f"{name} × 10{superscript(power)}", *scaled])
        else:
            cells.append([name, *(short(value, 3) for value in values.ravel())])
    return Table([corner, *names], cells)


def by_unit(setup: Setup, layer: int, rows: Mapping[str, Array]) -> Table:
    """Returns a table with a column for each unit. The one that is worked out is lit, and a click
    chooses another."""
    table, worked = table_of("", setup.unit_names(layer), rows), setup.worked_unit(layer)
    cells = [
        Cell(row, unit + 1, "Work out this unit", unit == worked, {"unit": str(unit + 1)})
        for row in range(len(rows))
        for unit in range(min(MOST_TERMS, setup.network.widths[layer]))
    ]
    return replace(table, cells=cells)
