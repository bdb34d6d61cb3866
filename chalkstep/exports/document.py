"""The blocks that only a document has."""

from collections.abc import Sequence
from typing import Literal

from chalkstep.figures.drawing import Drawing
from chalkstep.vocabulary.blocks import Block

Format = Literal["html", "latex", "markdown"]
SUFFIXES: dict[Format, str] = {"html": ".html", "latex": ".tex", "markdown": ".md"}
# A comment near the start of a file, by which it is known again.
SIGNATURE = "Written by Chalkstep"


class Heading(Block):
    """A heading, of `level` 1 for a title, 2 for a section, and 3 for a step."""

    text: str
    level: int = 2


class Figure(Block):
    drawing: Drawing
    caption: str = ""


class Link(Block):
    text: str
    url: str


class Blanks(Block):
    """A line to write on after each label."""

    labels: Sequence[str]
    is_long: bool = False


class Boxes(Block):
    """A box to tick before each label."""

    lead: str
    labels: Sequence[str]


class PrintedPage(Block):
    """A printed page of its own."""

    blocks: Sequence[Block]


class Room(Block):
    """Space to work in, which takes some `shares` of what is left on the page."""

    shares: int


class Together(Block):
    """Blocks that stand under a rule, and are never split between pages."""

    blocks: Sequence[Block]


class Beside(Block):
    """Blocks that stand side by side, where there is room."""

    left: Sequence[Block]
    right: Sequence[Block]
