"""Bayes' rule on a medical test, as areas and as counts."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from random import Random
from typing import Annotated, Any, ClassVar

import numpy as np

from chalkstep.algorithms.core.settings import Range, declare, settings_of
from chalkstep.algorithms.core.steps import Step, Steps
from chalkstep.algorithms.probability.bayes import (
    Examined,
    Inverted,
    Pooled,
    Screening,
    diagnose,
    likelihoods,
)
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.controls import Control
from chalkstep.settings.sliders import Extent
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Offer, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import NEUTRAL, SOLID, Box, Mark, Text
from chalkstep.vocabulary.panels import Board, Panel
from chalkstep.vocabulary.questions import Quantity
from chalkstep.vocabulary.text import as_shown, in_full, num, percent

from .bars import segment
from .topic import Topic

PEOPLE = declare("people", Annotated[int, Range(10, 1_000_000)], 1000)
COLOURS = {"ill": 5, "well": 0}
FAINT = 0.35
STRIP = (-0.28, -0.18)


def _percent(share: float) -> str:
    """Near the ends, more decimals keep rare apart from never."""
    return percent(share) if 0.1 <= share <= 0.99 else f"{num(100 * share)}%"


class BayesRule(Topic):
    name = "bayes"
    title = "Bayes' rule"
    declared = (*settings_of(diagnose), PEOPLE)
    controls: ClassVar = {
        "prevalence": Control(
            "Prevalence",
            "The share of people who are ill: the prior.",
            main=True,
            extent=Extent(0.0001, 1),
        ),
        "sensitivity": Control("Sensitivity", "The share of the ill who test positive.", main=True),
        "specificity": Control(
            "Specificity", "The share of the well who test negative.", main=True
        ),
        "result": Control("Your result"),
        PEOPLE.name: Control(
            "People",
            "The size of the crowd. Counts are expected values, so they need not be whole.",
        ),
    }
    code = (diagnose,)
    last: Step[Any]

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.result, prevalence = settings["result"], settings["prevalence"]
        self.opposite = "negative" if self.result == "positive" else "positive"
        rates = likelihoods(settings["sensitivity"], settings["specificity"], self.result)
        self.priors = {"ill": prevalence, "well": 1 - prevalence}
        self.rates = dict(zip(self.priors, rates, strict=True))
        if not any(self.priors[group] * rate for group, rate in self.rates.items()):
            raise Refusal(
                f"With these settings nobody tests {self.result}, so nothing can follow from it.",
                Offer(f"Ask about a {self.opposite} result", {"result": self.opposite}),
            )

    @staticmethod
    def exercise(random: Random) -> str:
        prevalence = random.choice((0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4))
        sensitivity, specificity = random.sample((0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95), 2)
        return f"{prevalence=}&{sensitivity=}&{specificity=}&people=10000"

    def steps(self) -> Steps:
        names = (setting.name for setting in settings_of(diagnose))
        return diagnose(**{name: self.settings[name] for name in names})

    def stage(self) -> Board:
        return Board("stage", self.title, ((-0.01, 1.01), (-0.38, 1.1)))

    def panels(self) -> Iterator[Panel]:
        yield Board("counts", "Expected counts", ((0, 1), (0, 1)))

    def _people(self, share: float) -> str:
        return num(share * self.settings[PEOPLE.name])

    def frame(self, number: int, step: Step[Any]) -> Frame:
        marks, tree = list(self._areas(step.model)), list(self._tree(step.model))
        return replace(self._told(step), marks=marks, over={"counts": tree})

    def _told(self, step: Step[Any]) -> Frame:
        if isinstance(step, Examined):
            return self._examined(step)
        known, result, people = step.model, self.result, self._people
        if isinstance(step, Pooled):
            terms = map(num, (known.ill_with, known.well_with, known.evidence))
            return Frame(
                f"Altogether {people(known.evidence)} test {result}. Their share of "
                "everyone is the evidence. The strip at the bottom shows them alone.",
                [
                    formula(
                        r"P(@) = P(\text{ill}, @) + P(\text{well}, @) = @ + @ = @",
                        *(result, result, result, *terms),
                    )
                ],
            )
        if isinstance(step, Inverted):
            return self._inverted(known)
        return Frame(
            f"The square is {people(1)} people. Before any test, expect {people(known.ill)} to be "
            f"ill and {people(1 - known.ill)} well. That share, the prevalence, is the prior.",
            [
                formula(r"\text{prior } P(\text{ill}) = @", in_full(known.ill)),
                formula(r"P(\text{well}) = 1 - @ = @", num(known.ill), num(1 - known.ill)),
            ],
        )

    def _examined(self, step: Examined) -> Frame:
        group, result, prior = step.group, self.result, self.priors[step.group]
        both = prior * step.likelihood
        rate = "sensitivity" if group == "ill" else "specificity"
        is_right = (group == "ill") == (result == "positive")
        source = rf"\text{{{rate}}}" if is_right else rf"1 - \text{{{rate}}}"
        prompt = (
            f"The {group} group is {self._people(prior)} people, and the {rate} is "
            f"{in_full(self.settings[rate])}. How many of them do you expect to test {result}?"
        )
        people = self.settings[PEOPLE.name]
        worked = as_shown(prior * people) * step.likelihood
        return Frame(
            f"Of the {self._people(prior)} {group}, {_percent(step.likelihood)} test "
            f"{result}: {self._people(both)} {'true' if is_right else 'false'} {result}s.",
            [
                formula(
                    rf"\text{{likelihood }} P(@ \mid @) = {source} = @",
                    result,
                    group,
                    num(step.likelihood),
                ),
                formula(
                    r"\text{joint } P(@, @) = @ \cdot @ = @",
                    *(group, result, num(prior), num(step.likelihood), num(both)),
                ),
                formula(
                    r"\text{people} = @ \cdot @ = @",
                    *(self._people(prior), num(step.likelihood), self._people(both)),
                ),
            ],
            questions=[Quantity(prompt, ["people"], [both * people], [worked])],
        )

    def _inverted(self, known: Any) -> Frame:
        result, posterior = self.result, num(known.posterior)
        ill, well = self._people(known.ill_with), self._people(known.well_with)
        factors = num(known.ill), num(self.rates["ill"]), num(known.evidence)
        prompt = (
            f"{ill} ill and {well} well people test {result}. You test {result}. What is the "
            "probability that you are ill?"
        )
        counts = as_shown([known.ill_with, known.well_with] * np.array(self.settings[PEOPLE.name]))
        worked = counts[0] / counts.sum()
        return Frame(
            f"The square is {self._people(1)} people. The {self._people(known.evidence)} shaded "
            f"dark test {result}, and {ill} of those are ill. So Bayes' rule turns the prior, "
            f"{_percent(known.ill)}, into the posterior, {_percent(known.posterior)}.",
            [
                formula(
                    r"P(\text{ill} \mid @) = \frac{P(\text{ill}) \, P(@ \mid \text{ill})}{P(@)}"
                    r" = \frac{@ \cdot @}{@} = @",
                    *(result, result, result, *factors, posterior),
                ),
                formula(r"\text{by counts: } \frac{@}{@ + @} = @", ill, ill, well, posterior),
            ],
            questions=[Quantity(prompt, [f"P(ill | {result})"], [known.posterior], [worked])],
        )

    def _areas(self, known: Screening) -> Iterator[Mark]:
        """Everyone as a square: the ill on the left, and those with the result at the bottom."""
        for group, both, (left, right) in [
            ("ill", known.ill_with, (0, known.ill)),
            ("well", known.well_with, (known.ill, 1)),
        ]:
            yield Box((left, right, 0, 1), COLOURS[group], FAINT)
            if both is not None:
                yield Box((left, right, 0, self.rates[group]), COLOURS[group], SOLID)
        yield Text((0, 1.05), f"{self._people(known.ill)} ill", "left")
        yield Text((1, 1.05), f"{self._people(1 - known.ill)} well", "right")
        if known.ill_with is not None:
            yield Text((0, -0.05), f"{self._people(known.ill_with)} ill, {self.result}", "left")
        if known.well_with is not None:
            text = f"{self._people(known.well_with)} well, {self.result}"
            yield Text((1, -0.05), text, "right")
        if known.evidence and known.ill_with is not None:
            cut = known.ill_with / known.evidence
            yield Text((0.5, -0.135), f"The {self._people(known.evidence)} who test {self.result}")
            yield Box((0, cut, *STRIP), COLOURS["ill"], SOLID)
            yield Box((cut, 1, *STRIP), COLOURS["well"], SOLID)
        if known.posterior is not None:
            yield Text((0, -0.33), f"{_percent(known.posterior)} ill", "left")
            yield Text((1, -0.33), f"{_percent(1 - known.posterior)} well", "right")

    def _tree(self, known: Screening) -> Iterator[Mark]:
        yield Text((0.5, 0.92), f"{self._people(1)} people")
        for group, x, both in [("ill", 0.25, known.ill_with), ("well", 0.75, known.well_with)]:
            yield segment((0.5, 0.84), (x, 0.66), "guide")
            yield Text((x, 0.58), f"{self._people(self.priors[group])} {group}")
            if both is None:
                continue
            leaves = [
                (x - 0.12, both, self.result, COLOURS[group]),
                (x + 0.12, self.priors[group] - both, self.opposite, NEUTRAL),
            ]
            for at, share, result, colour in leaves:
                yield segment((x, 0.5), (at, 0.32), "guide")
                yield Box((at - 0.1, at + 0.1, 0.04, 0.32), colour, 0 if colour == NEUTRAL else 1.2)
                yield Text((at, 0.24), self._people(share))
                yield Text((at, 0.12), result)

    def outcome(self) -> str:
        return f"P(ill | {self.result}) = {num(self.last.model.posterior)}."

    def figures(self) -> dict[str, Any]:
        names = ("prior", "ill_and_result", "well_and_result", "evidence", "posterior")
        return {"result": self.result} | dict(
            zip(names, asdict(self.last.model).values(), strict=True)
        )
