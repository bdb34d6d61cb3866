"""Bayes' rule on paper."""

from collections.abc import Iterator, Sequence

import numpy as np

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Array
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.questions import Quantity, Question
from chalkstep.vocabulary.text import in_full, num

from ..bayes import BayesRule
from .topic import TopicPaper


class BayesPaper(TopicPaper[BayesRule]):
    def statement(self) -> Iterator[Block]:
        prevalence, sensitivity, specificity = (
            in_full(self.settings[name]) for name in ("prevalence", "sensitivity", "specificity")
        )
        result = self.topic.result
        yield Note(
            f"A person is ill with probability {prevalence}, the prevalence. An ill person tests "
            f"positive with probability {sensitivity}, the sensitivity. A well person tests "
            f"negative with probability {specificity}, the specificity. "
            f"{self.settings['people']:,} people are tested. How likely is a person who tests "
            f"{result} to be ill?"
        )
        yield formula(
            r"P(\text{ill} \mid @) = \frac{P(\text{ill}) \, P(@ \mid \text{ill})}{P(@)}",
            *[result] * 3,
        )

    def in_full(self) -> Sequence[Recorded]:
        return self.run.trace.kept

    @property
    def _counts(self) -> Array:
        """The ill and the well by row; the result and its opposite by column."""
        priors, rates = self.topic.priors, self.topic.rates
        shares = [priors[group] * np.array([rate, 1 - rate]) for group, rate in rates.items()]
        return np.asarray(self.settings["people"] * np.array(shares)).round(9)

    def answer(self) -> Iterator[Block]:
        counts, opposite = self._counts, self.topic.opposite
        lines = {"ill": counts[0], "well": counts[1], "total": counts.sum(axis=0)}
        rows = [[name, *map(num, [*line, line.sum()])] for name, line in lines.items()]
        yield Table(["expected counts", self.topic.result, opposite, "total"], rows)
        ill, total = counts[0, 1], counts[:, 1].sum()
        if total:
            template = r"P(\text{ill} \mid @) = \frac{@}{@} = @"
            yield formula(template, opposite, *map(num, (ill, total, ill / total)))

    def questions(self) -> Sequence[Question]:
        result, opposite = self.topic.result, self.topic.opposite
        (ill, ill_without), (well, well_without) = self._counts.tolist()
        questions = [
            Quantity(
                "Of all who are tested, how many ill people, and how many well people, do you "
                f"expect to test {result}?",
                ["ill", "well"],
                [ill, well],
            ),
            Quantity(
                f"What is the probability that a person tests {result}?",
                [f"P({result})"],
                [self.known.evidence],
            ),
            Quantity(
                f"A person tests {result}. What is the probability that they are ill?",
                [f"P(ill | {result})"],
                [self.known.posterior],
            ),
        ]
        if others := ill_without + well_without:
            prompt = f"Another tests {opposite}. What is the probability that they are ill?"
            questions.append(Quantity(prompt, [f"P(ill | {opposite})"], [ill_without / others]))
        return questions

    def flaw(self) -> str | None:
        if not self._counts.all():
            return "A probability of 0 or 1 leaves nothing to work out."
        if np.isclose(self.topic.rates["ill"], self.topic.rates["well"]):
            return "The ill and the well test alike, so the result says nothing."
        return "The result leaves no doubt." if self.known.posterior > 0.98 else None
