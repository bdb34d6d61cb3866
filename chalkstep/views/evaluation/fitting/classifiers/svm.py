"""The SVM as a model to judge."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

import numpy as np

from chalkstep.algorithms.numerics.rounding import zero_if_tiny
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.algorithms.svm.machine import Machine
from chalkstep.algorithms.svm.multiclass import SvmClassifier
from chalkstep.contract import Estimator, NoScript
from chalkstep.models.svm import ModelSettings, Svm
from chalkstep.preparing.refusal import Refusal
from chalkstep.vocabulary.blocks import Block, Note, Offer, formula
from chalkstep.vocabulary.sums import all_terms
from chalkstep.vocabulary.text import factor, num

from ...settings import EvaluationSettings
from ..budget import Budget
from ..case import Case
from ..fitted import Trial
from .base import Classifier

# The script's solver stops at this.
TOLERANCE = 1e-6


class JudgedSvm(Classifier[Svm, SvmClassifier]):
    title = "SVM"
    description = "With more than two classes, a machine for each pair of them votes."
    symbols: ClassVar = {"C": "C", "kernel": "kernel"}
    gives_probabilities = False

    def levels(self, rows: int, columns: int) -> Sequence[float]:
        return 0.01, 0.1, 1, 10, 100, 1000

    def learner(self, rows: Examples, settings: EvaluationSettings) -> Svm:
        return Svm(rows, ModelSettings(C=settings.C, kernel=settings.kernel))

    def train(self, learner: Svm, budget: Budget) -> SvmClassifier:
        if learner.is_far_from_origin:
            raise Refusal(
                "The points are too far from the origin for the SVM's kernel. Standardise them.",
                Offer("Standardise", {"scale": "standardise"}),
            )
        rows = learner.rows
        price = 30 + 0.015 * len(rows) + 0.001 * rows.X.size
        pairs = max(10, budget.steps_at(price) // (2 * len(learner.problems)))
        model = budget.drain(learner.steps(pairs), price, most=learner.most_steps(pairs) + 1)
        budget.spent += 0.005 * budget.queries * len(rows)
        budget.kept += rows.X.size + 4 * len(rows) * rows.classes
        return learner.classifier(model)

    def equivalent(self, trials: Sequence[Trial], level: str, threshold: float | None) -> Estimator:
        if threshold is not None:
            raise NoScript()
        for trial in trials:
            learner = self.learner_of(trial.fitted)
            if not learner.agrees_with_libsvm(trial.fitted.model, trial.X, TOLERANCE):
                raise NoScript()
        return learner.estimator_for_any_rows(level, TOLERANCE)

    def reasons(self, case: Case, model: SvmClassifier) -> Iterator[Block]:
        f = model.scores(case.x[None])
        if len(case.tags) > 2:
            yield Note("There is a machine for each pair of classes, and each has one vote.")
            yield case.by_class({"votes": model.tally(f)[0]})
            return
        score, b = f.item(), model.machines[0].b
        total = zero_if_tiny(score - b, abs(b)).item()
        template = r"f = \sum_{i} \alpha_i y_i K(x_i, x) + b = @ + @ = @"
        yield formula(template, num(total), factor(b), num(score))
        yield self._support(case, model.machines[0])
        yield Note(f"A score above 0 means {case.tags[1]}.")

    def _support(self, case: Case, machine: Machine) -> Block:
        support = np.flatnonzero(machine.weights)

        def row(n: int) -> list[str]:
            weight, place = machine.weights[support[n]], machine.problem.rows[support[n]]
            K = machine.problem.kernel(machine.problem.X[[place]], case.x[None]).item()
            return [case.point_name(case.fitted.rows[place]), num(weight), num(K), num(weight * K)]

        return all_terms(len(support), ["point", "α y", "K", "term"], row, "support vectors")
