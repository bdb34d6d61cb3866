"""Draws a joint table as a square, in which each probability is an area."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Literal

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.probability.joint import Joint
from chalkstep.vocabulary.marks import Box, Mark, Text
from chalkstep.vocabulary.text import num, percent

# The room that a letter and a line of text need in the square, on a phone or a projector.
LETTER, LINE = 0.023, 0.075
Places = Sequence[tuple[int, int]]


def places_in(table: Array, variable: str, value: int) -> Places:
    """Returns the cells of the row or column in which the variable has this value."""
    axis = "xy".index(variable)
    return [(x, y) for x, y in np.ndindex(table.shape) if (x, y)[axis] == value]


def square(known: Joint, given: str, other: str, lit: Places) -> Iterator[Mark]:
    """Draws a strip for each given value. Its height is the marginal, and the conditionals cut
    it into pieces."""
    areas, top = known.table / known.table.sum(), 1.0
    outlines = []
    for band in range(areas.shape["xy".index(given)]):
        places = places_in(known.table, given, band)
        if not (height := sum(areas[place] for place in places)):
            continue
        left, middle = 0.0, top - height / 2
        marginal = known.marginals(given)[band : band + 1]
        name = f"{given} = {band}"
        heading = [name, *map(num, marginal)]
        yield from _lines(heading, (-0.015, middle), 0.175, height, "right")
        shares = known.conditionals[band] if band < len(known.conditionals) else ()
        for value, place in enumerate(places):
            width = areas[place] / height
            edges = (left, left + width, top - height, top)
            if width:
                yield Box(edges, value, 1.7 if place in lit else 0.9, "guide")
                if place in lit:
                    outlines.append(Box(edges, style="focus"))
            lines = [f"{other} = {value}", num(known.table[place])]
            lines += [f"{percent(share)} of strip" for share in shares[value : value + 1]]
            yield from _lines(lines, (left + width / 2, middle), width, height, "center")
            left += width
        top -= height
    yield from outlines


def _lines(
    lines: Sequence[str],
    at: tuple[float, float],
    width: float,
    height: float,
    align: Literal["right", "center"],
) -> Iterator[Mark]:
    """Writes as many of the first lines as there is room for."""
    fitting = list(takewhile(lambda line: len(line) * LETTER <= width, lines[: int(height / LINE)]))
    for place, line in enumerate(fitting):
        yield Text((at[0], at[1] + LINE * ((len(fitting) - 1) / 2 - place)), line, align)
