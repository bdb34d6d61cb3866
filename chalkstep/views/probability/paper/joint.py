"""A joint table on paper."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Step
from chalkstep.algorithms.probability.joint import Conditioned, Marginalised
from chalkstep.algorithms.probability.weights import sums_to_one
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.questions import Choice, Quantity, Question
from chalkstep.vocabulary.text import in_full, num

from ..joint import JointTable
from .topic import TopicPaper

LEAST_PLAIN_GAP = 0.005


class JointPaper(TopicPaper[JointTable]):
    def statement(self) -> Iterator[Block]:
        cells, a, b = self.topic.weights, self.topic.other, self.topic.given
        lead = "The table gives the joint probabilities P(x, y)."
        if not sums_to_one(cells):
            lead = "Divided by their total, the table's cells are the joint probabilities P(x, y)."
        yield Note(
            f"{lead} Find the marginal and conditional probabilities, and decide whether x and y "
            "are independent: whether P(x, y) = P(x) P(y) in every cell."
        )
        yield formula(
            r"P(x) = \sum_{y} P(x, y), \quad P(y) = \sum_{x} P(x, y), \quad "
            rf"P({a} \mid {b}) = \frac{{P(x, y)}}{{P({b})}}"
        )
        rows = [[f"x = {x}", *map(in_full, row)] for x, row in enumerate(cells)]
        yield Table(self.topic.head, rows)

    def is_update(self, step: Step[Any]) -> bool:
        return isinstance(step, Marginalised | Conditioned)

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        if isinstance(step, Conditioned):
            name, value = self._conditional(step.value, step.given), step.model.conditionals[-1][-1]
        else:
            assert isinstance(step, Marginalised)
            name = f"P({step.variable} = {step.value})"
            value = getattr(step.model, step.variable)[-1]
        return {"probability": name, "value": num(value)}

    def _conditional(self, value: int, given: int) -> str:
        return f"P({self.topic.other} = {value} | {self.topic.given} = {given})"

    def answer(self) -> Iterator[Block]:
        yield Note("If x and y were independent, the cells would be these products, P(x) P(y):")
        products = np.outer(self.known.x, self.known.y)
        yield Table(
            self.topic.head, [[f"x = {x}", *map(num, row)] for x, row in enumerate(products)]
        )

    def questions(self) -> Sequence[Question]:
        marginals = [
            Quantity(
                f"Find the marginal distribution of {name}.",
                [f"P({name} = {value})" for value in range(len(shares))],
                shares,
            )
            for name, shares in (("x", self.known.x), ("y", self.known.y))
        ]
        conditionals = [
            Quantity(
                f"Find the distribution of {self.topic.other}, given {self.topic.given} = {given}.",
                [self._conditional(value, given) for value in range(len(shares))],
                shares,
            )
            for given, shares in enumerate(self.known.conditionals[:2])
            if shares
        ]
        right = int(not self.topic.last.independent)
        return [
            *marginals,
            *conditionals,
            Choice("Are x and y independent?", ["Yes", "No"], [right]),
        ]

    def flaw(self) -> str | None:
        known = self.known
        if not all((*known.x, *known.y)):
            return "A row or a column is all 0, so nothing follows from it."
        if not np.ptp(known.table):
            return "Every cell is the same."
        gap = abs(known.table - np.outer(known.x, known.y)).max()
        if gap < LEAST_PLAIN_GAP and not self.topic.last.independent:
            return "x and y are so nearly independent that rounding would decide."
        return None
