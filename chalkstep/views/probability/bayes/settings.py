"""The settings of Bayes' rule."""

from typing import Annotated, Literal

from chalkstep.algorithms.core.settings import Numbers, Range
from chalkstep.algorithms.probability.bayes import diagnose
from chalkstep.settings import Extent, control

from ..topic import TopicSettings, topic_is


def _is_screening(settings: "BayesSettings") -> bool:
    return settings.topic == "bayes" and not settings.has_hypotheses


class BayesSettings(TopicSettings, of=[diagnose]):
    prevalence: float = control(
        "Prevalence",
        "The share of people who are ill: the prior.",
        main=True,
        extent=Extent(0.0001, 1),
        shown=_is_screening,
    )
    sensitivity: float = control(
        "Sensitivity", "The share of the ill who test positive.", main=True, shown=_is_screening
    )
    specificity: float = control(
        "Specificity", "The share of the well who test negative.", main=True, shown=_is_screening
    )
    result: Literal["positive", "negative"] = control("Your result", shown=_is_screening)
    people: Annotated[int, Range(10, 1_000_000)] = control(
        "People",
        "The size of the crowd. Counts are expected values, so they need not be whole.",
        shown=_is_screening,
        default=1000,
    )
    priors: Numbers = control(
        "Priors",
        "For any number of hypotheses, in place of the test: say 0.5, 0.3, 0.2.",
        shown=topic_is("bayes"),
        default=(),
    )
    likelihoods: Numbers = control(
        "Likelihoods",
        "The probability, or the density, of the evidence under each hypothesis.",
        shown=topic_is("bayes"),
        default=(),
    )

    @property
    def has_hypotheses(self) -> bool:
        return self.topic == "bayes" and bool(self.priors or self.likelihoods)
