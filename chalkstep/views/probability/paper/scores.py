"""Softmax and the sigmoid on paper."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Step
from chalkstep.algorithms.probability.scores import Shared
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.questions import Quantity, Question
from chalkstep.vocabulary.text import in_full, num

from ..scores import Sigmoid, Softmax
from .topic import TopicPaper, extreme


class SoftmaxPaper(TopicPaper[Softmax]):
    def statement(self) -> Iterator[Block]:
        yield Note(
            "A model gives each class a score z. Turn the scores into probabilities by softmax, "
            "first taking the highest score off them all."
        )
        yield formula(
            r"w_i = \exp(z_i - \max z), \quad S = \sum_{i} w_i, \quad p_i = \frac{w_i}{S}"
        )
        yield Table(["class", *self.topic.names], [["z", *map(in_full, self.topic.z)]])

    def is_update(self, step: Step[Any]) -> bool:
        return isinstance(step, Shared)

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        assert isinstance(step, Shared)
        known, i = step.model, step.index
        columns = {"z − max z": known.lowered, "w": known.powers, "p": known.p}
        cells = {name: num(column[i]) for name, column in columns.items()}
        return {"class": self.topic.names[i], "z": in_full(known.z[i]), **cells}

    def questions(self) -> Sequence[Question]:
        known, names = self.known, self.topic.names
        return [
            Quantity("Find each class's weight.", [f"w({one})" for one in names], known.powers),
            Quantity("Find the sum of the weights.", ["S"], [known.total]),
            Quantity("Find each class's probability.", [f"p({one})" for one in names], known.p),
        ]

    def flaw(self) -> str | None:
        if not np.ptp(self.known.z):
            return "Every score is the same."
        return extreme("The highest probability", max(self.known.p))


class SigmoidPaper(TopicPaper[Sigmoid]):
    def statement(self) -> Iterator[Block]:
        yield Note(
            f"A model gives the positive class the score z = {in_full(self.topic.z[0])}. Turn it "
            "into a probability by the sigmoid, and compare with softmax of the scores z and 0."
        )
        yield formula(
            r"\sigma(z) = \frac{1}{1 + \exp(-z)}, \quad "
            r"\text{softmax}(z)_i = \frac{\exp(z_i)}{\sum_{j} \exp(z_j)}"
        )

    def questions(self) -> Sequence[Question]:
        return [
            Quantity("Find the odds against the positive class.", ["exp(−z)"], self.known.powers),
            Quantity("Find its probability.", ["σ(z)"], self.known.p),
            Quantity(
                "What probability does softmax give to the other class, whose score is 0?",
                ["probability"],
                [float(self.topic.last.by_softmax[1])],
            ),
        ]

    def flaw(self) -> str | None:
        if not self.topic.z[0]:
            return "A score of 0 leaves nothing to work out."
        return extreme("The probability", self.known.p[0])
