"""The settings of the normal interval."""

from chalkstep.algorithms.core.settings import Numbers
from chalkstep.algorithms.probability.normal import measure_interval
from chalkstep.settings import Extent, control

from ..topic import TopicSettings, topic_is

SHOWN = topic_is("normal")


class NormalSettings(TopicSettings, of=[measure_interval]):
    mean: float = control("Mean μ", main=True, extent=Extent(-10, 10), shown=SHOWN)
    sd: float = control("Standard deviation σ", main=True, extent=Extent(0.1, 100), shown=SHOWN)
    interval: Numbers = control(
        "Interval a, b",
        "Its two ends, typed or dragged.",
        main=True,
        shown=SHOWN,
        default=(-1.0, 1.0),
    )
