"""What is measured at the start of a run, and after each update."""

from typing import Literal

from chalkstep.algorithms.gradient_descent.descent import Started, Updated, length
from chalkstep.algorithms.numerics.rounding import ROUNDING_ERROR

from .setup import Setup

Rise = Literal["overshot", "misled", "carried"]


class History:
    """`path` follows the two weights in `slots`, and `lengths` all of them but the biases."""

    def __init__(self, setup: Setup, slots: tuple[int, int]) -> None:
        self.width, self.slots = setup.width, slots
        self.path: list[tuple[float, float]] = []
        self.losses: list[float] = []
        self.lengths: list[float] = []
        self.overshoots = 0

    def add(self, step: Started | Updated) -> None:
        self.path.append((step.model[self.slots[0]], step.model[self.slots[1]]))
        self.losses.append(step.overall.loss)
        self.lengths.append(length(step.model.reshape(-1, self.width)[:, 1:].ravel()))
        if isinstance(step, Updated):
            self.overshoots += cause_of_rise(step) == "overshot"


def cause_of_rise(step: Updated) -> Rise | None:
    """A step that set off downhill went too far. Any other was sent uphill, by its batch's
    gradient or by those before."""
    before = step.measured
    if step.overall.loss <= before.overall.loss * (1 + ROUNDING_ERROR):
        return None
    move = step.model - before.model
    if move @ before.overall.gradient < 0:
        return "overshot"
    return "misled" if move @ before.on_batch.gradient < 0 else "carried"
