"""What each of the perceptron's steps says."""

from collections.abc import Sequence
from dataclasses import replace

from algorithms.core.steps import Array
from algorithms.features import expand
from algorithms.perceptron import Checked, Line, Passed, PerceptronStep, Updated

from ..core.marks import Rings, Rule
from ..core.text import count, factor, listed, num, signed, vec, vec_factor
from ..core.view import Explanation, Frame
from ..core.working import Block, Choice, Note, Quantity, Table, formula, sum_of_products
from .picture import Picture
from .setup import Setup, weights_text

RESCALING = "From a zero start, η only rescales the weights: the lines are the same at any rate."


class Frames:
    def __init__(self, setup: Setup, picture: Picture | None) -> None:
        self.setup, self.picture = setup, picture
        self.problem, self.settings, self.tags = setup.problem, setup.settings, setup.problem.tags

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
            verdict = Note(f"At x = {vec(features)}, {tag} scores highest.")
            return Explanation([self._class_table(model, features, [answer]), verdict], [], colour)
        terms, values = sum_of_products(model.w, features, float(model.b))
        total = formula(
            rf"w \cdot x + b = {terms} = @", *values, num(float(model.scores(features)))
        )
        side = "above zero" if answer == self.setup.plus else "not above zero"
        return Explanation(
            [total, Note(f"That is {side}, so the prediction is {tag}.")], [], colour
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
            facts = f"x = {vec(x)}, y = {signed(y)}, {weights_text(line)}"
            working = [formula(template, f"({signed(y)})", *values, margin), Note(facts)]
        else:
            scores, rival = line.scores(x), self.setup.rival(line, step.i)
            lead = formula(
                "m = s_y - s_r = @ - @ = @", num(scores[y]), factor(scores[rival]), margin
            )
            facts = f"x = {vec(x)}"
            working = [lead, self._class_table(line, x, [y, rival]), Note(facts)]
        question = Choice(f"Is {point} a mistake? {facts}.", ("Yes", "No"), [int(step.margin > 0)])
        ring = [Rings([self.problem.train[step.i]])]
        sentence = f"Pass {step.epoch}: {point} {verdict}"
        return Frame(sentence, working, ring, questions=[question], cue=ring)

    def _updated(self, step: Updated) -> Frame:
        before, line, x, y = step.before, step.line, self.setup.X[step.i], self.setup.y[step.i]
        rate, label = num(self.settings["rate"]), f"({signed(y)})"
        new_w = vec(before.w), rate, label, vec_factor(x), vec(line.w)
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
            effect = "so the boundary turns from the dashed line to the solid one"
        else:
            effect = "so the boundary appears"
        moves = f"w moves {'towards' if y > 0 else 'away from'} {point}, {effect}"
        change = moves if x.any() else f"{point} is the origin, so only b changes"
        names = [*(f"w for {name}" for name in self.setup.names), "b"]
        asked = f"With η = {rate}, what are w and b after the update?"
        question = Quantity(asked, names, [*line.w, float(line.b)])
        marks = [
            Rings([self.problem.train[step.i]], "change"),
            *(self.picture.update(before, line) if self.picture else []),
        ]
        return Frame(f"Update {step.updates:,}: {change}.", working, marks, questions=[question])

    def _updated_classes(self, step: Updated) -> Frame:
        before, line, x = step.before, step.line, self.setup.X[step.i]
        own, rival = self.setup.y[step.i], self.setup.rival(before, step.i)
        working = [
            formula(
                rf"(w, b)_{{@}} \leftarrow @ {sign} @ \cdot @ = @",
                self.problem.classes[c],
                vec([*before.w[c], before.b[c]]),
                num(self.settings["rate"]),
                vec([*x, 1]),
                vec([*line.w[c], line.b[c]]),
            )
            for c, sign in ((own, "+"), (rival, "-"))
        ]
        sentence = (
            f"Update {step.updates:,}: point {self.problem.number(step.i)} is added to the weights "
            f"of {self.tags[own]} and taken from those of its rival, {self.tags[rival]}."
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
        weights = formula(r"w = @, \quad b = @", vec(step.line.w), num(float(step.line.b)))
        features = Note(f"The features are {listed(self.setup.names)}.")
        return [weights, features, *self._answer_note(step)]

    def _answer_note(self, step: PerceptronStep) -> list[Block]:
        if self.settings["variant"] == "plain":
            return []
        what = "In the pocket" if self.settings["variant"] == "pocket" else "The average so far"
        weights = f"{weights_text(step.model)}, " if self.setup.binary else ""
        errors = count(self.setup.errors(step.model), "training error")
        return [Note(f"{what} (shaded): {weights}{errors}.")]

    def _class_table(self, line: Line, x: Array | None = None, lit: Sequence[int] = ()) -> Table:
        rows = [[tag, vec(w), num(b)] for tag, w, b in zip(self.tags, line.w, line.b, strict=True)]
        if x is None:
            return Table(["class", "w", "b"], rows)
        scored = [[*row, num(score)] for row, score in zip(rows, line.scores(x), strict=True)]
        return Table(["class", "w", "b", "s = w·x + b"], scored, lit)
