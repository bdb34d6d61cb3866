"""The questions that Predict and a worksheet ask."""

import math
from collections.abc import Sequence
from dataclasses import field

from chalkstep.algorithms.core.steps import Array

from .marks import Part
from .prose import series
from .text import num


class Slip(Part):
    """A likely wrong answer, and a sentence on what leads to it: a common mistake, or another
    book's convention. Its `values` are a quantity's, or else the place of an option."""

    values: Sequence[float] | Array
    remark: str


class Question(Part):
    """A question that Predict asks before it shows the frame that holds it. Its answer is worked
    out in that frame, or else at the later step `answered_at`.

    While the frame's next question is asked, this one is recalled with its answer. A `recap` is a
    shorter prompt for that.
    """

    prompt: str
    answered_at: int | None = field(default=None, kw_only=True)
    recap: str = field(default="", kw_only=True)
    slips: Sequence[Slip] = field(default=(), kw_only=True)

    def __post_init__(self) -> None:
        """Drops the slips that happen to give the right answer here."""
        if self.slips:
            vars(self)["slips"] = [slip for slip in self.slips if self.is_slip(slip)]

    def is_slip(self, slip: Slip) -> bool:
        return True


class Choice(Question):
    """A multiple-choice question. Any of the `right` options counts, so ties are fair."""

    options: Sequence[str]
    right: Sequence[int]

    def is_slip(self, slip: Slip) -> bool:
        return slip.values[0] not in self.right

    @property
    def answer(self) -> str:
        right = [self.options[place] for place in self.right]
        return right[0] if len(right) == 1 else series(right, "or")


class Quantity(Question):
    """A question whose answer is some numbers. `worked` is what the rounded numbers on the page
    lead to, which is as right as `values`."""

    names: Sequence[str]
    values: Sequence[float]
    worked: Sequence[float] | Array = ()

    def is_slip(self, slip: Slip) -> bool:
        return not all(map(math.isclose, slip.values, self.values))

    @property
    def answer(self) -> str:
        pairs = zip(self.names, self.values, strict=True)
        return ", ".join(f"{name} = {num(value)}" for name, value in pairs)


class Selection(Question):
    """A question that is answered by clicking points: all of `rows`, and any or none of those
    `allowed` besides."""

    rows: Sequence[int]
    allowed: Sequence[int] = ()
