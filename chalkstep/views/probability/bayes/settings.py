"""The settings of Bayes' rule."""

from typing import Annotated, Literal

from chalkstep.algorithms.core.settings import Range
from chalkstep.algorithms.probability.bayes import diagnose
from chalkstep.settings import Extent, control

from ..topic import TopicSettings, topic_is

SHOWN = topic_is("bayes")


class BayesSettings(TopicSettings, of=[diagnose]):
    prevalence: float = control(
        "Prevalence",
        "The share of people who are ill: the prior.",
        main=True,
        extent=Extent(0.0001, 1),
        shown=SHOWN,
    )
    sensitivity: float = control(
        "Sensitivity", "The share of the ill who test positive.", main=True, shown=SHOWN
    )
    specificity: float = control(
        "Specificity", "The share of the well who test negative.", main=True, shown=SHOWN
    )
    result: Literal["positive", "negative"] = control("Your result", shown=SHOWN)
    people: Annotated[int, Range(10, 1_000_000)] = control(
        "People",
        "The size of the crowd. Counts are expected values, so they need not be whole.",
        shown=SHOWN,
        default=1000,
    )
