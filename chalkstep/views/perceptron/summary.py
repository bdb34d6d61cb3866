"""Where the perceptron stands: at the start, after each pass, and in the end."""

from collections.abc import Sequence
from itertools import chain

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.perceptron import Line, Passed, PerceptronStep
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.sums import MOST_TERMS, all_terms, repeated
from chalkstep.vocabulary.text import as_side, count, factor, listed, num

from .picture import Picture
from .setup import Setup, brief

RESCALING = "From a zero start, η only rescales the weights: the lines are the same at any rate."
SUPERVISED = "This is supervised learning: each point comes with its right answer, y."


class Summary:
    def __init__(self, setup: Setup, picture: Picture | None) -> None:
        self.setup, self.picture = setup, picture
        self.problem, self.settings, self.tags = setup.problem, setup.settings, setup.problem.tags
        self.say = setup.spelling
        is_line = self.settings["extra"] == "none" and len(setup.powers) == 2
        self.boundary = "line" if is_line else "boundary"

    def started(self, step: PerceptronStep) -> Frame:
        if self.setup.binary:
            plus, minus = self.tags[self.setup.plus], self.tags[1 - self.setup.plus]
            sentence = (
                f"The goal: a {self.boundary}{' through the origin' * (not self.setup.intercept)} "
                f"with {as_side(plus, '+1')} on one side and {as_side(minus, '−1')} on the other."
            ) + self.say(" With w = 0 there is none yet.") * (not step.line.w.any())
        else:
            sentence = "Each class gets its own weights, all zero at first. The highest score wins."
        remarks = [SUPERVISED, *[self.say(RESCALING)] * (not any(self.setup.start))]
        if any(self.settings["start"][len(self.setup.start) :]):
            remarks.append("There is no bias term, so the starting bias is not used.")
        return Frame(sentence, [*self.weights(step), Note(" ".join(remarks))])

    def passed(self, step: Passed) -> Frame:
        sentence = self._unsettled(step) if step.mistakes else self._converged(step)
        return Frame(sentence, self.weights(step))

    def _converged(self, step: Passed) -> str:
        ending = f"pass {step.epoch} made no mistake, so it stopped."
        if self.settings["variant"] == "averaged":
            return f"The answer is the average of all the perceptron's weights so far; {ending}"
        if self.setup.binary:
            plus, minus = self.tags[self.setup.plus], self.tags[1 - self.setup.plus]
            found = f"The perceptron's {self.boundary} separates {plus} from {minus}."
        else:
            found = "Every training point now scores highest for its own class."
        return f"{found} It learnt that from {count(step.updates, 'mistake')}; {ending}"

    def _unsettled(self, step: Passed) -> str:
        made = f"Pass {step.epoch} made {count(step.mistakes, 'mistake')}"
        if step.repeats is not None:
            when = f"after pass {step.repeats}" if step.repeats else "at the start"
            return (
                f"{made}, and the weights are just as they were {when}. The perceptron would "
                "repeat this cycle for ever, and never separate the classes."
            )
        if step.epoch < self.settings["epochs"]:
            return f"{made}, so the points are all checked again."
        answer = {
            "plain": "just the latest weights",
            "pocket": "the best weights seen, kept in the pocket",
            "averaged": "the average of all the weights",
        }[self.settings["variant"]]
        return f"{made}, and was the last allowed, so training stops. The answer is {answer}."

    def weights(self, step: PerceptronStep) -> list[Block]:
        line, names = step.line, self.setup.names
        if not self.setup.binary:
            return [self.class_table(line), *self.answer_note(step)]
        is_plain = self.settings["variant"] == "plain"
        which = "weights" if is_plain else "latest weights"
        say, biases = self.say, [float(line.b)] * self.setup.intercept
        template = rf"\text{{{which} }} w = @" + r", \quad \text{bias term } b = @" * len(biases)
        full = self.setup.digits(line)
        values = full(brief(line.w)), *(full(num(b)) for b in biases)
        working: list[Block] = [formula(say.latex(template), *values)]
        if len(names) > MOST_TERMS:
            working.append(
                all_terms(
                    len(names),
                    ["feature", say("w")],
                    lambda n: [names[n], num(line.w[n])],
                    "weights",
                )
            )
        elif is_plain and line.w.any():
            pairs = zip((full(factor(w)) for w in line.w), names, strict=True)
            terms = repeated(r"@ \cdot @", len(names))
            template = rf"\text{{decision boundary: }} {terms}{' + @' * len(biases)} = 0"
            working.append(formula(template, *chain(*pairs), *(full(factor(b)) for b in biases)))
        else:
            working.append(Note(f"The features are {listed(names)}."))
        units = " The features are standardised." * self.problem.plan.standardise
        side = "0 or more" if self.setup.zero == "positive" else "above 0"
        plus = self.tags[self.setup.plus]
        rule = f"A point whose score {say('w·x + b')} is {side} is predicted {plus}."
        return [*working, Note(rule + units), *self.answer_note(step)]

    def answer_note(self, step: PerceptronStep) -> list[Block]:
        if self.settings["variant"] == "plain":
            return []
        is_pocket = self.settings["variant"] == "pocket"
        what = "The pocket algorithm keeps" if is_pocket else "The averaged perceptron has"
        weights = "weights"
        if self.setup.binary:
            weights = self.setup.weights_text(step.model, self.setup.digits(step.model).more)
        errors = count(self.setup.errors(step.model), "training error")
        key = [Note("The shading shows that answer.", screen_only=True)] * bool(self.picture)
        return [Note(f"{what} {weights}, with {errors}."), *key]

    def class_table(self, line: Line, x: Array | None = None, lit: Sequence[int] = ()) -> Table:
        head = ["class", self.say("w"), self.say("b")][: 2 + self.setup.intercept]
        rows = [
            [tag, brief(w), num(b)][: len(head)]
            for tag, w, b in zip(self.tags, line.w, line.b, strict=True)
        ]
        if x is None:
            return Table(head, rows)
        scored = [[*row, num(score)] for row, score in zip(rows, line.scores(x), strict=True)]
        return Table([*head, self.say("s = w·x + b")], scored, lit)
