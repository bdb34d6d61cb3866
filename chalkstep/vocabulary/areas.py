"""Marks that shade regions with exact edges, which hold at any zoom.

Their coordinates are shares of the mark's `window`, from 0 at its left or bottom to 1 at its right
or top. Single precision then places them well, however far the window is from the origin.
"""

from collections.abc import Sequence

from chalkstep.algorithms.core.steps import Array

from .marks import Mark, Part, Style

# Regions go on for this many windows beyond each side of their own.
REACH = 50


class Outline(Part):
    """Closed loops, whose `corners` (n × 2) follow one another. Each loop stops before one of the
    `ends`. A loop inside another is a hole."""

    corners: Array
    ends: Array


class Area(Part):
    """A class's region. Each of its `cores` lies within the one before, and is shaded deeper."""

    colour: int
    outline: Outline
    cores: Sequence[Outline] = ()


class Areas(Mark):
    """Regions as polygons, with a line of this `style` round each. They are shaded to the first of
    the `depths`, and their cores to the others. With no depths, only the lines are drawn."""

    window: Sequence[Sequence[float]]
    areas: Sequence[Area]
    depths: Sequence[float]
    style: Style = "guide"


def corners_in(areas: Sequence[Area]) -> int:
    return sum(len(one.corners) for area in areas for one in (area.outline, *area.cores))


class Tiles(Part):
    """Rectangles, each with a row of `edges` (left, right, bottom and top) and a colour. Each is
    worth `weight`."""

    edges: Array
    colours: Array
    weight: float = 1.0


class Mosaic(Mark):
    """Layers of tiles. Each place takes the colour whose tiles are worth most there, or of colours
    that tie, the first in `colours`. Its shade goes from the first of the `depths` to the second,
    as its lead over the next colour goes from nothing to all the layers' weight."""

    window: Sequence[Sequence[float]]
    layers: Sequence[Tiles]
    colours: Sequence[int]
    depths: tuple[float, float]
