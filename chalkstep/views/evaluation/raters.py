"""How far do two raters agree? Their confusion matrix."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Steps
from chalkstep.algorithms.evaluation import judging
from chalkstep.algorithms.evaluation.metrics import Confusion
from chalkstep.contract.predicting import Explanation
from chalkstep.inputs.dataset import excerpt
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Note, Offer
from chalkstep.vocabulary.frame import Frame, Role
from chalkstep.vocabulary.text import count, num, percent

from . import matrix_working as working
from .given_column import MOST_LABELS
from .mistakes import Mistakes
from .trainer import Trainer

NO_RATER = Offer("Judge the classifier instead", {"rater": "auto"})


class Raters(Mistakes):
    """Another column takes the classifier's place, on every row that it has a label for."""

    code = (judging.tally,)
    threshold = None
    share_name, ringed = "agreement", "the two columns disagree"

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        columns = problem.table.columns
        if settings["rater"] > len(columns):
            reason = f"There is no column {settings['rater']}: the table has {len(columns)}."
            raise Refusal(reason, NO_RATER)
        column = columns[settings["rater"] - 1]
        if column.name == problem.plan.target:
            raise Refusal(f"{excerpt(column.name)} is the target. Name another rater.", NO_RATER)
        texts = np.array(column.taking(problem.rows).texts())
        others = sorted(set(texts.tolist()) - {"", *problem.classes})
        if len(others) > MOST_LABELS // 2 or not np.isin(texts, problem.classes).any():
            raise Refusal(f"{excerpt(column.name)} does not use the target's labels.", NO_RATER)
        self.labels, self.tags = [*problem.classes, *others], [*problem.tags, *others]
        self.test = self.examples.taking(np.flatnonzero(texts != ""))
        self.held = self.examples.taking(np.zeros(0, int))
        self.predicted: Array = np.array(
            [self.labels.index(text) for text in texts[self.test.rows]]
        )
        self.names = excerpt(problem.plan.target or "", 20), excerpt(column.name, 20)
        self.corner = f"{self.names[0]} ↓  {self.names[1]} →"

    def run(self, trainer: Trainer) -> Steps:
        return judging.tally(None, self.test.y, self.predicted, len(self.tags))

    def format_1_step(self) -> int:
        return self.trace.count - 1

    def verdict(self, row: int, truth: int, predicted: int) -> str:
        return (
            f"On row {self.problem.number(row)}, {self.names[0]} says {self.tags[truth]} and "
            f"{self.names[1]} says {self.tags[predicted]}: they "
            f"{'agree' if truth == predicted else 'disagree'}."
        )

    @cached_property
    def roles(self) -> list[Role]:
        return []

    def answer(self, c: int) -> str:
        return f"{self.names[1]} says {self.tags[c]}"

    def summary(self, matrix: Confusion) -> str:
        return (
            f"{self.names[0]} and {self.names[1]} agree on {percent(matrix.accuracy)} of the rows: "
            f"the matrix's diagonal. Chance alone would give {percent(matrix.chance)}, so Cohen's "
            f"κ is {num(matrix.kappa)}."
        )

    def basics(self, matrix: Confusion) -> list[Block]:
        return [working.share_right(matrix, r"\text{agreement} \; p_o")]

    def totalled(self, matrix: Confusion) -> Frame:
        sentence = f"The two columns agree on {matrix.right:,} of {count(matrix.total, 'row')}."
        return Frame(sentence, working.accuracy(matrix, "agreement"))

    def notes(self) -> Iterator[Block]:
        if gaps := len(self.examples) - len(self.test):
            yield Note(f"{count(gaps, 'row')} left out: no {self.names[1]}.")
        yield NO_RATER

    def explain_case(self, model: Any, point: Array) -> Explanation:
        answer = super().explain_case(model, point)
        return replace(answer, working=[Note("Neither column rates a new case."), *answer.working])

    def outcome(self) -> str:
        matrix = self.last.matrix
        agreement = (
            f"agree on {percent(matrix.accuracy)} of the rows, and differ on {matrix.wrong:,}"
        )
        return f"{self.names[0]} and {self.names[1]} {agreement}: κ = {num(matrix.kappa)}."
