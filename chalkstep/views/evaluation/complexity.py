"""Too simple or too complex? Error curves, as a setting or the data is varied."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step, Steps
from chalkstep.algorithms.evaluation import judging
from chalkstep.algorithms.evaluation.judging import Results, Tried
from chalkstep.algorithms.evaluation.metrics import differences
from chalkstep.algorithms.preparation.examples import MADE_UP, Examples
from chalkstep.contract.predicting import Explanation
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Note, Offer
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import Mark, Scatter
from chalkstep.vocabulary.panels import Panel
from chalkstep.vocabulary.questions import Choice
from chalkstep.vocabulary.text import count, num

from . import charts
from .data_changes import CHANGES
from .reasons import explained
from .study import Study
from .trainer import Trainer

VARY_THE_SETTING = Offer("Vary the setting instead", {"vary": "setting"})


class SettingCurve(Study):
    code = (judging.vary,)
    tunes: ClassVar[bool] = True

    @property
    def values(self) -> Sequence[float]:
        return self.levels(self.training)

    @property
    def fits(self) -> int:
        return len(self.values)

    @property
    def axis(self) -> str:
        return f"{self.classifier.main_symbol} (simple to complex)"

    def label(self, level: float) -> str:
        return num(level)

    def run(self, trainer: Trainer) -> Steps:
        return judging.vary(trainer.fit_at, self.values, lambda _: self.training, self.held)

    @property
    def best(self) -> int:
        return int(np.argmin([step.validation.error for step in self.seen]))

    def format_1_step(self) -> int:
        return self.best

    def frame(self, number: int, step: Step[Any]) -> Frame:
        assert isinstance(step, Tried)
        place = self.values.index(step.level)
        working: list[Block] = [
            self.error_formula("training", step.training),
            self.error_formula("validation", step.validation),
        ]
        if place == len(self.values) - 1:
            working.append(Note(self.conclusion()))
        return Frame(
            self.sentence(step, place),
            working,
            [self.picture.model(step.model), *self.picture.mistakes(step.validation)],
            charts.cursor(place),
            hollow=self.held.rows,
            roles=self.roles,
            questions=[self._question(step, self.seen[place - 1])] if place else [],
        )

    def conclusion(self) -> str:
        """What the whole curve shows."""
        best = self.seen[self.best]
        return (
            f"Of the {self.fits} values tried, {self.label(best.level)} gives the lowest "
            f"validation {self.measure}: {self.write(best.validation.error)}."
        )

    def sentence(self, step: Tried, place: int) -> str:
        best = self.seen[self.best]
        fits_better = -_change(best.training, step.training)
        better = f"{self.classifier.main_symbol} = {num(best.level)}"
        if not _change(best.validation, step.validation):
            verdict = "No value does better on the validation rows."
        elif place < self.best and fits_better < 0:
            verdict = f"This is underfitting: the more complex {better} does better on both."
        elif place > self.best and not self.classifier.overfits(self.settings):
            verdict = f"That {better} does better is luck: a higher value cannot overfit."
        elif place > self.best and fits_better >= 0 and _change(step.training, step.validation) > 0:
            verdict = f"This is overfitting: the simpler {better} does better on new rows."
        else:
            kind = "simpler" if place > self.best else "more complex"
            verdict = f"The {kind} {better} does better on new rows."
        return (
            f"With {self.classifier.main_symbol} = {num(step.level)}, the {self.measure} is "
            f"{self.write(step.training.error)} on the training rows and "
            f"{self.write(step.validation.error)} on the validation rows. {verdict}"
        )

    def _question(self, step: Tried, before: Tried) -> Choice:
        prompt = (
            f"Next: {self.label(before.level)} becomes {self.label(step.level)} ({self.axis}). "
            f"What will the training {self.measure}, now {self.write(before.training.error)}, do?"
        )
        direction = _change(before.training, step.training)
        return Choice(prompt, ["Fall", "Stay the same", "Rise"], [direction + 1])

    def own_panels(self) -> Iterator[Panel]:
        yield charts.error_curves(self.seen, [self.label(v) for v in self.values], self.axis, 0)

    def outcome(self) -> str:
        best = self.seen[self.best]
        if not any(_change(best.validation, step.validation) for step in self.seen):
            return (
                f"The validation {self.measure} is {self.told(best.validation)} at every "
                f"{self.classifier.main_symbol} that was tried."
            )
        return (
            f"The validation {self.measure} is lowest, {self.told(best.validation)}, at "
            f"{self.classifier.main_symbol} = {num(best.level)}."
        )

    def figures(self) -> dict[str, Any]:
        return {
            "levels": self.values,
            "training_errors": [step.training.error for step in self.seen],
            "validation_errors": [step.validation.error for step in self.seen],
        }


class DataCurve(SettingCurve):
    """The setting stays as it is, and the training rows change."""

    tunes = False

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.change = change = CHANGES[settings["vary"]]
        if len(self.examples.numeric) < change.numeric:
            needs = count(change.numeric, "numeric column")
            raise Refusal(f"This augmentation needs {needs}.", VARY_THE_SETTING)
        if change.needs_classes and not problem.classes:
            raise Refusal("Label noise needs classes to swap, not amounts.", VARY_THE_SETTING)

    @property
    def values(self) -> Sequence[float]:
        return self.change.levels

    @property
    def axis(self) -> str:
        return self.change.axis

    def label(self, level: float) -> str:
        return self.change.write(level)

    def run(self, trainer: Trainer) -> Steps:
        def training_at(level: float) -> Examples:
            return self.change.apply(self.training, level, self.settings["seed"])

        return judging.vary(lambda rows, _: trainer.fit(rows), self.values, training_at, self.held)

    def format_1_step(self) -> int:
        return self.trace.count - 1

    def sentence(self, step: Tried, place: int) -> str:
        now, first = step.validation, self.seen[0].validation
        story = self.change.story.format(self.label(step.level))
        if not step.level:
            rows = count(len(step.training.examples), "training row")
            story = (
                f"First, for comparison, the model learns from {rows}, fairly drawn and unchanged."
            )
        way = {-1: "down", 0: "", 1: "up"}[_change(first, now)]
        since = f", {way} from {self.write(first.error)}" * bool(way)
        return f"{story} Validation {self.measure}: {self.write(now.error)}{since}."

    def explain_case(self, model: Any, point: Array) -> Explanation:
        lead = f"At {self.label(self.values[model.number])}"
        return explained(model, point, self.problem, lead=lead)

    def frame(self, number: int, step: Step[Any]) -> Frame:
        assert isinstance(step, Tried)
        frame, used = super().frame(number, step), step.training.examples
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
            sizes=self.repeats(swapped.repeat(4)) if len(swapped) else None,
            focus=np.union1d(rows, self.held.rows) if len(rows) < len(self.training) else None,
        )

    def outcome(self) -> str:
        first, last = (
            f"{self.told(step.validation)} at {self.label(step.level)}"
            for step in (self.seen[0], self.seen[-1])
        )
        return f"The validation {self.measure} goes from {first} to {last}."


def _change(before: Results, after: Results) -> int:
    """Whether the error falls (−1), stays or rises."""
    return int(np.sign(differences(np.asarray(after.error), before.error)))
