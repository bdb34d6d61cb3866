"""A setting chosen on validation rows, and then tested once."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Steps
from chalkstep.algorithms.evaluation import judging, resampling
from chalkstep.algorithms.evaluation.judging import Chosen, Divided, Tested, Tried
from chalkstep.contract import Explanation, Fact, Facts, Moment, tells
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.vocabulary.blocks import Note
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.panels import Panel
from chalkstep.vocabulary.questions import Choice
from chalkstep.vocabulary.text import num

from .. import charts
from ..fitting.trainer import Trainer, Workload
from ..inquiry.parts import FIVE_FOLDS, class_counts, roles_of
from ..inquiry.view import Inquiry
from ..scripts import programs
from ..settings import EvaluationSettings

TuningStep = Divided | Tried | Chosen
HOLD_OUT_SHARE = 0.2


class HoldOut(Inquiry[TuningStep]):
    code = (judging.tune, judging.attempt)
    last: Tested

    def __init__(self, problem: Problem, settings: EvaluationSettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        parts = resampling.three_way(self.examples.groups, HOLD_OUT_SHARE, settings.seed)
        if not all(map(len, parts)):
            reason = "There are too few rows for training, validation and test sets."
            raise Refusal(reason, FIVE_FOLDS)
        self.training, self.validation, self.test = map(self.examples.taking, parts)
        self.parts = dict(zip(("training", "validation", "test"), parts, strict=True))
        self.roles = roles_of(self.parts)
        self.in_play = np.union1d(self.training.rows, self.validation.rows)
        self.candidates, self.symbol = self.levels(self.training), self.classifier.main_symbol
        self.tried: list[Tried] = []

    @property
    def workload(self) -> Workload:
        return super().workload._replace(fits=len(self.candidates))

    @property
    def chosen(self) -> dict[str, float]:
        return {self.classifier.main_setting: self.last.best.level}

    def explain_case(self, model: Any, point: Array) -> Explanation:
        if model is None:
            return Explanation([Note("No model has been fitted yet.")])
        return super().explain_case(model, point)

    def run(self, trainer: Trainer) -> Steps:
        return judging.tune(trainer.fit_at, self.candidates, self.examples, [*self.parts.values()])

    def watch(self, number: int, step: TuningStep) -> None:
        if isinstance(step, Tried):
            self.tried.append(step)

    def facts(self, step: TuningStep) -> Facts:
        if isinstance(step, Tried):
            return {"level": Fact(step.level, write=num), **self.measure.errors_of(step)}
        found = {"level": Fact(step.best.level)} if isinstance(step, Chosen) else {}
        if isinstance(step, Tested):
            found["test_error"] = Fact(step.test.error, ["error"])
        return found

    def complete(self, frame: Frame, moment: Moment[EvaluationSettings, TuningStep]) -> Frame:
        return replace(frame, roles=self.roles)

    @tells
    def divided(self, step: Divided) -> Frame:
        sentence = (
            f"The training set will fit the models, the validation set will choose {self.symbol}, "
            "and the test set is locked away for one final test."
        )
        note = Note(
            f"This is hold-out validation. A setting that is chosen so, like {self.symbol}, is a "
            "hyperparameter."
        )
        legend = self.picture.caption("hollow: validation  ·  faint: test")
        working = [class_counts(self.problem, self.parts), note]
        return Frame(sentence, working, legend, hollow=self.validation.rows, focus=self.in_play)

    @tells
    def tried_one(self, step: Tried) -> Frame:
        return Frame(
            f"With {self.symbol} = {num(step.level)}, a model is fitted to the training rows and "
            "scored on the validation rows. The test rows take no part.",
            [
                self.measure.error_formula("training", step.training),
                self.measure.error_formula("validation", step.validation),
            ],
            [self.picture.model(step.model), *self.picture.mistakes(step.validation)],
            charts.cursor(self.candidates.index(step.level)),
            focus=self.in_play,
            hollow=self.validation.rows,
        )

    @tells
    def chose(self, step: Chosen) -> Frame:
        errors = np.array([one.validation.error for one in self.tried])
        options = [
            f"{self.symbol} = {num(level)}: {self.measure.write(error)}"
            for level, error in zip(self.candidates, errors, strict=True)
        ]
        best = np.flatnonzero(errors == errors.min()).tolist()
        tie = " Of those that tie, it is the simplest." if len(best) > 1 else ""
        return replace(
            self.tried_one(step.best),
            sentence=f"{self.symbol} = {num(step.best.level)} does best in validation.{tie}",
            questions=[
                Choice(f"Given each validation {self.measure.name}, which is kept?", options, best)
            ],
        )

    @tells
    def tested(self, step: Tested) -> Frame:
        return Frame(
            f"The validation rows chose {self.symbol} = {num(step.best.level)}. On the test rows, "
            f"used only now, its {self.measure.name} is {self.measure.write(step.test.error)}. "
            "Report that: the best of several validation scores tends to flatter.",
            [
                self.measure.error_formula("validation", step.best.validation),
                self.measure.error_formula("test", step.test),
            ],
            [self.picture.model(step.model), *self.picture.mistakes(step.test)],
            charts.cursor(self.candidates.index(step.best.level)),
            focus=np.union1d(self.training.rows, self.test.rows),
            hollow=self.test.rows,
        )

    def own_panels(self) -> Iterator[Panel]:
        labels = [num(level) for level in self.candidates]
        yield charts.error_curves(self.tried, labels, f"{self.symbol} (simple to complex)", 1)

    def outcome(self) -> str:
        return (
            f"Validation chose {self.symbol} = {num(self.last.best.level)}; its test "
            f"{self.measure.name} is {self.measure.with_counts(self.last.test)}."
        )

    def findings(self) -> dict[str, Any]:
        return {
            "levels": self.candidates,
            "validation_errors": [one.validation.error for one in self.tried],
            "chosen": self.last.best.level,
            "test_error": self.last.test.error,
        }

    def program(self) -> programs.Program:
        return programs.tuning(self.tried, self.last, self.parts)
