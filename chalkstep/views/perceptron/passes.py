"""Tells the start, and the end of each pass."""

from chalkstep.algorithms.perceptron import Passed, Started
from chalkstep.contract import tells
from chalkstep.vocabulary.blocks import Note
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.text import as_side, count

from .wording import Wording

RESCALING = (
    "From a zero start, $rate only rescales the weights: the lines are the same at any rate."
)
SUPERVISED = "This is supervised learning: each point comes with its right answer, y."
ANSWERS = {
    "plain": "just the latest weights",
    "pocket": "the best weights seen, kept in the pocket",
    "averaged": "the average of all the weights",
}


class PassSteps:
    def __init__(self, wording: Wording) -> None:
        self.wording, self.settings, self.learner = wording, wording.settings, wording.learner
        tags, plus = wording.problem.tags, wording.problem.plus
        self.plus, self.minus = tags[plus], tags[1 - plus]
        is_line = self.settings.extra == "none" and len(self.learner.powers) == 2
        self.boundary = "line" if is_line else "boundary"

    @tells
    def started(self, step: Started) -> Frame:
        remarks = [SUPERVISED]
        if not any(self.learner.start):
            remarks.append(self.wording.notation.text(RESCALING))
        if any(self.settings.start[len(self.learner.start) :]):
            remarks.append("There is no bias term, so the starting bias is not used.")
        return Frame(self._goal(step), [*self.wording.weights(step), Note(" ".join(remarks))])

    def _goal(self, step: Started) -> str:
        if not self.learner.is_binary:
            return "Each class gets its own weights, all zero at first. The highest score wins."
        where = "" if self.settings.intercept else " through the origin"
        sides = (
            f"{as_side(self.plus, '+1')} on one side and {as_side(self.minus, '−1')} on the other"
        )
        so_far = "" if step.line.w.any() else " With $w = 0 there is none yet."
        return (
            f"The goal: a {self.boundary}{where} with {sides}.{self.wording.notation.text(so_far)}"
        )

    @tells
    def passed(self, step: Passed) -> Frame:
        sentence = self._unsettled(step) if step.mistakes else self._converged(step)
        return Frame(sentence, self.wording.weights(step))

    def _converged(self, step: Passed) -> str:
        ending = f"pass {step.epoch} made no mistake, so it stopped."
        if self.settings.variant == "averaged":
            return f"The answer is the average of all the perceptron's weights so far; {ending}"
        if self.learner.is_binary:
            found = f"The perceptron's {self.boundary} separates {self.plus} from {self.minus}."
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
        if step.epoch < self.settings.epochs:
            return f"{made}, so the points are all checked again."
        answer = ANSWERS[self.settings.variant]
        return f"{made}, and was the last allowed, so training stops. The answer is {answer}."
