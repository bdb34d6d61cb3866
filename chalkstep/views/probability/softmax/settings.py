"""The settings of softmax."""

from chalkstep.algorithms.core.settings import Numbers
from chalkstep.settings import control

from ..topic import TopicSettings, topic_is


class SoftmaxSettings(TopicSettings):
    scores: Numbers = control(
        "Scores",
        "Two to six, typed or dragged.",
        main=True,
        shown=topic_is("softmax"),
        default=(2.0, 1.0, -1.0),
    )
