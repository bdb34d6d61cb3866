"""The people who are tested, and the two pictures of them."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.probability.bayes import (
    Screening,
    likelihoods,
)
from chalkstep.vocabulary.marks import NEUTRAL, SOLID, Box, Mark, Text
from chalkstep.vocabulary.text import num, percent

from ..bars import segment
from .settings import BayesSettings

COLOURS = {"ill": 5, "well": 0}
FAINT = 0.35
STRIP = (-0.31, -0.22)


def as_percent(share: float) -> str:
    """Writes a percentage, with more decimals near 0 and 100, so that rare differs from never."""
    return percent(share) if 0.1 <= share <= 0.99 else f"{num(100 * share)}%"


class Crowd:
    """`priors` has each group's share of everyone, and `rates` its chance of the `result`."""

    def __init__(self, settings: BayesSettings) -> None:
        self.size, self.result = settings.people, settings.result
        self.opposite = "negative" if self.result == "positive" else "positive"
        rates = likelihoods(settings.sensitivity, settings.specificity, self.result)
        self.priors = {"ill": settings.prevalence, "well": 1 - settings.prevalence}
        self.rates = dict(zip(self.priors, rates, strict=True))

    def people(self, share: float) -> str:
        """Writes how many people a share of everyone is."""
        return num(share * self.size)

    @cached_property
    def counts(self) -> Array:
        """Expected counts. Rows are the ill and the well; columns, the result and its opposite."""
        shares = [
            self.priors[group] * np.array([rate, 1 - rate]) for group, rate in self.rates.items()
        ]
        return np.asarray(self.size * np.array(shares)).round(9)

    def areas(self, known: Screening) -> Iterator[Mark]:
        """Draws everyone as a square. The ill are on the left, and those with the result below."""
        for group, both, (left, right) in [
            ("ill", known.ill_with, (0, known.ill)),
            ("well", known.well_with, (known.ill, 1)),
        ]:
            yield Box((left, right, 0, 1), COLOURS[group], FAINT)
            if both is not None:
                yield Box((left, right, 0, self.rates[group]), COLOURS[group], SOLID)
        yield Text((0, 1.05), f"{self.people(known.ill)} ill", "left")
        yield Text((1, 1.05), f"{self.people(1 - known.ill)} well", "right")
        if known.ill_with is not None:
            yield Text((0, -0.05), f"{self.people(known.ill_with)} ill, {self.result}", "left")
        if known.well_with is not None:
            text = f"{self.people(known.well_with)} well, {self.result}"
            yield Text((1, -0.05), text, "right")
        if known.evidence and known.ill_with is not None:
            cut = known.ill_with / known.evidence
            yield Text((0.5, -0.16), f"The {self.people(known.evidence)} who test {self.result}")
            yield Box((0, cut, *STRIP), COLOURS["ill"], SOLID)
            yield Box((cut, 1, *STRIP), COLOURS["well"], SOLID)
        if known.posterior is not None:
            yield Text((0, -0.37), f"{as_percent(known.posterior)} ill", "left")
            yield Text((1, -0.37), f"{as_percent(1 - known.posterior)} well", "right")

    def tree(self, known: Screening) -> Iterator[Mark]:
        yield Text((0.5, 0.92), f"{self.people(1)} people")
        for group, x, both in [("ill", 0.25, known.ill_with), ("well", 0.75, known.well_with)]:
            yield segment((0.5, 0.84), (x, 0.66), "guide")
            yield Text((x, 0.58), f"{self.people(self.priors[group])} {group}")
            if both is None:
                continue
            leaves = [
                (x - 0.12, both, self.result, COLOURS[group]),
                (x + 0.12, self.priors[group] - both, self.opposite, NEUTRAL),
            ]
            for at, share, result, colour in leaves:
                yield segment((x, 0.5), (at, 0.32), "guide")
                yield Box((at - 0.1, at + 0.1, 0.04, 0.32), colour, 0 if colour == NEUTRAL else 1.2)
                yield Text((at, 0.24), self.people(share))
                yield Text((at, 0.12), result)
