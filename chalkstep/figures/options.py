"""What may be chosen about a figure."""

from chalkstep.algorithms.core.steps import Record

from .geometry import Rect
from .looks import Palette
from .plot import EDGE


class Options(Record):
    """How a figure is drawn. Without its `answer`, a figure has the data and what the problem
    gives, such as a query or the starting centres. `numbers` puts each point's beside it. A figure
    is legible in black and white in any case; without `colour`, it has no other ink.

    A tree or a table takes the size that it needs. It also keeps room for the run's other steps,
    unless it stands `alone`.
    """

    answer: bool = True
    numbers: bool = False
    colour: bool = True
    width: float = 640
    height: float = 480
    alone: bool = False

    @property
    def palette(self) -> Palette:
        return Palette(self.colour)

    @property
    def room(self) -> Rect:
        return Rect(0, 0, self.width, self.height).grown(-EDGE)
