"""The settings of the joint table."""

from typing import Annotated, Literal

from chalkstep.algorithms.core.settings import Numbers, Range
from chalkstep.algorithms.probability.joint import read_table
from chalkstep.settings import control

from ..topic import TopicSettings, topic_is

MOST_VALUES = 4
EXAMPLE = (0.4, 0.2, 0.3, 0.1)
SHOWN = topic_is("joint")


class JointSettings(TopicSettings, of=[read_table]):
    given: Literal["x", "y"] = control(
        "Condition on",
        "The variable whose value is known.",
        main=True,
        names={"x": "x, the row: P(y | x)", "y": "y, the column: P(x | y)"},
        shown=SHOWN,
    )
    # The panels set these two: the cells row by row, and how many there are in a row.
    joint: Numbers = control(shown=SHOWN, default=EXAMPLE)
    columns: Annotated[int, Range(2, MOST_VALUES)] = control(shown=SHOWN, default=2)
