"""The perceptron as a model to judge."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np

from chalkstep.algorithms.perceptron import Line
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.models.perceptron import ModelSettings, Perceptron
from chalkstep.vocabulary.blocks import Block

from ...settings import EvaluationSettings
from ..budget import Budget
from ..case import Case
from .base import Classifier


class JudgedPerceptron(Classifier[Perceptron, Line]):
    title = "Perceptron"
    description = "It takes the rows in a shuffled order, and keeps the best weights so far."
    symbols: ClassVar = {"epochs": "epochs"}
    gives_probabilities = False

    def levels(self, rows: int, columns: int) -> Sequence[float]:
        return 1, 2, 3, 5, 10, 20

    def learner(self, rows: Examples, settings: EvaluationSettings) -> Perceptron:
        fixed = {"order": "shuffled", "variant": "pocket"}
        return Perceptron(rows, ModelSettings(epochs=settings.epochs, seed=settings.seed, **fixed))

    def train(self, learner: Perceptron, budget: Budget) -> Any:
        line = budget.drain(learner.steps(), price=12 + 0.002 * learner.rows.X.size)
        # Making all the passes that were asked for is not a failure.
        budget.ran_out = budget.is_used_up
        return line

    def reasons(self, case: Case, model: Line) -> Iterator[Block]:
        return case.linear(np.atleast_2d(model.w), model.b.ravel(), case.x)
