"""How wrong is it, where the target is an amount? MSE, MAE and R²."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Steps
from chalkstep.algorithms.evaluation import judging
from chalkstep.algorithms.evaluation.judging import Explained, Subtracted, Summed, Trained
from chalkstep.algorithms.evaluation.metrics import Residuals, differences
from chalkstep.algorithms.numerics.rounding import mean_of
from chalkstep.contract import Fact, Facts, Moment, ask, tells, unexported
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.blocks import Block, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import (
    AxisLine,
    Dot,
    Mark,
    Path,
    Rings,
    Scatter,
    described_as_spoiler,
)
from chalkstep.vocabulary.prose import FromPoint
from chalkstep.vocabulary.sums import all_terms
from chalkstep.vocabulary.text import as_shown, factor, num, percent

from ..fitting.trainer import Trainer
from ..inquiry.facts import for_json
from ..inquiry.one_fit import OneFit
from ..rules import MAE, MSE, R_SQUARED, numbers, worked
from ..scripts import programs
from ..settings import EvaluationSettings

AmountStep = Trained | Subtracted | Summed
ROWS_ASKED = 2


class Amounts(OneFit[AmountStep]):
    last: Explained

    def run(self, trainer: Trainer) -> Steps:
        return judging.measure_residuals(trainer.fit, self.training, self.test)

    def facts(self, step: AmountStep) -> Facts:
        if isinstance(step, Subtracted):
            return {"row": self.row_fact(step.i), "residual": Fact(step.e)} | unexported(
                y=step.residuals.truth[step.i],
                predicted=step.residuals.predicted[step.i],
                squared=Fact(step.e**2, ["e²"]),
            )
        return {"sum_of_squares": Fact(step.residuals.squared)} if isinstance(step, Summed) else {}

    def complete(self, frame: Frame, moment: Moment[EvaluationSettings, AmountStep]) -> Frame:
        marks = [self.picture.model(moment.step.model), *frame.marks]
        return replace(frame, marks=marks, hollow=self.held.rows, roles=self.roles)

    @tells
    def subtracted(self, step: Subtracted) -> Frame:
        facts, residuals, i, e = self.facts(step), step.residuals, step.i, step.e
        y, predicted, rows = facts["y"].value, facts["predicted"].value, self.test.rows[[i]]
        given = self.problem.point(rows[0], "Point")
        given += f" has y = {num(y)}; the model predicts {num(predicted)}."
        working = formula(
            r"e = y - \hat{y} = @ - @ = @, \quad e^2 = @^2 = @",
            FromPoint(num(y), facts["row"].value),
            factor(predicted),
            num(e),
            factor(e),
            num(facts["squared"].value),
        )
        so_far = (residuals.errors[: i + 1] ** 2).sum()
        stick = self.picture.sticks(rows, residuals.truth[[i]], residuals.predicted[[i]])
        by_hand = (as_shown(y) - as_shown(predicted)) ** 2
        question = ask(given + " What is the squared error?", facts["squared"], worked=[by_hand])
        return Frame(
            given + f" The difference, {num(e)}, is its residual.",
            [working, numbers(r"\text{sum of squares so far} = @", so_far)],
            [*stick, Rings([rows[0]], role=f"predicted {num(predicted)}, residual {num(e)}")],
            {"answers": [Dot([y, predicted])]},
            focus=None if self.plane else rows,
            questions=[question] if i < ROWS_ASKED else [],
        )

    @tells
    def summed(self, step: Summed) -> Frame:
        sentence = (
            "The mean absolute error (MAE) averages the sizes of the residuals. The mean squared "
            "error (MSE) squares them first, so large ones count for more."
        )
        working = [*self._means(step), self._terms(step.residuals)]
        return Frame(sentence, working, self._sticks(step.residuals))

    @tells
    def explained(self, step: Explained) -> Frame:
        residuals, r2, mean = step.residuals, step.r_squared, float(mean_of(step.residuals.truth))
        sentence = f"On {self.judged}, the model is off by {num(step.mae)} on average. "
        if np.isnan(r2):
            sentence += "They all have the same y, so there is nothing for R² to explain."
        else:
            gain = f"has {percent(r2)} less squared error" if r2 >= 0 else "does worse"
            sentence += f"R² = {num(r2)}: it {gain} than always predicting their mean, {num(mean)}."
        explained = worked(
            R_SQUARED, r2, squared=residuals.squared, about_the_mean=residuals.about_the_mean
        )
        working = [*self._means(step), explained, self._terms(residuals)]
        level = [AxisLine(y=mean, style="target")] if self.plane else []
        return Frame(sentence, working, [*level, *self._sticks(residuals)])

    def _means(self, step: Summed) -> list[Block]:
        return [
            worked(MAE, step.mae, total=step.residuals.absolute, n=len(self.test)),
            worked(MSE, step.mse, total=step.residuals.squared, n=len(self.test)),
        ]

    def _terms(self, residuals: Residuals) -> Block:
        y, e = residuals.truth, residuals.errors
        gaps = differences(y, mean_of(y))

        def row(i: int) -> list[str]:
            values = y[i], residuals.predicted[i], e[i], e[i] ** 2, gaps[i] ** 2
            return [self.problem.point(self.test.rows[i], ""), *map(num, values)]

        return all_terms(len(y), ["point", "y", "ŷ", "e", "e²", "(y − ȳ)²"], row)

    def _sticks(self, residuals: Residuals) -> list[Mark]:
        return self.picture.sticks(self.test.rows, residuals.truth, residuals.predicted)

    def own_panels(self) -> Iterator[panels.Panel]:
        pairs = np.column_stack([self.last.residuals.truth, self.last.residuals.predicted])
        extent = panels.padded(pairs.ravel())
        marks = [Path(np.column_stack([extent, extent]), "guide"), Scatter(pairs, look="hollow")]
        true, predicted = pairs[abs(self.last.residuals.errors).argmax()]
        worst = f"The farthest from it is {num(true)}, predicted as {num(predicted)}."
        yield panels.Board(
            "answers",
            "Predicted against true",
            [extent, extent],
            [*marks, described_as_spoiler(worst)],
            axes=["true", "predicted"],
            describes="Each row is a dot. A perfect prediction would lie on the diagonal.",
        )

    def outcome(self) -> str:
        last = self.last
        return (
            f"On {self.judged}: MSE {num(last.mse)}, MAE {num(last.mae)}, R² {num(last.r_squared)}."
        )

    def findings(self) -> dict[str, Any]:
        last = self.last
        return {"mse": last.mse, "mae": last.mae, "r_squared": for_json(last.r_squared)}

    def program(self) -> programs.Program:
        return programs.residuals(self.trial, bool(self.last.residuals.about_the_mean))
