"""A coin's flips and a die's rolls on paper."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, TypeVar

import numpy as np

from chalkstep.algorithms.probability.draws import (
    Estimated,
)
from chalkstep.algorithms.probability.weights import sums_to_one
from chalkstep.contract import Fact, ask
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.questions import Question
from chalkstep.vocabulary.text import (
    count,
    from_log,
    in_full,
    listed,
    num,
)

from ..topic_paper import TopicPaper
from .coin import CoinView
from .die import DieView
from .rules import IN_ANY_ORDER, LIKELIHOOD, MAP, MLE, NOTATION
from .settings import CoinSettings, DieSettings
from .view import DrawsView, SettingsT

MOST_BY_HAND = 12

ViewT = TypeVar("ViewT", bound=DrawsView[Any])


class DrawsPaper(TopicPaper[ViewT, SettingsT]):
    """The key's table follows the outcome called `followed`. The worksheet asks for estimates of
    `asked_chances`, which are those of the first `outcomes_asked` outcomes, or else of them all."""

    tabulated = (Estimated,)
    followed: ClassVar[str]
    asked_chances: ClassVar[str]
    outcomes_asked: ClassVar[int | None] = None

    def _rules(self) -> Iterator[Block]:
        noun = self.view.noun
        yield Note(f"Its {count(len(self.view.outcomes), noun)}, in order:")
        yield Note(" ".join(self.view.letters[outcome] for outcome in self.view.outcomes))
        yield Note(
            f"An outcome comes up n times in N {noun}s, and the prior imagines it m times in M. "
            "Estimate its chance by maximum likelihood (MLE) and maximum a posteriori (MAP). Then, "
            f"at the {self.view.adjective} chances θ, find the likelihood L of this sequence, "
            "and the probability of its counts in any order."
        )
        yield NOTATION.formula(rf"{MLE}, \quad {MAP}, \quad {LIKELIHOOD}, \quad {IN_ANY_ORDER}")

    def columns(self) -> Mapping[str, str]:
        return {
            "draws": self.view.noun,
            "shows": "shows",
            "counts": "counts",
            "log_likelihood": "L",
            "followed_mle": f"MLE of {self.followed}",
            "followed_map": "MAP",
        }

    def answer(self) -> Iterator[Block]:
        tally, last = self.known, self.view.last
        lines = {"count n": tally.counts, "MLE": tally.mle, "MAP": tally.map}
        rows = [[name, *map(num, values)] for name, values in lines.items()]
        yield Table(["", *self.view.names], rows)
        yield formula(
            r"L = @, \quad \ln L = @, \quad P(\text{counts}) = @",
            from_log(tally.log_likelihood),
            num(tally.log_likelihood),
            from_log(last.log_probability),
        )

    def _estimates(self, name: str) -> Fact:
        fact, asked = self.facts[name], slice(self.outcomes_asked)
        return Fact(fact.value[asked], fact.names[asked])

    def questions(self) -> Sequence[Question]:
        at_chances, facts = f"At the {self.view.adjective} chances", self.facts
        return [
            ask(f"Find the MLE of {self.asked_chances}.", self._estimates("mle")),
            ask(f"Find the MAP estimate of {self.asked_chances}.", self._estimates("map")),
            ask(
                f"{at_chances}, find the natural logarithm of the sequence's likelihood.",
                facts["log_likelihood"],
            ),
            ask("How many sequences have the same counts?", facts["orders"]),
            ask(
                f"{at_chances}, what is the probability of these counts, in any order?",
                facts["probability"],
            ),
        ]

    def flaw(self) -> str | None:
        tally, noun = self.known, self.view.noun
        if tally.draws > MOST_BY_HAND:
            return f"More than {MOST_BY_HAND} {noun}s take too long by hand."
        if tally.counts.max() == tally.draws:
            return f"Every {noun} is the same."
        if self.view.imagined.any() and np.allclose(tally.mle, tally.map, atol=0.02):
            return "The prior makes too little difference to be marked."
        if math.isinf(tally.log_likelihood):
            return f"The {self.view.adjective} chances rule these {noun}s out."
        return None


class CoinPaper(DrawsPaper[CoinView, CoinSettings]):
    followed, asked_chances, outcomes_asked = "heads", "the chance of heads", 1

    def statement(self) -> Iterator[Block]:
        heads, tails = self.view.imagined
        yield Note(
            f"A coin's {self.view.adjective} chance of heads (H) is "
            f"θ = {in_full(self.settings.bias)}. The prior "
            f"is Beta({num(heads + 1)}, {num(tails + 1)}), which imagines {in_full(heads)} H and "
            f"{in_full(tails)} T."
        )
        yield from self._rules()


class DiePaper(DrawsPaper[DieView, DieSettings]):
    followed, asked_chances = "that face", "each face's chance"

    def statement(self) -> Iterator[Block]:
        weights, each = self.view.weights, self.settings.prior_each
        rolls = "roll" if each == 1 else "rolls"
        are = "are" if sums_to_one(weights) else "are in proportion to"
        yield Note(
            f"A die has {len(weights)} faces, numbered from 1. "
            f"Their {self.view.adjective} chances θ {are} "
            f"{listed([*map(in_full, weights)])}. The prior is Dirichlet({num(each + 1)}), which "
            f"imagines {in_full(each)} {rolls} of each face."
        )
        yield from self._rules()
