"""The perceptron's problem, as a textbook sets it."""

from collections.abc import Iterator

from chalkstep.algorithms.perceptron import Line, row_orders
from chalkstep.models.perceptron import Perceptron
from chalkstep.paper.preparation import named, preparation, signs
from chalkstep.preparing.plane import HAND_SIZED
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import Block, Note
from chalkstep.vocabulary.text import count, in_full, listed

from .rules import BIAS_UPDATE, UPDATE, class_update
from .settings import PerceptronSettings
from .wording import Wording

MOST_PASSES_BY_HAND = 6
MISTAKES = {
    "mistake": "It is a mistake if y·s ≤ 0, so a score of zero is always a mistake.",
    "positive": "Predict +1 if s ≥ 0, and otherwise −1. It is a mistake if that is not y.",
    "negative": "Predict +1 if s > 0, and otherwise −1. It is a mistake if that is not y.",
}


def statement(wording: Wording, start: Line) -> Iterator[Block]:
    settings, learner = wording.settings, wording.learner
    yield Note(" ".join([*_task(wording, start), *preparation(wording.problem)]))
    yield from _two_classes(wording) if learner.is_binary else _several_classes(wording)
    yield Note(" ".join([_order(wording.problem, settings), _ending(settings), *_answer(learner)]))


def _task(wording: Wording, start: Line) -> Iterator[str]:
    spelt, settings = wording.notation.text, wording.settings
    bias = "" if settings.intercept else " with no bias term"
    yield f"Train a perceptron{bias} on {named(wording.features)}."
    if wording.learner.is_binary:
        yield from signs(wording.problem, wording.problem.plus)
        weights = wording.equations(start, more_digits=10)
    else:
        weights = spelt("$weights = 0 for each class")
    rate = f"{spelt('$rate')} = {in_full(settings.rate)}"
    yield f"Start from {weights}, and use the learning rate {rate}."


def _two_classes(wording: Wording) -> Iterator[Block]:
    notation, mistake = wording.notation, MISTAKES[wording.learner.zero]
    yield Note(notation.text(f"A point x scores s = $score. {mistake} After a mistake:"))
    yield notation.formula(
        rf"{UPDATE}, \quad {BIAS_UPDATE}" if wording.settings.intercept else UPDATE
    )


def _several_classes(wording: Wording) -> Iterator[Block]:
    notation = wording.notation
    yield Note(
        f"Each class gives a point x the score {notation.text('$score')}. The rival r of the true "
        "class y is the other class that scores highest or, in a tie, the first in this order: "
        f"{named(wording.problem.tags)}. It is a mistake unless y scores higher than r. "
        "After a mistake:"
    )
    yield notation.formula(rf"{class_update('y', '+')}, \quad {class_update('r', '-')}")


def _order(problem: Problem, settings: PerceptronSettings) -> str:
    rows = len(problem.train)
    if settings.order == "given":
        return "Each pass takes the points in the table's order."
    if rows > HAND_SIZED:
        return f"The points are shuffled before each pass (seed {settings.seed})."
    told = min(settings.epochs, MOST_PASSES_BY_HAND)
    orders = [
        f"({', '.join(str(problem.number(i)) for i in order)})"
        for order in row_orders(rows, told, "shuffled", settings.seed)
    ]
    which = "first passes" if told < settings.epochs else "passes"
    return f"The {which} take the points in these orders: {listed(orders)}."


def _ending(settings: PerceptronSettings) -> str:
    most = count(settings.epochs, "pass", "passes")
    is_fixed = settings.order == "given"
    repeat = ", or one that brings back the weights that a pass began with" if is_fixed else ""
    return f"Stop after a pass with no mistake{repeat}, and after {most} at most."


def _answer(learner: Perceptron) -> Iterator[str]:
    if learner.settings.variant == "averaged":
        yield "The answer is the mean of the weights after each point, in every pass."
    elif learner.settings.variant == "pocket":
        tie = f"a score of zero predicts {'+1' if learner.zero == 'positive' else '−1'}"
        yield (
            "After each point, count the training points that the weights misclassify (here "
            f"{tie if learner.is_binary else 'a tie goes to the first class'}). The answer, or "
            "pocket, is the first weights with the fewest or, if some have none, the last of those."
        )
