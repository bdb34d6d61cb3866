"""Gradient boosting, step by step."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.decision_tree.splitting import tied_for_best
from chalkstep.algorithms.ensemble.members import Ensemble
from chalkstep.algorithms.ensemble.methods import Corrected, Finished, Fitted, Measured, Started
from chalkstep.contract import ask, tells
from chalkstep.models.trees.tiles import boxes
from chalkstep.vocabulary.blocks import Block, Note, formula
from chalkstep.vocabulary.frame import MOST_LISTED, Frame
from chalkstep.vocabulary.marks import Box, Mark, Rings
from chalkstep.vocabulary.prose import FromPoint, say
from chalkstep.vocabulary.questions import Slip
from chalkstep.vocabulary.sums import all_terms, repeated
from chalkstep.vocabulary.text import count, factor, in_full, num

from .display import ByRow
from .facts import entry_of
from .method import MethodSteps
from .picture import MOST_LABELLED
from .rules import CORRECTION, RESIDUAL

MOST_TERMS, MOST_ASKED = 10, 6


class BoostingSteps(MethodSteps):
    def by_row(self, step: Step[Ensemble]) -> ByRow:
        """Leaves the residuals blank until the step that measures them, which may ask for one."""
        F = self.history.training.answers(step.model)
        is_measured = isinstance(step, Measured | Fitted | Finished)
        residuals = self.facts(step)["residuals"].value if is_measured else None
        return {"prediction": F, "residual": residuals}

    def _example(self, residuals: Array) -> tuple[int, list[Mark]]:
        """Returns the point with the largest residual, which the round works out, and its ring."""
        i = int(np.argmax(abs(residuals)))
        return i, [Rings([self.problem.train[i]], role="no residual is larger")]

    def _worst_first(self, residuals: Array) -> Array | None:
        """Returns a long table's rows by the size of their residuals. Without a focus, it would
        list the ringed row alone."""
        if self.display.picture or len(self.problem.rows) <= MOST_LISTED:
            return None
        return self.problem.train[np.argsort(-abs(residuals), kind="stable")]

    def _with_sticks(self, model: Ensemble, predictions: Array) -> list[Mark]:
        picture = self.display.picture
        return [picture.sticks(model, predictions), picture.whole(model)] if picture else []

    def _mean(
        self, name: str, letter: str, values: Array, rows: Array, mean: float
    ) -> Iterator[Block]:
        """Works out a mean. A short sum has a line of its own, as a fraction could not wrap."""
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
            yield all_terms(
                n, [self.noun, letter], lambda k: [self.problem.point(rows[k], ""), num(some[k])]
            )

    @tells
    def started(self, step: Started) -> Frame:
        model = step.model
        is_mean = self.recipe.start == "mean"
        guess = f"the mean, {num(model.start)}," if is_mean else "0"
        sentence = (
            f"Gradient boosting starts by predicting {guess} for every {self.noun}. Each "
            f"{self.kind} is then fitted to what is still wrong."
        )
        mean = self._mean("F_0", "y", self.problem.y, np.arange(self.n), model.start)
        working = [*mean] if is_mean else [formula("F_0 = 0")]
        return Frame(
            sentence, working, self.display.marks_of(model), self.display.panels_of_data(model)
        )

    @tells
    def measured(self, step: Measured) -> Frame:
        y, F, r = self.problem.y, step.predictions, step.residuals
        (i, ring), number = self._example(r), self.problem.number
        sentence = (
            f"Round {step.round}. A residual is what the sum still misses: the target less the "
            "prediction. "
        )
        sentence += self._largest(r)
        own = FromPoint(in_full(y[i]), number(i))

        def row(n: int) -> list[str]:
            return [self.problem.point(n, ""), in_full(y[n]), num(F[n]), num(r[n]), num(r[n] ** 2)]

        working = [
            self.wording.notation.worked(RESIDUAL, num(r[i]), y=own, F=factor(F[i])),
            formula(r"\sum_{i} r_i^2 = @", num(float(r @ r))),
            all_terms(
                self.n,
                [self.noun, "y", "F(x)", "r", "r²"],
                row,
                "residuals",
                in_key=self.n <= MOST_LABELLED,
            ),
        ]
        asked = say(
            "At ",
            self.wording.point(i),
            f", y = {in_full(y[i])} and the sum so far is {num(F[i])}. What is the residual?",
        )
        slips = [Slip([-r[i]], "That is F − y. A residual is y − F.")] if r[i] else []
        return Frame(
            sentence,
            working,
            [*self._with_sticks(step.model, F), *ring],
            self.display.panel_contents(
                step.round, None, step.model, lambda p: p.residuals("residuals", r)
            ),
            focus=self._worst_first(r),
            questions=[ask(asked, entry_of(self.facts(step)["residuals"], i, "r"), slips=slips)],
            cue=[*self.display.marks_of(step.model), *ring],
            roles=self.display.roles(f"residual {num(one)}" for one in r),
        )

    def _largest(self, residuals: Array) -> str:
        if not residuals.any():
            return "Here they are all 0."
        sizes = abs(residuals)
        largest = tied_for_best(sizes, sizes.max())
        verb = "is" if len(largest) == 1 else "are"
        return say(f"The largest in size {verb} at ", self.wording.points(largest), ".")

    def _residual_panels(self, step: Fitted | Corrected, residuals: Array) -> dict[str, Any]:
        m, tree = step.round, step.member.tree
        title = f"{self.kind} {m} on residuals"
        return self.display.panel_contents(
            m, tree, step.model, lambda p: p.residuals(title, residuals, tree)
        )

    @tells
    def fitted(self, step: Fitted) -> Frame:
        tree, r = step.member.tree, step.residuals
        i, ring = self._example(r)
        ((leaf, _),) = tree.route(self.problem.X, np.array([i]))
        sentence = (
            f"{self.kind.capitalize()} {step.round} is fitted to the residuals, not to the target. "
            f"It {self.wording.gist(tree)}."
        )
        where = f", where {self.wording.premise(tree, leaf)}," if leaf.path else ""
        working = [
            Note(
                say("The leaf of ", self.wording.point(i), f"{where} predicts its mean residual:")
            ),
            *self._mean("h(x)", "r", r, leaf.rows, leaf.answer),
        ]
        marks = [*self._with_sticks(step.model, self.problem.y - r), *ring]
        if self.display.picture:
            edges = dict(boxes(tree, self.display.picture.edges))[leaf]
            marks.append(Box(edges, style="focus"))
        asked = say(
            "One leaf holds ",
            self.wording.points(leaf.rows),
            ", whose residuals are "
            f"{', '.join(map(num, r[leaf.rows[:MOST_ASKED]]))}. What does it predict?",
        )
        slips = [Slip([float(r[leaf.rows].sum())], "That is their sum. A leaf takes their mean.")]
        answer = entry_of(self.facts(step)["corrections"], i, "h")
        question = ask(asked, answer, slips=slips if leaf.answer else [])
        return Frame(
            sentence,
            working,
            marks,
            self._residual_panels(step, r),
            focus=self.problem.train[leaf.rows],
            columns=[tree.test.feature] if tree.test else (),
            questions=[question] if 1 < len(leaf.rows) <= MOST_ASKED else [],
            roles=self.display.roles(f"residual {num(one)}" for one in r),
        )

    @tells
    def corrected(self, step: Corrected) -> Frame:
        facts, before = self.facts(step), step.residuals
        (i, ring), rate = self._example(before), self.recipe.rate
        F, h, total = step.before[i], step.corrections[i], facts["sum_of_squares"].value
        part = f"scaled by the learning rate, {in_full(rate)}, and " if rate != 1 else ""
        was, now = num(float(before @ before)), num(total)
        change = f"stays at {now}" if was == now else f"falls from {was} to {now}"
        sentence = (
            f"{self.kind.capitalize()} {step.round} is {part}added to the sum. "
            f"The sum of squared residuals {change}."
        )
        worked, corrected = self.wording.notation.worked, num(step.predictions[i])
        working = [
            Note(say("At ", self.wording.point(i), ":")),
            worked(CORRECTION, corrected, F=num(F), rate=in_full(rate), h=factor(h)),
            formula(r"\text{MSE} = \frac{@}{@} = @", now, str(self.n), num(total / self.n)),
        ]
        asked = say(
            "At ",
            self.wording.point(i),
            f" the sum is {num(F)}, and the new {self.kind} says {num(h)}. "
            f"With η = {in_full(rate)}, what does the sum become?",
        )
        slips = [Slip([F + h], "Multiply the tree's answer by the learning rate first.")]
        answer = entry_of(facts["predictions"], i, "F")
        return Frame(
            sentence,
            working,
            [*self._with_sticks(step.model, step.predictions), *ring],
            self._residual_panels(step, before),
            focus=self._worst_first(before),
            questions=[ask(asked, answer, slips=slips if rate != 1 and h else [])],
            roles=self.display.roles(f"prediction {num(one)}" for one in step.predictions),
        )

    @tells
    def finished(self, step: Finished) -> Frame:
        model = step.model
        m = len(model.members)
        sentence = self.summary.overfitting() or (
            f"Gradient boosting predicts with a sum of {count(m, self.kind)}. Each was fitted to "
            "the residuals: what those before it still got wrong."
        )
        if m < 2:
            added = (
                f"plus one {self.kind} that was fitted to the residuals" if m else "which is exact"
            )
            sentence = f"Gradient boosting predicts its first guess, {num(model.start)}, {added}."
        r = self.facts(step)["residuals"].value
        tree = model.members[-1].tree if m else None
        over = self.display.panel_contents(
            m, tree, model, lambda picture: picture.residuals("residuals left", r)
        )
        return Frame(sentence, self.summary.first_and_last(), self.display.marks_of(model), over)

    def outcome(self, last: Finished) -> str:
        trees = count(len(last.model.members), self.kind)
        if last.ending == "perfect":
            return f"Stopped after {trees}, as the fit is perfect: every residual is 0."
        mse = self.history.rounds[-1].training
        return f"With {trees}, the squared residuals sum to {num(mse * self.n)}: MSE {num(mse)}."
