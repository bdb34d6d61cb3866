"""What each of the perceptron's steps says."""

from dataclasses import replace

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.numerics.rounding import ROUNDING_ERROR
from chalkstep.algorithms.perceptron import (
    RIGHT_AT_ZERO,
    Checked,
    Line,
    Passed,
    PerceptronStep,
    Updated,
    rival,
)
from chalkstep.algorithms.preparation.features import expand
from chalkstep.contract.abilities import Explanation
from chalkstep.running.predictions import standardising
from chalkstep.vocabulary.blocks import Block, Note, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import AxisLine, Rings
from chalkstep.vocabulary.prose import FromPoint
from chalkstep.vocabulary.questions import Choice, Quantity
from chalkstep.vocabulary.sums import MOST_TERMS, all_terms, gathered_products
from chalkstep.vocabulary.text import as_shown, factor, in_full, num, signed

from . import slips
from .picture import Picture
from .setup import Setup, brief
from .summary import Summary

ONLINE = "This is online learning: w changes after one example, without waiting for more."
GHOST = Note("The dashed line is where the boundary was.", screen_only=True)


def _movement(before: Line, after: Line) -> str:
    """What an update does to the boundary, which turns only if w changes its direction."""

    def is_multiple(old: Array, new: Array) -> bool:
        return bool(np.allclose(new, old * (old @ new) / (old @ old), 0, 1e-9 * abs(new).max()))

    if not is_multiple(before.w, after.w):
        return "turns"
    swap = "swaps its sides and " * bool(before.w @ after.w < 0)
    is_same = is_multiple(np.append(before.w, before.b), np.append(after.w, after.b))
    return swap + ("stays where it is" if is_same else "shifts")


