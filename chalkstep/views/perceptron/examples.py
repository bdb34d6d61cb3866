"""Tells the steps that are about one example: its check, and the update after a mistake."""

from functools import cache

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.perceptron import RIGHT_AT_ZERO, Checked, Line, Updated, rival
from chalkstep.contract import ask, tells
from chalkstep.vocabulary.blocks import Block, Note, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import Mark, Rings
from chalkstep.vocabulary.prose import FromPoint, say
from chalkstep.vocabulary.questions import Choice, Quantity
from chalkstep.vocabulary.sums import all_terms, gathered_products
from chalkstep.vocabulary.text import as_shown, factor, in_full, num, signed

from . import slips
from .picture import LinePicture
from .rules import BIAS_UPDATE, UPDATE, class_update
from .wording import Wording, brief

ONLINE = "This is online learning: $w changes after one example, without waiting for more."
GHOST = Note("The dashed line is where the boundary was.", screen_only=True)


class ExampleSteps:
    def __init__(self, wording: Wording, picture: LinePicture | None) -> None:
        self.wording, self.picture, self.notation = wording, picture, wording.notation
        self.problem, self.settings, self.learner = (
            wording.problem,
            wording.settings,
            wording.learner,
        )
        self.X, self.y, self.tags = self.learner.X, self.learner.y, self.problem.tags
        # Every pass rings the same points, so a film sends each ring once.
        self._ring = cache(self._new_ring)

    @tells
    def checked(self, step: Checked) -> Frame:
        point = self.problem.point(step.i) + f" ({self.tags[self.problem.y[step.i]]})"
        given = f"x = {brief(self.X[step.i])}"
        if self.learner.is_binary:
            given += f", y = {signed(self.y[step.i])}, {self.wording.equations(step.line)}"
            verdict, working = self._sign_of_score(step)
        else:
            verdict, working = self._highest_score(step)
        sentence = say(f"Pass {step.epoch}: ", point, f" {verdict}")
        working = [Note(given), *working]
        rings = self._ring(step.i, "checked: a mistake" if step.mistake else "checked: right")
        if not self.wording.is_brief:
            return Frame(sentence, working, rings)
        right = self._right_options(step)
        prompt = say("Is ", point, f" a mistake? {given}.")
        question = Choice(
            prompt, ("Yes", "No"), right, slips=slips.of_check(self.learner, step, right)
        )
        cue = self._ring(step.i, "to be checked")
        return Frame(sentence, working, rings, questions=[question], cue=cue)

    def _new_ring(self, i: int, role: str) -> list[Mark]:
        return [Rings([self.problem.train[i]], role=role)]

    def _sign_of_score(self, step: Checked) -> tuple[str, list[Block]]:
        x, y, number = self.X[step.i], self.y[step.i], self.problem.number(step.i)
        score, label, guess = y * step.margin, signed(y), signed(-y if step.mistake else y)
        scores = f"scores {num(score)}"
        if step.margin == 0 and self.learner.zero != "mistake":
            verdict = f"scores 0, which predicts {guess}. Its label is {label}: "
            verdict += "a mistake." if step.mistake else "nothing changes."
        elif step.margin > 0:
            verdict = f"{scores}, and its label is {label}. The signs agree: nothing changes."
        elif step.margin == 0:
            verdict = "scores 0, which is on neither side. That counts as a mistake."
        else:
            verdict = f"{scores}, but its label is {label}. The signs differ: a mistake."
        if self.learner.zero == "mistake":
            template = r"\text{functional margin } m = y\,s = (@) \cdot @ = @"
            judged = formula(template, FromPoint(label, number), factor(score), num(step.margin))
        else:
            template = r"\text{prediction } \hat{y} = @, \quad \text{label } y = @"
            judged = formula(template, guess, FromPoint(label, number))
        scored = self.wording.score(step.line, x, score, number, lead="score")
        return verdict, [scored, *gathered_products(step.line.w, x, self.wording.features), judged]

    def _highest_score(self, step: Checked) -> tuple[str, list[Block]]:
        x, y, line = self.X[step.i], self.y[step.i], step.line
        scores, other = line.scores(x), self.learner.rival(line, step.i)
        if step.margin > 0:
            verdict = "scores highest for its own class, so nothing changes."
        elif step.margin == 0:
            verdict = f"scores the same for {self.tags[other]}. A tie counts as a mistake."
        else:
            verdict = f"scores higher for {self.tags[other]} than for its own class: a mistake."
        values = num(scores[y]), factor(scores[other]), num(step.margin)
        lead = formula("m = s_y - s_r = @ - @ = @", *values)
        return verdict, [self.wording.class_table(line, x, [y, other]), lead]

    def _right_options(self, step: Checked) -> list[int]:
        """Near zero, the rounded numbers on the page may put a score on the other side."""
        x, y, line, is_binary = self.X[step.i], self.y[step.i], step.line, self.learner.is_binary
        if abs(step.margin) >= 0.01 * (abs(line.w) @ abs(x)).max():
            return [int(not step.mistake)]
        shown, x = Line(as_shown(line.w), np.asarray(as_shown(line.b))), as_shown(x)
        worked = y * shown.scores(x) if is_binary else rival(shown.w @ x + shown.b, y)[1]
        is_right_at_zero = is_binary and y == RIGHT_AT_ZERO[self.learner.zero]
        is_right = worked > 0 if abs(worked) > self.learner.noise else is_right_at_zero
        return sorted({int(not step.mistake), int(is_right)})

    @tells
    def updated(self, step: Updated) -> Frame:
        row = [self.problem.train[step.i]]
        marks: list[Mark] = [Rings(row, "change", "the mistake behind this update")]
        if not self.learner.is_binary:
            return self._updated_classes(step, marks)
        working = [*self._update(step), Note(self.notation.text(ONLINE))]
        working += self.wording.answer_note(step)
        if self.picture:
            marks += self.picture.update(step.before, step.line)
            if step.before.w.any() and step.line.w.any() and _moves(step.before, step.line):
                working.append(GHOST)
        questions = [self._new_weights(step)] if self.wording.is_brief else []
        sentence = say(f"Update {step.updates:,}: ", self._change(step), ".")
        return Frame(sentence, working, marks, questions=questions)

    def _update(self, step: Updated) -> list[Block]:
        old, new, x, number = step.before, step.line, self.X[step.i], self.problem.number(step.i)
        worked, spelt = self.notation.worked, self.notation.text
        rate, y = in_full(self.settings.rate), FromPoint(f"({signed(self.y[step.i])})", number)

        def row(n: int) -> list[str]:
            return [self.wording.features[n], num(old.w[n]), num(x[n]), num(new.w[n])]

        working: list[Block] = [
            worked(
                UPDATE, brief(new.w), w=brief(old.w), rate=rate, y=y, x=FromPoint(brief(x), number)
            )
        ]
        if not self.wording.is_brief:
            head = ["feature", spelt("old $w"), "x", spelt("new $w")]
            working.append(all_terms(len(x), head, row, "weights"))
        if self.settings.intercept:
            working.append(
                worked(BIAS_UPDATE, num(float(new.b)), b=num(float(old.b)), rate=rate, y=y)
            )
        return working

    def _change(self, step: Updated) -> str:
        point, spelt = self.problem.point(step.i), self.notation.text
        if not self.X[step.i].any():
            rest = "only the bias $b" if self.settings.intercept else "with no bias term nothing"
            return point + spelt(f" is the origin, so {rest} changes")
        if not step.line.w.any():
            effect = "and ends at zero: there is no boundary"
        elif step.before.w.any():
            effect = f"so the boundary {_movement(step.before, step.line)}"
        else:
            effect = "so the boundary appears"
        way = "towards" if self.y[step.i] > 0 else "away from"
        return say(spelt(f"$w moves {way} "), point, f", {effect}")

    def _new_weights(self, step: Updated) -> Quantity:
        rate, spelt = self.settings.rate, self.notation.text
        what = spelt("are $w and $b" if self.settings.intercept else "is $w")
        prompt = f"With {spelt('$rate')} = {in_full(rate)}, what {what} after the update?"
        w, b = self.wording.weight_facts(step.line)
        w = w._replace(names=[f"{spelt('$w')} for {name}" for name in self.wording.features])
        before = as_shown(self.wording.as_vector(step.before))
        worked = before + rate * self.y[step.i] * as_shown([*self.X[step.i], 1])[: len(before)]
        return ask(prompt, w, b, worked=worked, slips=slips.of_update(self.wording, step))

    def _updated_classes(self, step: Updated, marks: list[Mark]) -> Frame:
        own, other = self.y[step.i], self.learner.rival(step.before, step.i)
        old, new = map(self.wording.as_vector, (step.before, step.line))
        x = [*self.X[step.i], 1][: old.shape[1]]
        working = [
            self.notation.formula(
                f"{rule.left} {rule.in_numbers} = @",
                self.problem.classes[c],
                brief(old[c]),
                in_full(self.settings.rate),
                FromPoint(brief(x), self.problem.number(step.i)),
                brief(new[c]),
            )
            for c, rule in ((own, class_update("{@}", "+")), (other, class_update("{@}", "-")))
        ]
        sentence = say(
            f"Update {step.updates:,}: ",
            self.problem.point(step.i),
            f" is added to the weights of {self.tags[own]} and taken from those of "
            f"{self.tags[other]}, its closest rival.",
        )
        return Frame(sentence, working, marks)


def _movement(before: Line, after: Line) -> str:
    """Says what an update does to the boundary, which turns only if w changes its direction."""
    if not _is_multiple(before.w, after.w):
        return "turns"
    swap = "swaps its sides and " if before.w @ after.w < 0 else ""
    return swap + ("shifts" if _moves(before, after) else "stays where it is")


def _moves(before: Line, after: Line) -> bool:
    old, new = np.append(before.w, before.b), np.append(after.w, after.b)
    return not (_is_multiple(before.w, after.w) and _is_multiple(old, new))


def _is_multiple(old: Array, new: Array) -> bool:
    return bool(abs(new - old * (old @ new) / (old @ old)).max() <= 1e-9 * abs(new).max())
