"""A picture as plain shapes, which SVG and TikZ can both write.

Lengths are CSS pixels, 96 to the inch, from the top left. Colours are written "#rrggbb". Nothing
needs clipping, as every shape is already cut to its plot.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from chalkstep.algorithms.core.steps import Array, Record

Anchor = Literal["left", "center", "right"]
# How far a line of text's middle is above its baseline, as a share of its size.
RISE = 0.35


class Pen(NamedTuple):
    colour: str
    width: float = 1.0
    dash: tuple[float, ...] = ()


class Paint(NamedTuple):
    """A shape's outline and fill. The `opacity` is the fill's."""

    pen: Pen | None = None
    fill: str | None = None
    opacity: float = 1.0


class Lines(Record):
    """Lines or polygons. Each piece is n × 2. Filled pieces are closed, and one inside another is a
    hole."""

    pieces: Sequence[Array]
    paint: Paint


class Disc(Record):
    x: float
    y: float
    radius: float
    paint: Paint


class Words(Record):
    """A line of text, whose middle is at `y`. If it is `upright`, it reads from the bottom up."""

    x: float
    y: float
    text: str
    size: float
    colour: str
    anchor: Anchor = "center"
    bold: bool = False
    upright: bool = False


Shape = Lines | Disc | Words


class Drawing(Record):
    """A figure as a list of shapes. The `description` is its alternative text. Later shapes lie
    over earlier ones."""

    width: float
    height: float
    description: str
    shapes: Sequence[Shape] = ()


def short(length: float) -> str:
    """Writes a length to a tenth of a pixel."""
    return f"{length:.1f}".removesuffix(".0")
