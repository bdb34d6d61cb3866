"""A coin's flips and a die's rolls on paper."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.probability.draws import Estimated
from chalkstep.algorithms.probability.weights import sums_to_one
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.questions import Quantity, Question
from chalkstep.vocabulary.text import count, from_log, in_full, listed, num, vec

from ..die import Die
from ..draws import Draws
from .topic import TopicPaper

MOST_BY_HAND = 12


class DrawsPaper(TopicPaper[Draws]):
    """`letters` spell the outcomes. The estimates are asked of the first `estimated` outcomes."""

    letters: str
    estimated: int | None = None

    def _rules(self) -> Iterator[Block]:
        noun = self.topic.noun
        yield Note(f"Its {count(len(self.topic.outcomes), noun)}, in order:")
        yield Note(" ".join(self.letters[outcome] for outcome in self.topic.outcomes))
        yield Note(
            f"An outcome comes up n times in N {noun}s, and the prior imagines it m times in M. "
            "Estimate its chance by maximum likelihood (MLE) and maximum a posteriori (MAP). Then, "
            f"at the {self.topic.standing} chances θ, find the likelihood L of this sequence, "
            "and the probability of its counts in any order."
        )
        yield formula(
            r"\text{MLE} = \frac{n}{N}, \quad \text{MAP} = \frac{n + m}{N + M}, \quad "
            r"L = \prod_{i} \theta_i^{n_i}, \quad "
            r"P(\text{counts}) = \frac{N!}{\prod_{i} n_i!} \, L"
        )

    def is_update(self, step: Step[Any]) -> bool:
        return isinstance(step, Estimated)

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        assert isinstance(step, Estimated)
        tally, i = step.model, self.topic.followed(step.outcome)
        assert tally.mle is not None and tally.map is not None
        whose = self.topic.names[0] if self.estimated else "that face"
        return {
            self.topic.noun: str(tally.draws),
            "shows": self.letters[step.outcome],
            "counts": vec(tally.counts),
            "L": from_log(tally.log_likelihood),
            f"MLE of {whose}": num(tally.mle[i]),
            "MAP": num(tally.map[i]),
        }

    def answer(self) -> Iterator[Block]:
        tally, last = self.known, self.topic.last
        lines = {"count n": tally.counts, "MLE": tally.mle, "MAP": tally.map}
        rows = [[name, *map(num, values)] for name, values in lines.items()]
        yield Table(["", *self.topic.names], rows)
        yield formula(
            r"L = @, \quad \ln L = @, \quad P(\text{counts}) = @",
            from_log(tally.log_likelihood),
            num(tally.log_likelihood),
            from_log(last.log_probability),
        )

    def _estimate(self, prompt: str, kind: str, values: Array) -> Quantity:
        asked = slice(self.estimated)
        names = [f"{kind}({name})" for name in self.topic.names[asked]]
        return Quantity(prompt, names, values[asked].tolist())

    def questions(self) -> Sequence[Question]:
        standing = self.topic.standing
        tally, last = self.known, self.topic.last
        whose = "the chance of heads" if self.estimated else "each face's chance"
        return [
            self._estimate(f"Find the MLE of {whose}.", "MLE", tally.mle),
            self._estimate(f"Find the MAP estimate of {whose}.", "MAP", tally.map),
            Quantity(
                f"At the {standing} chances, find the natural logarithm of the sequence's "
                "likelihood.",
                ["ln L"],
                [tally.log_likelihood],
            ),
            Quantity("How many sequences have the same counts?", ["sequences"], [last.orders]),
            Quantity(
                f"At the {standing} chances, what is the probability of these counts, in any "
                "order?",
                ["P(counts)"],
                [math.exp(last.log_probability)],
            ),
        ]

    def flaw(self) -> str | None:
        tally, noun = self.known, self.topic.noun
        if tally.draws > MOST_BY_HAND:
            return f"More than {MOST_BY_HAND} {noun}s take too long by hand."
        if tally.counts.max() == tally.draws:
            return f"Every {noun} is the same."
        if self.topic.imagined.any() and np.allclose(tally.mle, tally.map, atol=0.02):
            return "The prior makes too little difference to be marked."
        if math.isinf(tally.log_likelihood):
            return f"The {self.topic.standing} chances rule these {noun}s out."
        return None


class CoinPaper(DrawsPaper):
    letters, estimated = "HT", 1

    def statement(self) -> Iterator[Block]:
        heads, tails = self.topic.imagined
        yield Note(
            f"A coin's {self.topic.standing} chance of heads (H) is "
            f"θ = {in_full(self.settings['bias'])}. The prior "
            f"is Beta({num(heads + 1)}, {num(tails + 1)}), which imagines {in_full(heads)} H and "
            f"{in_full(tails)} T."
        )
        yield from self._rules()


class DiePaper(DrawsPaper):
    letters = "123456"
    topic: Die

    def statement(self) -> Iterator[Block]:
        weights, each = self.topic.weights, self.settings["prior_each"]
        are = "are" if sums_to_one(weights) else "are in proportion to"
        yield Note(
            f"A die has {len(weights)} faces, numbered from 1. "
            f"Their {self.topic.standing} chances θ {are} "
            f"{listed([*map(in_full, weights)])}. The prior is Dirichlet({num(each + 1)}), which "
            f"imagines {in_full(each)} roll{'s' * (each != 1)} of each face."
        )
        yield from self._rules()