class Frames:
    def __init__(self, setup: Setup, picture: Picture | None) -> None:
        self.setup, self.picture = setup, picture
        self.problem, self.settings, self.tags = setup.problem, setup.settings, setup.problem.tags
        self.say = setup.spelling
        self.summary = Summary(setup, picture)
        self.is_brief = len(setup.powers) <= MOST_TERMS

    def of(self, step: PerceptronStep) -> Frame:
        match step:
            case Checked():
                frame = self._checked(step)
            case Updated():
                frame = self._updated(step) if self.setup.binary else self._updated_classes(step)
            case Passed():
                frame = self.summary.passed(step)
            case _:
                frame = self.summary.started(step)
        under = [self.picture.of(step.model, step.line)] if self.picture else []
        over = {"passes": [AxisLine(x=max(1, step.epoch))]}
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
            table = self.summary.class_table(model, features, [answer])
            return Explanation([*standardising(self.problem, x), table, verdict], [], colour)
        terms, values = self.setup.score_terms(model, features)
        total = formula(
            self.say.latex(rf"s = w \cdot x + b = {terms} = @"),
            *values,
            num(float(model.scores(features))),
        )
        side = "above zero" if answer == self.setup.plus else "not above zero"
        if self.setup.zero == "positive":
            side = "not below zero" if answer == self.setup.plus else "below zero"
        verdict = Note(f"That is {side}, so the prediction is {tag}.")
        rest = gathered_products(model.w, features, self.setup.names)
        return Explanation([*standardising(self.problem, x), total, *rest, verdict], [], colour)

    def _checked(self, step: Checked) -> Frame:
        x, y, number = self.setup.X[step.i], self.setup.y[step.i], self.problem.number(step.i)
        point = f"point {number} ({self.tags[self.problem.y[step.i]]})"
        if self.setup.binary:
            facts = f"x = {brief(x)}, y = {signed(y)}, {self.setup.weights_text(step.line)}"
            verdict, working = self._sign_of_score(step, number)
        else:
            facts = f"x = {brief(x)}"
            verdict, working = self._highest_score(step)
        right = self._verdicts(step)
        likely = slips.of_check(self.setup, step, right)
        question = Choice(f"Is {point} a mistake? {facts}.", ("Yes", "No"), right, slips=likely)
        row = [self.problem.train[step.i]]
        return Frame(
            f"Pass {step.epoch}: {point} {verdict}",
            [Note(facts), *working],
            [Rings(row, role="checked: a mistake" if step.mistake else "checked: right")],
            questions=[question] * self.is_brief,
            cue=[Rings(row, role="to be checked")] if self.is_brief else None,
        )

    def _sign_of_score(self, step: Checked, number: int) -> tuple[str, list[Block]]:
        x, y, line = self.setup.X[step.i], self.setup.y[step.i], step.line
        score, label = num(y * step.margin), signed(y)
        guess = signed(-y if step.mistake else y)
        if step.margin == 0 and self.setup.zero != "mistake":
            verdict = f"scores 0, which predicts {guess}. Its label is {label}: "
            verdict += "a mistake." if step.mistake else "nothing changes."
        elif step.margin > 0:
            verdict = f"scores {score}, and its label is {label}. The signs agree: nothing changes."
        elif step.margin == 0:
            verdict = "scores 0, which is on neither side. That counts as a mistake."
        else:
            verdict = f"scores {score}, but its label is {label}. The signs differ: a mistake."
        if self.setup.zero == "mistake":
            judged = formula(
                r"\text{functional margin } m = y\,s = (@) \cdot @ = @",
                *(FromPoint(label, number), factor(y * step.margin), num(step.margin)),
            )
        else:
            template = r"\text{prediction } \hat{y} = @, \quad \text{label } y = @"
            judged = formula(template, guess, FromPoint(label, number))
        terms, values = self.setup.score_terms(line, x, number)
        template = self.say.latex(rf"\text{{score }} s = w \cdot x + b = {terms} = @")
        rest = gathered_products(line.w, x, self.setup.names)
        return verdict, [formula(template, *values, score), *rest, judged]

    def _highest_score(self, step: Checked) -> tuple[str, list[Block]]:
        x, y, line = self.setup.X[step.i], self.setup.y[step.i], step.line
        scores, other = line.scores(x), self.setup.rival(line, step.i)
        if step.margin > 0:
            verdict = "scores highest for its own class, so nothing changes."
        elif step.margin == 0:
            verdict = f"scores the same for {self.tags[other]}. A tie counts as a mistake."
        else:
            verdict = f"scores higher for {self.tags[other]} than for its own class: a mistake."
        values = num(scores[y]), factor(scores[other]), num(step.margin)
        lead = formula("m = s_y - s_r = @ - @ = @", *values)
        return verdict, [self.summary.class_table(line, x, [y, other]), lead]

    def _verdicts(self, step: Checked) -> list[int]:
        """Near zero, the rounded numbers on the page may put a score on the other side."""
        x, y, line = self.setup.X[step.i], self.setup.y[step.i], step.line
        is_close = self.is_brief and abs(step.margin) < 0.01 * (abs(line.w) @ abs(x)).max()
        if not is_close:
            return [int(not step.mistake)]
        shown = Line(as_shown(line.w), np.asarray(as_shown(line.b)))
        x = as_shown(x)
        worked = y * shown.scores(x) if self.setup.binary else rival(shown.w @ x + shown.b, y)[1]
        is_right = worked > 0 if abs(worked) > self.setup.noise else self._is_right_at_zero(y)
        return sorted({int(not step.mistake), int(is_right)})

    def _is_right_at_zero(self, y: int) -> bool:
        return self.setup.binary and y == RIGHT_AT_ZERO[self.setup.zero]

    def _updated(self, step: Updated) -> Frame:
        before, line, x, y = step.before, step.line, self.setup.X[step.i], self.setup.y[step.i]
        number, rate = self.problem.number(step.i), in_full(self.settings["rate"])
        point, label = f"point {number}", FromPoint(f"({signed(y)})", number)
        new_w = brief(before.w), rate, label, FromPoint(brief(x), number), brief(line.w)
        new_b = num(float(before.b)), rate, label, num(float(line.b))
        say = self.say
        bias = formula(say.latex(r"b \leftarrow b + \eta\,y = @ + @ \cdot @ = @"), *new_b)
        working = [
            formula(say.latex(r"w \leftarrow w + \eta\,y\,x = @ + @ \cdot @ \cdot @ = @"), *new_w),
            *self._every_weight(before.w, x, line.w),
            *[bias] * self.setup.intercept,
            Note(say(ONLINE)),
            *self.summary.answer_note(step),
        ]
        if not line.w.any():
            effect = "and ends at zero: there is no boundary"
        elif before.w.any():
            effect = f"so the boundary {_movement(before, line)}"
            working += [GHOST] * (bool(self.picture) and "stays" not in effect)
        else:
            effect = "so the boundary appears"
        moves = f"{say('w')} moves {'towards' if y > 0 else 'away from'} {point}, {effect}"
        rest = say("only the bias b") if self.setup.intercept else "with no bias term nothing"
        change = moves if x.any() else f"{point} is the origin, so {rest} changes"
        questions = [self._new_weights(step)] if self.is_brief else []
        marks = [
            self._corrected(step),
            *(self.picture.update(before, line) if self.picture else []),
        ]
        return Frame(f"Update {step.updates:,}: {change}.", working, marks, questions=questions)

    def _every_weight(self, old: Array, x: Array, new: Array) -> list[Block]:
        """For vectors that are written with an ellipsis."""

        def row(n: int) -> list[str]:
            return [self.setup.names[n], num(old[n]), num(x[n]), num(new[n])]

        head = ["feature", self.say("old w"), "x", self.say("new w")]
        return [] if self.is_brief else [all_terms(len(x), head, row, "weights")]

    def _corrected(self, step: Updated) -> Rings:
        return Rings([self.problem.train[step.i]], "change", "the mistake behind this update")

    def _new_weights(self, step: Updated) -> Quantity:
        rate, x, y = self.settings["rate"], self.setup.X[step.i], self.setup.y[step.i]
        setup, say = self.setup, self.say
        names = [f"{say('w')} for {name}" for name in setup.names] + [say("b")] * setup.intercept
        what = say("are w and b" if setup.intercept else "is w")
        asked = f"With {say('η')} = {in_full(rate)}, what {what} after the update?"
        worked = as_shown([*step.before.w, step.before.b]) + rate * y * as_shown([*x, 1])
        return Quantity(
            asked,
            names,
            setup.weights(step.line).tolist(),
            worked[: len(names)],
            slips=slips.of_update(setup, step),
        )

    def _updated_classes(self, step: Updated) -> Frame:
        before, line, x = step.before, step.line, self.setup.X[step.i]
        own, other = self.setup.y[step.i], self.setup.rival(before, step.i)
        width = len(x) + self.setup.intercept
        working = [
            formula(
                self.say.latex(rf"(w, b)_{{@}} \leftarrow @ {sign} @ \cdot @ = @"),
                self.problem.classes[c],
                brief([*before.w[c], before.b[c]][:width]),
                in_full(self.settings["rate"]),
                FromPoint(brief([*x, 1][:width]), self.problem.number(step.i)),
                brief([*line.w[c], line.b[c]][:width]),
            )
            for c, sign in ((own, "+"), (other, "-"))
        ]
        sentence = (
            f"Update {step.updates:,}: point {self.problem.number(step.i)} is added to the weights "
            f"of {self.tags[own]} and taken from those of {self.tags[other]}, its closest rival."
        )
        return Frame(sentence, working, [self._corrected(step)])
