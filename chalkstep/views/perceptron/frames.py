"""What each of the perceptron's steps says."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.features import expand
from chalkstep.algorithms.perceptron import Checked, Line, Passed, PerceptronStep, Updated, rival
from chalkstep.algorithms.rounding import ROUNDING_ERROR

from ..core.abilities import Explanation
from ..core.frame import Frame
from ..core.marks import Rings, Rule
from ..core.predictions import standardising
from ..core.text import as_shown, count, factor, in_full, listed, num, signed
from ..core.working import (
    MOST_TERMS,
    Block,
    Choice,
    Note,
    Quantity,
    Table,
    formula,
    gathered,
    sum_of_products,
)
from .picture import Picture
from .setup import Setup, brief, weights_text

RESCALING = "From a zero start, η only rescales the weights: the lines are the same at any rate."


class Frames:
    def __init__(self, setup: Setup, picture: Picture | None) -> None:
        self.setup, self.picture = setup, picture
        self.problem, self.settings, self.tags = setup.problem, setup.settings, setup.problem.tags
        self.is_brief = len(setup.powers) <= MOST_TERMS

    def of(self, step: PerceptronStep) -> Frame:
        match step:
            case Checked():
                frame = self._checked(step)
            case Updated():
                frame = self._updated(step) if self.setup.binary else self._updated_classes(step)
            case Passed():
                frame = Frame(self._passed(step), self._weights(step))
            case _:
                remarks = [] if any(self.settings["start"]) else [Note(RESCALING)]
                frame = Frame(self._started(step.line), [*self._weights(step), *remarks])
        under = [self.picture.of(step.model, step.line)] if self.picture else []
        over = {"passes": [Rule(x=max(1, step.epoch))]}
        return replace(frame, marks=[*under, *frame.marks], over=over)

    def explain(self, model: Line, x: Array) -> Explanation:
        features = expand(x[None], self.setup.powers)[0]
        answer = int(self.setup.predict(model, x[None])[0])
        tag, colour = self.tags[answer], self.problem.colours[answer]
        if not self.setup.binary:
            scores = model.scores(features)
            is_tied = np.isclose(scores, scores[answer], rtol=ROUNDING_ERROR, atol=0).sum() > 1
            lead = "is the first of those that tie" if is_tied else "scores highest"
            verdict = Note(f"At x = {brief(features)}, {tag} {lead}.")
            table = self._class_table(model, features, [answer])
            return Explanation([*standardising(self.problem, x), table, verdict], [], colour)
        terms, values = sum_of_products(model.w, features, float(model.b))
        total = formula(
            rf"w \cdot x + b = {terms} = @", *values, num(float(model.scores(features)))
        )
        side = "above zero" if answer == self.setup.plus else "not above zero"
        verdict = Note(f"That is {side}, so the prediction is {tag}.")
        return Explanation(
            [*standardising(self.problem, x), total, *gathered(len(features)), verdict], [], colour
        )

    def _started(self, line: Line) -> str:
        if not self.setup.binary:
            return "Each class gets its own weights, all zero at first. The highest score wins."
        plus, minus = self.tags[self.setup.plus], self.tags[1 - self.setup.plus]
        no_line = "" if line.w.any() else " With w = 0 there is no line yet."
        return f"{plus} is y = +1 and {minus} is y = −1.{no_line}"

    def _checked(self, step: Checked) -> Frame:
        x, y, line, margin = self.setup.X[step.i], self.setup.y[step.i], step.line, num(step.margin)
        point = f"point {self.problem.number(step.i)} ({self.tags[self.problem.y[step.i]]})"
        if step.margin > 0:
            verdict = f"is on the right side, with margin {margin}, so nothing changes."
        elif step.margin == 0:
            verdict = "has margin 0. That counts as a mistake."
        else:
            verdict = f"is on the wrong side, with margin {margin}: a mistake."
        working: list[Block]
        if self.setup.binary:
            terms, values = sum_of_products(line.w, x, float(line.b))
            template = rf"m = y\,(w \cdot x + b) = @ \cdot ({terms}) = @"
            facts = f"x = {brief(x)}, y = {signed(y)}, {weights_text(line)}"
            working = [formula(template, f"({signed(y)})", *values, margin), Note(facts)]
            working += gathered(len(x))
        else:
            scores, other = line.scores(x), self.setup.rival(line, step.i)
            lead = formula(
                "m = s_y - s_r = @ - @ = @", num(scores[y]), factor(scores[other]), margin
            )
            facts = f"x = {brief(x)}"
            working = [lead, self._class_table(line, x, [y, other]), Note(facts)]
        question = Choice(f"Is {point} a mistake? {facts}.", ("Yes", "No"), self._verdicts(step))
        ring = [Rings([self.problem.train[step.i]])]
        sentence = f"Pass {step.epoch}: {point} {verdict}"
        return Frame(sentence, working, ring, questions=[question] * self.is_brief, cue=ring)

    def _verdicts(self, step: Checked) -> list[int]:
        """Near zero, the rounded numbers on the page may put a margin on the other side."""
        x, y, line = self.setup.X[step.i], self.setup.y[step.i], step.line
        is_close = self.is_brief and abs(step.margin) < 0.01 * (abs(line.w) @ abs(x)).max()
        if not is_close:
            return [int(step.margin > 0)]
        shown = Line(as_shown(line.w), np.asarray(as_shown(line.b)))
        x = as_shown(x)
        worked = y * shown.scores(x) if self.setup.binary else rival(shown.w @ x + shown.b, y)[1]
        return sorted({int(step.margin > 0), int(worked > self.setup.noise)})

    def _updated(self, step: Updated) -> Frame:
        before, line, x, y = step.before, step.line, self.setup.X[step.i], self.setup.y[step.i]
        rate, label = in_full(self.settings["rate"]), f"({signed(y)})"
        new_w = brief(before.w), rate, label, brief(x), brief(line.w)
        new_b = num(float(before.b)), rate, label, num(float(line.b))
        working = [
            formula(r"w \leftarrow w + \eta\,y\,x = @ + @ \cdot @ \cdot @ = @", *new_w),
            formula(r"b \leftarrow b + \eta\,y = @ + @ \cdot @ = @", *new_b),
            *self._answer_note(step),
        ]
        point = f"point {self.problem.number(step.i)}"
        if not line.w.any():
            effect = "and ends at zero: there is no boundary"
        elif before.w.any():
            effect = "so the boundary turns"
            working += self._key("The dashed line is where it was.")
        else:
            effect = "so the boundary appears"
        moves = f"w moves {'towards' if y > 0 else 'away from'} {point}, {effect}"
        change = moves if x.any() else f"{point} is the origin, so only b changes"
        questions = [self._new_weights(step)] if self.is_brief else []
        marks = [
            Rings([self.problem.train[step.i]], "change"),
            *(self.picture.update(before, line) if self.picture else []),
        ]
        return Frame(f"Update {step.updates:,}: {change}.", working, marks, questions=questions)

    def _new_weights(self, step: Updated) -> Quantity:
        rate, x, y = self.settings["rate"], self.setup.X[step.i], self.setup.y[step.i]
        names = [*(f"w for {name}" for name in self.setup.names), "b"]
        asked = f"With η = {in_full(rate)}, what are w and b after the update?"
        worked = as_shown([*step.before.w, step.before.b]) + rate * y * as_shown([*x, 1])
        return Quantity(asked, names, [*step.line.w, float(step.line.b)], worked)

    def _updated_classes(self, step: Updated) -> Frame:
        before, line, x = step.before, step.line, self.setup.X[step.i]
        own, other = self.setup.y[step.i], self.setup.rival(before, step.i)
        working = [
            formula(
                rf"(w, b)_{{@}} \leftarrow @ {sign} @ \cdot @ = @",
                self.problem.classes[c],
                brief([*before.w[c], before.b[c]]),
                in_full(self.settings["rate"]),
                brief([*x, 1]),
                brief([*line.w[c], line.b[c]]),
            )
            for c, sign in ((own, "+"), (other, "-"))
        ]
        sentence = (
            f"Update {step.updates:,}: point {self.problem.number(step.i)} is added to the weights "
            f"of {self.tags[own]} and taken from those of its rival, {self.tags[other]}."
        )
        return Frame(sentence, working, [Rings([self.problem.train[step.i]], "change")])

    def _passed(self, step: Passed) -> str:
        if step.mistakes == 0:
            return (
                f"Pass {step.epoch} made no mistake: every training point is on its own side. Done."
            )
        made = f"Pass {step.epoch} made {count(step.mistakes, 'mistake')}"
        if step.repeats is not None:
            when = f"after pass {step.repeats}" if step.repeats else "at the start"
            return (
                f"{made}, and the weights are just as they were {when}. They will cycle for ever."
            )
        if step.epoch == self.settings["epochs"]:
            return f"{made}, and it was the last pass allowed."
        return f"{made}, so the points are all checked again."

    def _weights(self, step: PerceptronStep) -> list[Block]:
        if not self.setup.binary:
            return [self._class_table(step.line), *self._answer_note(step)]
        weights = formula(r"w = @, \quad b = @", brief(step.line.w), num(float(step.line.b)))
        names, rest = self.setup.names[:MOST_TERMS], len(self.setup.names) - MOST_TERMS
        named = listed([*names, *[f"{rest:,} more"] * (rest > 0)])
        units = ", standardised" * self.problem.plan.standardise
        features = Note(f"The features are {named}{units}.")
        return [weights, features, *self._answer_note(step)]

    def _answer_note(self, step: PerceptronStep) -> list[Block]:
        if self.settings["variant"] == "plain":
            return []
        what = "In the pocket" if self.settings["variant"] == "pocket" else "The average so far"
        weights = f"{weights_text(step.model)}, " if self.setup.binary else ""
        errors = count(self.setup.errors(step.model), "training error")
        return [Note(f"{what}: {weights}{errors}."), *self._key("The shading shows that answer.")]

    def _key(self, remark: str) -> list[Block]:
        return [Note(remark, screen_only=True)] * bool(self.picture)

    def _class_table(self, line: Line, x: Array | None = None, lit: Sequence[int] = ()) -> Table:
        rows = [
            [tag, brief(w), num(b)] for tag, w, b in zip(self.tags, line.w, line.b, strict=True)
        ]
        if x is None:
            return Table(["class", "w", "b"], rows)
        scored = [[*row, num(score)] for row, score in zip(rows, line.scores(x), strict=True)]
        return Table(["class", "w", "b", "s = w·x + b"], scored, lit)
