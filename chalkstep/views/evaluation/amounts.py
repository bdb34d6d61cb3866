"""How wrong is it, where the target is an amount? MSE, MAE and R²."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from chalkstep.algorithms import evaluation
from chalkstep.algorithms.core.steps import Step, Steps
from chalkstep.algorithms.evaluation import Explained, Subtracted, Summed
from chalkstep.algorithms.metrics import Residuals
from chalkstep.algorithms.rounding import mean_of

from ..core import panels
from ..core.frame import Frame
from ..core.marks import Dot, Mark, Path, Rings, Rule, Scatter
from ..core.text import as_shown, factor, num, percent
from ..core.working import Quantity, formula
from .inquiry import OneFit, plain
from .matrix_working import numbers
from .trainer import Trainer


class Amounts(OneFit):
    code = (evaluation.measure_residuals,)
    last: Explained

    def run(self, trainer: Trainer) -> Steps:
        return evaluation.measure_residuals(trainer.fit, self.training, self.test)

    def frame(self, number: int, step: Step[Any]) -> Frame:
        match step:
            case Subtracted():
                frame = self._subtracted(step.residuals, step.i)
            case Explained():
                frame = self._explained(step.residuals)
            case Summed():
                frame = self._summed(step.residuals)
            case _:
                return self.trained(step)
        marks = [self.picture.model(step.model), *frame.marks]
        return replace(frame, marks=marks, hollow=self.held.rows)

    def _subtracted(self, residuals: Residuals, i: int) -> Frame:
        y, predicted, row = residuals.truth[i], residuals.predicted[i], self.test.rows[i]
        e = residuals.errors[i]
        facts = (
            f"Point {self.problem.number(row)} has y = {num(y)}; the model says {num(predicted)}."
        )
        working = formula(
            r"e = y - \hat{y} = @ - @ = @, \quad e^2 = @^2 = @",
            *(num(y), factor(predicted), num(e), factor(e), num(e**2)),
        )
        stick = self.picture.sticks(
            self.test.rows[[i]], residuals.truth[[i]], residuals.predicted[[i]]
        )
        worked = (as_shown(y) - as_shown(predicted)) ** 2
        question = Quantity(f"{facts} What is the squared error?", ["e²"], [e**2], [worked])
        return Frame(
            f"{facts} The residual is {num(e)}.",
            [working],
            [*stick, Rings([row])],
            {"answers": [Dot([y, predicted])]},
            focus=None if self.plane else self.test.rows[[i]],
            questions=[question] * (i < 2),
        )

    def _summed(self, residuals: Residuals) -> Frame:
        n = len(self.test)
        mean = r"\text{%s} = \frac{\sum %s}{n} = \frac{@}{@} = @"
        working = [
            numbers(mean % ("MSE", "e^2"), residuals.squared, n, residuals.mse),
            numbers(mean % ("MAE", r"\left|e\right|"), residuals.absolute, n, residuals.mae),
        ]
        sentence = (
            f"Over {self.judged}, the model is off by {num(residuals.mae)} on average. "
            "Squaring makes the large errors count for more."
        )
        return Frame(sentence, working, self._sticks(residuals))

    def _explained(self, residuals: Residuals) -> Frame:
        r2, mean = residuals.r_squared, float(mean_of(residuals.truth))
        if np.isnan(r2):
            sentence = "These rows all have the same y, so there is nothing for R² to explain."
        else:
            gain = f"removes {percent(r2)} of that" if r2 >= 0 else "does worse still"
            sentence = (
                f"Always answering these rows' mean, {num(mean)}, has a total squared error of "
                f"{num(residuals.about_the_mean)}. The model {gain}."
            )
        working = numbers(
            r"R^2 = 1 - \frac{\sum e^2}{\sum (y - \bar{y})^2} = 1 - \frac{@}{@} = @",
            *(residuals.squared, residuals.about_the_mean, r2),
        )
        level = [Rule(y=mean, style="target")] * bool(self.plane)
        return Frame(sentence, [working], [*level, *self._sticks(residuals)])

    def _sticks(self, residuals: Residuals) -> list[Mark]:
        return self.picture.sticks(self.test.rows, residuals.truth, residuals.predicted)

    def own_panels(self) -> Iterator[panels.Panel]:
        pairs = np.column_stack([self.last.residuals.truth, self.last.residuals.predicted])
        extent = panels.padded(pairs.ravel())
        marks = [Path(np.column_stack([extent, extent]), "guide"), Scatter(pairs, look="hollow")]
        axes = ["true", "predicted"]
        yield panels.Board("answers", "Predicted against true", [extent, extent], marks, axes=axes)

    def outcome(self) -> str:
        errors = self.last.residuals
        return (
            f"On {self.judged}: MSE {num(errors.mse)}, MAE {num(errors.mae)}, "
            f"R² {num(errors.r_squared)}."
        )

    def figures(self) -> dict[str, Any]:
        errors = self.last.residuals
        return {"mse": errors.mse, "mae": errors.mae, "r_squared": plain(errors.r_squared)}
