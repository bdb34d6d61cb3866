"""The settings of the sigmoid."""

from chalkstep.algorithms.core.settings import Numbers
from chalkstep.settings import control

from ..topic import TopicSettings, topic_is


class SigmoidSettings(TopicSettings):
    # The score is a list of one number, because a handle on the stage drags an entry of a list.
    score: Numbers = control(
        "Score z", "Typed or dragged.", main=True, shown=topic_is("sigmoid"), default=(1.5,)
    )
