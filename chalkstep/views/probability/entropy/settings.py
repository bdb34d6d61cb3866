"""The settings of entropy: the weights of two distributions."""

from chalkstep.algorithms.core.settings import Numbers
from chalkstep.settings import control

from ..topic import TopicSettings, topic_is

SHOWN = topic_is("entropy")


class EntropySettings(TopicSettings):
    p: Numbers = control(
        "True distribution p",
        "Two to six weights, typed or dragged.",
        main=True,
        shown=SHOWN,
        default=(0.5, 0.25, 0.125, 0.125),
    )
    q: Numbers = control(
        "Model q",
        "A weight for each outcome. Left empty, all are equal.",
        main=True,
        shown=SHOWN,
        default=(),
    )
