"""Too simple or too complex? Error curves, as a setting or the data is varied."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Steps
from chalkstep.algorithms.evaluation import judging
from chalkstep.algorithms.evaluation.judging import Results, Tried
from chalkstep.algorithms.evaluation.metrics import differences
from chalkstep.algorithms.preparation.examples import MADE_UP, Examples
from chalkstep.contract import Explanation, Fact, Facts, Moment, tells
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.vocabulary.blocks import Block, Note, Offer
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import Mark, Scatter
from chalkstep.vocabulary.panels import Panel
from chalkstep.vocabulary.questions import Choice
from chalkstep.vocabulary.text import count, num

from .. import charts
from ..fitting.reasons import explained
from ..fitting.trainer import Trainer, Workload
from ..scripts import programs
from ..settings import EvaluationSettings
from .data_changes import CHANGES
from .study import Study

VARY_THE_SETTING = Offer("Vary the setting instead", {"vary": "setting"})


class ErrorCurve(Study[Tried]):
    """Fits a model at each of the `values` of whatever is named on the `axis`."""

    code = (judging.vary, judging.attempt)
    values: Sequence[float]
    axis: str

    def __init__(self, problem: Problem, settings: EvaluationSettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.tried: list[Tried] = []

    @abstractmethod
    def label(self, level: float) -> str: ...

    @abstractmethod
    def sentence(self, step: Tried, place: int) -> str: ...

    @property
    def workload(self) -> Workload:
        return super().workload._replace(fits=len(self.values))

    def watch(self, number: int, step: Tried) -> None:
        self.tried.append(step)

    @property
    def best(self) -> int:
        return int(np.argmin([step.validation.error for step in self.tried]))

    def facts(self, step: Tried) -> Facts:
        return {"level": Fact(step.level, write=self.label), **self.measure.errors_of(step)}

    @tells
    def tried_one(self, step: Tried, number: int) -> Frame:
        working: list[Block] = [
            self.measure.error_formula("training", step.training),
            self.measure.error_formula("validation", step.validation),
        ]
        if number == len(self.values) - 1:
            working.append(self._conclusion())
        return Frame(
            self.sentence(step, number),
            working,
            [self.picture.model(step.model), *self.picture.mistakes(step.validation)],
            charts.cursor(number),
            hollow=self.held.rows,
            roles=self.roles,
            questions=[self._question(step, self.tried[number - 1])] if number else [],
        )

    def _conclusion(self) -> Note:
        best = self.tried[self.best]
        return Note(
            f"Of the {len(self.values)} values tried, {self.label(best.level)} gives the lowest "
            f"validation {self.measure.name}: {self.measure.write(best.validation.error)}."
        )

    def _question(self, step: Tried, before: Tried) -> Choice:
        prompt = (
            f"Next: {self.label(before.level)} becomes {self.label(step.level)} ({self.axis}). "
            f"What will the training {self.measure.name}, now "
            f"{self.measure.write(before.training.error)}, do?"
        )
        direction = _change(before.training, step.training)
        return Choice(prompt, ["Fall", "Stay the same", "Rise"], [direction + 1])

    def own_panels(self) -> Iterator[Panel]:
        yield charts.error_curves(self.tried, [self.label(v) for v in self.values], self.axis, 0)

    def findings(self) -> dict[str, Any]:
        return {
            "levels": self.values,
            "training_errors": [step.training.error for step in self.tried],
            "validation_errors": [step.validation.error for step in self.tried],
        }


class SettingCurve(ErrorCurve):
    """The training rows stay as they are, and the model's main setting changes."""

    def __init__(self, problem: Problem, settings: EvaluationSettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.values, self.symbol = self.levels(self.training), self.classifier.main_symbol
        self.axis = f"{self.symbol} (simple to complex)"

    def label(self, level: float) -> str:
        return num(level)

    def run(self, trainer: Trainer) -> Steps:
        return judging.vary(trainer.fit_at, self.values, lambda _: self.training, self.held)

    def sentence(self, step: Tried, place: int) -> str:
        return (
            f"With {self.symbol} = {num(step.level)}, the {self.measure.name} is "
            f"{self.measure.write(step.training.error)} on the training rows and "
            f"{self.measure.write(step.validation.error)} on the validation rows. "
            f"{self._verdict(step, place)}"
        )

    def _verdict(self, step: Tried, place: int) -> str:
        best, is_simpler = self.tried[self.best], place < self.best
        better = f"{self.symbol} = {num(best.level)}"
        fits_worse = _change(best.training, step.training) > 0
        if not _change(best.validation, step.validation):
            return "No value does better on the validation rows."
        if is_simpler and fits_worse:
            return f"This is underfitting: the more complex {better} does better on both."
        if is_simpler:
            return f"The more complex {better} does better on new rows."
        if not self.classifier.overfits(self.settings):
            return f"That {better} does better is luck: a higher value cannot overfit."
        if not fits_worse and _change(step.training, step.validation) > 0:
            return f"This is overfitting: the simpler {better} does better on new rows."
        return f"The simpler {better} does better on new rows."

    def outcome(self) -> str:
        best = self.tried[self.best]
        name, lowest = self.measure.name, self.measure.with_counts(best.validation)
        if not any(_change(best.validation, step.validation) for step in self.tried):
            return f"The validation {name} is {lowest} at every {self.symbol} that was tried."
        return f"The validation {name} is lowest, {lowest}, at {self.symbol} = {num(best.level)}."

    def program(self) -> programs.Program:
        return programs.setting_curve(self.tried)


class DataCurve(ErrorCurve):
    """The setting stays as it is, and the training rows change."""

    def __init__(self, problem: Problem, settings: EvaluationSettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.change = change = CHANGES[settings.vary]
        self.values, self.axis = change.levels, change.axis
        if len(self.examples.numeric) < change.numeric:
            needs = count(change.numeric, "numeric column")
            raise Refusal(f"This augmentation needs {needs}.", VARY_THE_SETTING)
        if change.needs_classes and not problem.classes:
            raise Refusal("Label noise needs classes to swap, not amounts.", VARY_THE_SETTING)

    def label(self, level: float) -> str:
        return self.change.write(level)

    def run(self, trainer: Trainer) -> Steps:
        def training_at(level: float) -> Examples:
            return self.change.apply(self.training, level, self.settings.seed)

        return judging.vary(lambda rows, _: trainer.fit(rows), self.values, training_at, self.held)

    def sentence(self, step: Tried, place: int) -> str:
        now, first = step.validation, self.tried[0].validation
        story = self.change.story.format(self.label(step.level))
        if not step.level:
            rows = count(len(step.training.examples), "training row")
            story = (
                f"First, for comparison, the model learns from {rows}, fairly drawn and unchanged."
            )
        way = {-1: "down", 0: "", 1: "up"}[_change(first, now)]
        since = f", {way} from {self.measure.write(first.error)}" if way else ""
        return f"{story} Validation {self.measure.name}: {self.measure.write(now.error)}{since}."

    def explain_case(self, model: Any, point: Array) -> Explanation:
        lead = f"At {self.label(self.values[model.number])}"
        return explained(model, point, self.problem, lead=lead)

    def complete(self, frame: Frame, moment: Moment[EvaluationSettings, Tried]) -> Frame:
        """Shows what was done to the training rows."""
        used = moment.step.training.examples
        is_real, classes = used.rows != MADE_UP, self.examples.classes
        rows, labels = used.rows[is_real], self.examples.y.copy()
        labels[rows] = used.y[is_real]
        marks: list[Mark] = list(frame.marks)
        working = list(frame.working)
        palette = np.array(self.problem.colours)
        if not is_real.all():
            made = used.taking(np.flatnonzero(~is_real))
            if self.plane:
                places = np.column_stack([made.X[:, self.plane.axes], made.y])[:, :2]
                marks.append(Scatter(places, palette[made.y] if classes else None, size=2.5))
            marks += self.picture.caption("small: copies  ·  hollow: validation")
            working.append(
                Note(f"Augmentation adds {len(made):,} altered copies of training rows.")
            )
        swapped = np.flatnonzero(labels != self.examples.y)
        if len(rows) < len(self.training):
            working.append(Note(f"Training rows in use: {len(rows):,} of {len(self.training):,}."))
        if self.change.needs_classes:
            working.append(Note(f"Labels made wrong: {len(swapped):,} of {len(rows):,}."))
        if len(swapped):
            marks += self.picture.caption("large: label flipped  ·  hollow: validation")
        return replace(
            frame,
            working=working,
            marks=marks,
            colours=palette[labels] if len(swapped) else None,
            sizes=self.picture.sizes(swapped.repeat(4)) if len(swapped) else None,
            focus=np.union1d(rows, self.held.rows) if len(rows) < len(self.training) else None,
        )

    def outcome(self) -> str:
        first, last = (
            f"{self.measure.with_counts(step.validation)} at {self.label(step.level)}"
            for step in (self.tried[0], self.tried[-1])
        )
        return f"The validation {self.measure.name} goes from {first} to {last}."

    def program(self) -> programs.Program:
        return programs.data_curve(self.tried, self.axis)


def _change(before: Results, after: Results) -> int:
    """Returns −1 if the error falls, 0 if it stays the same, and 1 if it rises."""
    return int(np.sign(differences(np.asarray(after.error), before.error)))
