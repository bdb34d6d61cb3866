"""One step, as the player shows it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from chalkstep.algorithms.core.steps import Array, Record

from .blocks import Block
from .marks import Mark, Rings
from .questions import Question

# A table on the stage lists this many rows: its first, or the first of those in focus.
MOST_LISTED = 60


class Role(Record):
    """What some points have to do with a step: one text for them all, or one for each."""

    rows: Array | Sequence[int]
    texts: Sequence[str]


class Extra(Record):
    """A column that a step adds to a table on the stage: a text for each of some rows."""

    name: str
    rows: Array
    texts: Sequence[str]


class Frame(Record):
    """All that one step shows. `focus` lists the points to keep bright and `hollow` those held out;
    `sizes` (0 to 255) and `colours` restyle each point, and `columns` lights columns of a table on
    the stage. `over` holds, by panel name, marks for a chart, blocks for a sheet, or the branches
    to light in a diagram. While its `questions` are asked, the stage shows the `cue`, or else the
    step before. The panel that is its `subject` takes the large place. A step that `moves_on` is
    about other points than the step before, so its questions are asked with its own `focus` and
    `over`, and without that step's words.

    A point that belongs partly to several colours has a row of `shares`: a whole percentage for
    each colour in turn. Its colour is their blend, and its shape is still that of `colours`.

    On a stage with a gauge, `readings` has each point's place along it.

    The points that the sentence names (see prose.py) are numbered on the stage.
    """

    sentence: str
    working: Sequence[Block] = ()
    marks: Sequence[Mark] = ()
    over: Mapping[str, Sequence[Mark] | Sequence[Block] | Sequence[int]] | None = None
    focus: Array | None = None
    sizes: Array | None = None
    colours: Array | None = None
    hollow: Array | None = None
    columns: Sequence[int] = ()
    questions: Sequence[Question] = ()
    cue: Sequence[Mark] | None = None
    roles: Sequence[Role] = ()
    subject: str = ""
    moves_on: bool = False
    shares: Array | None = None
    extras: Sequence[Extra] = ()
    readings: Array | None = None

    def with_over(self, panel: str, parts: Sequence[Mark] | Sequence[Block]) -> "Frame":
        """Returns the frame with these marks or blocks over one more panel."""
        return replace(self, over={**(self.over or {}), panel: parts})


def table_focus(frame: Frame) -> Array | None:
    """Returns the rows to keep bright in a table. A table cannot draw rings, so ringed rows are
    kept bright instead."""
    ringed = [mark.rows for mark in frame.marks if isinstance(mark, Rings) and len(mark.rows)]
    return np.concatenate(ringed) if ringed and frame.focus is None else frame.focus


def rows_listed(frame: Frame, total: int) -> Array:
    """Returns the rows that a table on the stage may show at this step."""
    first, focus = np.arange(min(total, MOST_LISTED)), table_focus(frame)
    return first if focus is None else np.union1d(first, focus[:MOST_LISTED])
