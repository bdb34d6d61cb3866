"""Gradient boosting, step by step."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.decision_tree.splitting import tied_for_best
from chalkstep.algorithms.ensemble.members import Ensemble
from chalkstep.algorithms.ensemble.methods import Corrected, Finished, Fitted, Measured
from chalkstep.algorithms.numerics.rounding import zero_if_tiny
from chalkstep.vocabulary.blocks import Block, Note, formula
from chalkstep.vocabulary.frame import MOST_LISTED, Frame
from chalkstep.vocabulary.marks import Box, Mark, Rings
from chalkstep.vocabulary.prose import FromPoint
from chalkstep.vocabulary.questions import Quantity, Slip
from chalkstep.vocabulary.sums import all_terms, repeated
from chalkstep.vocabulary.text import count, factor, in_full, num

from .picture import regions
from .telling import ByRow, Telling

MOST_TERMS, MOST_ASKED = 10, 6


class Boosting(Telling):
    @property
    def whole(self) -> str:
        return "sum"

    def frame(self, step: Step[Ensemble]) -> Frame:
        match step:
            case Measured():
                return self._measured(step)
            case Fitted():
                return self._fitted(step)
            case Corrected():
                return self._corrected(step)
            case Finished():
                return self._finished(step.model)
        return self._started(step.model)

    def by_row(self, step: Step[Ensemble]) -> ByRow:
        """Residuals wait for the step that measures them, which may ask for one."""
        F = self.history.training.answers(step.model)
        is_measured = isinstance(step, Measured | Fitted | Finished)
        return {"prediction": F, "residual": self._residuals(F) if is_measured else None}

    def _residuals(self, predictions: Array) -> Array:
        return zero_if_tiny(self.problem.y - predictions, abs(self.problem.y).max())

    def _example(self, residuals: Array) -> tuple[int, list[Mark]]:
        """The point that a round works out: the one with the largest residual."""
        i = int(np.argmax(abs(residuals)))
        return i, [Rings([self.problem.train[i]], role="no residual is larger")]

    def _worst_first(self, residuals: Array) -> Array | None:
        """A long table would otherwise list the ringed row alone."""
        if self.picture or len(self.problem.rows) <= MOST_LISTED:
            return None
        return self.problem.train[np.argsort(-abs(residuals), kind="stable")]

    def _with_sticks(self, model: Ensemble, predictions: Array) -> list[Mark]:
        return [self.picture.sticks(model, predictions), *self.drawn(model)] if self.picture else []

    def _mean(
        self, name: str, letter: str, values: Array, rows: Array, mean: float
    ) -> Iterator[Block]:
        """A short sum has a line of its own, as a fraction could not wrap."""
        n, number, some = len(rows), self.problem.number, values[rows]
        total, sigma = num(mean * n), rf"\sum_{{i}} {letter}_i"
        if 1 < n <= MOST_TERMS:
            terms = [FromPoint(factor(some[k]), number(rows[k])) for k in range(n)]
            yield formula(rf"{sigma} = {repeated('@', n)} = @", *terms, total)
            yield formula(rf"{name} = @ / @ = @", total, str(n), num(mean))
            return
        yield formula(
            rf"{name} = \frac{{{sigma}}}{{n}} = \frac{{@}}{{@}} = @", total, str(n), num(mean)
        )
        if n > 1:
            yield all_terms(n, [self.noun, letter], lambda k: [str(number(rows[k])), num(some[k])])

    def _started(self, model: Ensemble) -> Frame:
        is_mean = self.recipe.start == "mean"
        guess = f"the mean, {num(model.start)}," if is_mean else "0"
        sentence = (
            f"Gradient boosting starts by predicting {guess} for every {self.noun}. Each "
            f"{self.kind} is then fitted to what is still wrong."
        )
        mean = self._mean("F_0", "y", self.problem.y, np.arange(self.n), model.start)
        working = [*mean] if is_mean else [formula("F_0 = 0")]
        return Frame(sentence, working, self.drawn(model), self.over_data(model))

    def _measured(self, step: Measured) -> Frame:
        y, F, r = self.problem.y, step.predictions, step.residuals
        (i, ring), number = self._example(r), self.problem.number
        sentence = (
            f"Round {step.round}. A residual is what the sum still misses: the target less the "
            "prediction. "
        )
        sentence += self._largest(r)
        own = FromPoint(in_full(y[i]), number(i))

        def row(n: int) -> list[str]:
            return [str(number(n)), in_full(y[n]), num(F[n]), num(r[n]), num(r[n] ** 2)]

        working = [
            formula("r = y - F(x) = @ - @ = @", own, factor(F[i]), num(r[i])),
            formula(r"\sum_{i} r_i^2 = @", num(float(r @ r))),
            all_terms(self.n, [self.noun, "y", "F(x)", "r", "r²"], row, "residuals"),
        ]
        asked = (
            f"At {self.point(i)}, y = {in_full(y[i])} and the sum so far is {num(F[i])}. "
            "What is the residual?"
        )
        slips = [Slip([-r[i]], "That is F − y. A residual is y − F.")] * bool(r[i])
        return Frame(
            sentence,
            working,
            [*self._with_sticks(step.model, F), *ring],
            self.over(step.round, None, step.model, lambda p: p.residuals("residuals", r)),
            focus=self._worst_first(r),
            questions=[Quantity(asked, ["r"], [float(r[i])], slips=slips)],
            cue=[*self.drawn(step.model), *ring],
            roles=self.roles(f"residual {num(one)}" for one in r),
        )

    def _largest(self, residuals: Array) -> str:
        if not residuals.any():
            return "Here they are all 0."
        sizes = abs(residuals)
        largest = tied_for_best(sizes, sizes.max())
        return (
            f"The largest in size {'is' if len(largest) == 1 else 'are'} at {self.points(largest)}."
        )

    def _over(self, step: Fitted | Corrected, residuals: Array) -> dict[str, Any]:
        m, tree = step.round, step.member.tree
        title = f"{self.kind} {m} on residuals"
        return self.over(m, tree, step.model, lambda p: p.residuals(title, residuals, tree))

    def _fitted(self, step: Fitted) -> Frame:
        tree, r = step.member.tree, step.residuals
        i, ring = self._example(r)
        ((leaf, _),) = tree.route(self.problem.X, np.array([i]))
        sentence = (
            f"{self.kind.capitalize()} {step.round} is fitted to the residuals, not to the target. "
            f"It {self.gist(tree)}."
        )
        where = f", where {self.premise(tree, leaf)}," * bool(leaf.path)
        working = [
            Note(f"The leaf of {self.point(i)}{where} predicts its mean residual:"),
            *self._mean("h(x)", "r", r, leaf.rows, leaf.answer),
        ]
        marks = [*self._with_sticks(step.model, self.problem.y - r), *ring]
        if self.picture:
            edges = dict(regions(tree, self.picture.edges))[leaf]
            marks.append(Box(edges, style="focus"))
        asked = (
            f"One leaf holds {self.points(leaf.rows)}, whose residuals are "
            f"{', '.join(map(num, r[leaf.rows[:MOST_ASKED]]))}. What does it predict?"
        )
        slips = [Slip([float(r[leaf.rows].sum())], "That is their sum. A leaf takes their mean.")]
        question = Quantity(asked, ["h"], [leaf.answer], slips=slips * bool(leaf.answer))
        return Frame(
            sentence,
            working,
            marks,
            self._over(step, r),
            focus=self.problem.train[leaf.rows],
            columns=[tree.test.feature] if tree.test else (),
            questions=[question] * (1 < len(leaf.rows) <= MOST_ASKED),
            roles=self.roles(f"residual {num(one)}" for one in r),
        )

    def _corrected(self, step: Corrected) -> Frame:
        before, after = self._residuals(step.before), self._residuals(step.predictions)
        (i, ring), rate = self._example(before), self.recipe.rate
        F, h, total = step.before[i], step.corrections[i], float(after @ after)
        part = f"scaled by the learning rate, {in_full(rate)}, and " * (rate != 1)
        was, now = num(float(before @ before)), num(total)
        change = f"stays at {now}" if was == now else f"falls from {was} to {now}"
        sentence = (
            f"{self.kind.capitalize()} {step.round} is {part}added to the sum. "
            f"The sum of squared residuals {change}."
        )
        values = num(F), in_full(rate), factor(h), num(step.predictions[i])
        working = [
            Note(f"At {self.point(i)}:"),
            formula(r"F(x) \leftarrow F(x) + \eta h(x) = @ + @ \cdot @ = @", *values),
            formula(r"\text{MSE} = \frac{@}{@} = @", now, str(self.n), num(total / self.n)),
        ]
        asked = (
            f"At {self.point(i)} the sum is {num(F)}, and the new {self.kind} says {num(h)}. "
            f"With η = {in_full(rate)}, what does the sum become?"
        )
        slips = [Slip([F + h], "Multiply the tree's answer by the learning rate first.")]
        answer = [float(step.predictions[i])]
        return Frame(
            sentence,
            working,
            [*self._with_sticks(step.model, step.predictions), *ring],
            self._over(step, before),
            focus=self._worst_first(before),
            questions=[Quantity(asked, ["F"], answer, slips=slips * bool(rate != 1 and h))],
            roles=self.roles(f"prediction {num(one)}" for one in step.predictions),
        )

    def _finished(self, model: Ensemble) -> Frame:
        m = len(model.members)
        sentence = self.overfitting() or (
            f"Gradient boosting predicts with a sum of {count(m, self.kind)}. Each was fitted to "
            "the residuals: what those before it still got wrong."
        )
        if m < 2:
            added = (
                f"plus one {self.kind} that was fitted to the residuals" if m else "which is exact"
            )
            sentence = f"Gradient boosting predicts its first guess, {num(model.start)}, {added}."
        r = self._residuals(self.history.training.answers(model))
        tree = model.members[-1].tree if m else None
        over = self.over(m, tree, model, lambda picture: picture.residuals("residuals left", r))
        return Frame(sentence, self.first_and_last(), self.drawn(model), over)

    def outcome(self, last: Finished) -> str:
        trees = count(len(last.model.members), self.kind)
        if last.ending == "perfect":
            return f"Stopped after {trees}, as the fit is perfect: every residual is 0."
        mse = self.history.rounds[-1].training
        return f"With {trees}, the squared residuals sum to {num(mse * self.n)}: MSE {num(mse)}."
