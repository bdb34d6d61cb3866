"""How far do two raters agree? Their confusion matrix."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Steps
from chalkstep.algorithms.evaluation import judging
from chalkstep.algorithms.evaluation.judging import Discounted
from chalkstep.algorithms.evaluation.metrics import Confusion, cohens_kappa
from chalkstep.contract import Estimator, Explanation, NoScript
from chalkstep.inputs.dataset import Column, excerpt
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.vocabulary.blocks import Block, Note
from chalkstep.vocabulary.frame import Role
from chalkstep.vocabulary.prose import say
from chalkstep.vocabulary.text import count, num, percent

from ..columns.judged import MOST_LABELS, NO_RATER
from ..fitting.trainer import Trainer
from ..scripts.assembly import NO_MATCH
from ..settings import EvaluationSettings
from . import matrix_working
from .mistakes import Mistakes


class Raters(Mistakes):
    """Another column takes the classifier's place, on every row that it has a label for."""

    code = (judging.tally, cohens_kappa)
    threshold = None
    share_name, ringed = "agreement", "the two columns disagree"

    def __init__(
        self, problem: Problem, settings: EvaluationSettings, plane: Plane | None, column: Column
    ) -> None:
        super().__init__(problem, settings, plane)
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

    def verdict(self, row: int, truth: int, predicted: int) -> str:
        return say(
            "On ",
            self.problem.point(row, "row"),
            f", {self.names[0]} says {self.tags[truth]} and {self.names[1]} says "
            f"{self.tags[predicted]}: they {'agree' if truth == predicted else 'disagree'}.",
        )

    @cached_property
    def roles(self) -> list[Role]:
        return []

    def answer(self, c: int) -> str:
        return f"{self.names[1]} says {self.tags[c]}"

    def total(self, matrix: Confusion) -> tuple[str, list[Block]]:
        sentence = f"The two columns agree on {matrix.right:,} of {count(matrix.total, 'row')}."
        return sentence, matrix_working.accuracy(matrix, "agreement")

    def summary(self, step: Discounted) -> tuple[str, list[Block]]:
        sentence = (
            f"{self.names[0]} and {self.names[1]} agree on {percent(step.accuracy)} of the rows: "
            f"the matrix's diagonal. Chance alone would give {percent(step.matrix.chance)}, so "
            f"Cohen's κ is {num(step.kappa)}."
        )
        return sentence, [matrix_working.share_right(step.matrix, r"\text{agreement} \; p_o")]

    def source_notes(self) -> Iterator[Block]:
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

    def estimator(self) -> Estimator:
        raise NoScript(NO_MATCH)
