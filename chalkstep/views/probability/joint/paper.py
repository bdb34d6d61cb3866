"""A joint table on paper."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from chalkstep.algorithms.probability.joint import Conditioned, Marginalised
from chalkstep.algorithms.probability.weights import sums_to_one
from chalkstep.contract import ask
from chalkstep.vocabulary.blocks import Block, Note, Table
from chalkstep.vocabulary.questions import Choice, Question
from chalkstep.vocabulary.text import in_full, num

from ..topic_paper import TopicPaper
from .editor import heading
from .rules import COLUMN_SUM, CONDITIONAL, ROW_SUM
from .settings import JointSettings
from .view import JointView

LEAST_PLAIN_GAP = 0.005
MOST_GIVEN_ASKED = 2


class JointPaper(TopicPaper[JointView, JointSettings]):
    tabulated = (Marginalised, Conditioned)

    def statement(self) -> Iterator[Block]:
        cells = self.view.weights
        lead = "The table gives the joint probabilities P(x, y)."
        if not sums_to_one(cells):
            lead = "Divided by their total, the table's cells are the joint probabilities P(x, y)."
        yield Note(
            f"{lead} Find the marginal and conditional probabilities, and decide whether x and y "
            "are independent: whether P(x, y) = P(x) P(y) in every cell."
        )
        yield self.view.notation.formula(rf"{ROW_SUM}, \quad {COLUMN_SUM}, \quad {CONDITIONAL}")
        rows = [[f"x = {x}", *map(in_full, row)] for x, row in enumerate(cells)]
        yield Table(heading(self.view.weights), rows)

    def columns(self) -> Mapping[str, str]:
        return {"name": "probability", "probability": "value"}

    def answer(self) -> Iterator[Block]:
        yield Note("If x and y were independent, the cells would be these products, P(x) P(y):")
        products = np.outer(self.known.x, self.known.y)
        yield Table(
            heading(self.view.weights),
            [[f"x = {x}", *map(num, row)] for x, row in enumerate(products)],
        )

    def questions(self) -> Sequence[Question]:
        view, steps = self.view, self.steps(Conditioned)
        parts: list[Question] = [
            ask(f"Find the marginal distribution of {name}.", self.facts[name]) for name in "xy"
        ]
        for given in range(MOST_GIVEN_ASKED):
            if shares := [view.facts(one)["probability"] for one in steps if one.given == given]:
                prompt = f"Find the distribution of {view.other}, given {view.given} = {given}."
                parts.append(ask(prompt, *shares))
        right = 0 if view.last.independent else 1
        return [*parts, Choice("Are x and y independent?", ["Yes", "No"], [right])]

    def flaw(self) -> str | None:
        known = self.known
        if not all((*known.x, *known.y)):
            return "A row or a column is all 0, so nothing follows from it."
        if not np.ptp(known.table):
            return "Every cell is the same."
        gap = abs(known.table - np.outer(known.x, known.y)).max()
        if gap < LEAST_PLAIN_GAP and not self.view.last.independent:
            return "x and y are so nearly independent that rounding would decide."
        return None
