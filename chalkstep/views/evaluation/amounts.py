"""How wrong is it, where the target is an amount? MSE, MAE and R²."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Step, Steps
from chalkstep.algorithms.evaluation import judging
from chalkstep.algorithms.evaluation.judging import Explained, Subtracted, Summed
from chalkstep.algorithms.evaluation.metrics import Residuals, differences
from chalkstep.algorithms.numerics.rounding import mean_of
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.blocks import Block, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import AxisLine, Dot, Mark, Path, Rings, Scatter
from chalkstep.vocabulary.prose import FromPoint
from chalkstep.vocabulary.questions import Quantity
from chalkstep.vocabulary.sums import all_terms
from chalkstep.vocabulary.text import as_shown, factor, num, percent

from .inquiry import OneFit, plain
from .matrix_working import numbers
from .trainer import Trainer


class Amounts(OneFit):
    code = (judging.measure_residuals,)
    last: Explained

    def run(self, trainer: Trainer) -> Steps:
        return judging.measure_residuals(trainer.fit, self.training, self.test)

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
        return replace(frame, marks=marks, hollow=self.held.rows, roles=self.roles)

    def _subtracted(self, residuals: Residuals, i: int) -> Frame:
        y, predicted, row = residuals.truth[i], residuals.predicted[i], self.test.rows[i]
        e = residuals.errors[i]
        facts = (
            f"Point {self.problem.number(row)} has y = {num(y)}; the model predicts "
            f"{num(predicted)}."
        )
        working = formula(
            r"e = y - \hat{y} = @ - @ = @, \quad e^2 = @^2 = @",
            *(
                FromPoint(num(y), self.row_judged(i)),
                factor(predicted),
                num(e),
                factor(e),
                num(e**2),
            ),
        )
        so_far = r"\text{sum of squares so far} = @"
        stick = self.picture.sticks(
            self.test.rows[[i]], residuals.truth[[i]], residuals.predicted[[i]]
        )
        worked = (as_shown(y) - as_shown(predicted)) ** 2
        question = Quantity(f"{facts} What is the squared error?", ["e²"], [e**2], [worked])
        return Frame(
            f"{facts} The difference, {num(e)}, is its residual.",
            [working, numbers(so_far, (residuals.errors[: i + 1] ** 2).sum())],
            [*stick, Rings([row], role=f"predicted {num(predicted)}, residual {num(e)}")],
            {"answers": [Dot([y, predicted])]},
            focus=None if self.plane else self.test.rows[[i]],
            questions=[question] * (i < 2),
        )

    def _means(self, residuals: Residuals) -> list[Block]:
        n, mean = len(self.test), r"\text{%s} = \frac{1}{n} \sum_{i} %s = \frac{@}{@} = @"
        return [
            numbers(mean % ("MAE", r"\left|e_i\right|"), residuals.absolute, n, residuals.mae),
            numbers(mean % ("MSE", "e_i^2"), residuals.squared, n, residuals.mse),
        ]

    def _terms(self, residuals: Residuals) -> Block:
        y, e = residuals.truth, residuals.errors
        gaps = differences(y, mean_of(y))

        def row(i: int) -> list[str]:
            values = y[i], residuals.predicted[i], e[i], e[i] ** 2, gaps[i] ** 2
            return [str(self.row_judged(i)), *map(num, values)]

        return all_terms(len(y), ["point", "y", "ŷ", "e", "e²", "(y − ȳ)²"], row)

    def _summed(self, residuals: Residuals) -> Frame:
        sentence = (
            "The mean absolute error (MAE) averages the sizes of the residuals. The mean squared "
            "error (MSE) squares them first, so large ones count for more."
        )
        working = [*self._means(residuals), self._terms(residuals)]
        return Frame(sentence, working, self._sticks(residuals))

    def _explained(self, residuals: Residuals) -> Frame:
        r2, mean = residuals.r_squared, float(mean_of(residuals.truth))
        sentence = f"On {self.judged}, the model is off by {num(residuals.mae)} on average. "
        if np.isnan(r2):
            sentence += "They all have the same y, so there is nothing for R² to explain."
        else:
            gain = f"has {percent(r2)} less squared error" if r2 >= 0 else "does worse"
            sentence += f"R² = {num(r2)}: it {gain} than always predicting their mean, {num(mean)}."
        explained = numbers(
            r"R^2 = 1 - \frac{\sum_{i} e_i^2}{\sum_{i} (y_i - \bar{y})^2} = 1 - \frac{@}{@} = @",
            *(residuals.squared, residuals.about_the_mean, r2),
        )
        working = [*self._means(residuals), explained, self._terms(residuals)]
        level = [AxisLine(y=mean, style="target")] * bool(self.plane)
        return Frame(sentence, working, [*level, *self._sticks(residuals)])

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
