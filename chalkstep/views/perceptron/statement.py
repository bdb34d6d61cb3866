"""The perceptron's problem, as a textbook sets it."""

from collections.abc import Iterator

from chalkstep.algorithms.perceptron import Line, PerceptronStep, row_orders
from chalkstep.paper.preparation import named, preparation, signs
from chalkstep.preparing.plane import HAND_SIZED
from chalkstep.vocabulary.blocks import Block, Note, formula
from chalkstep.vocabulary.text import count, in_full, listed

from .setup import Setup

MOST_PASSES_BY_HAND = 6
MISTAKES = {
    "mistake": "It is a mistake if y·s ≤ 0, so a score of zero is always a mistake.",
    "positive": "Predict +1 if s ≥ 0, and otherwise −1. It is a mistake if that is not y.",
    "negative": "Predict +1 if s > 0, and otherwise −1. It is a mistake if that is not y.",
}


def statement(setup: Setup, first: PerceptronStep) -> Iterator[Block]:
    yield Note(" ".join([*_task(setup, first.line), *preparation(setup.problem)]))
    yield from (_two_classes if setup.binary else _several_classes)(setup)
    yield Note(" ".join([_order(setup), _ending(setup), *_answer(setup)]))


def _task(setup: Setup, start: Line) -> Iterator[str]:
    say = setup.spelling
    inputs = named(setup.names)
    yield f"Train a perceptron{' with no bias term' * (not setup.intercept)} on {inputs}."
    if setup.binary:
        yield from signs(setup.problem, setup.plus)
        weights = setup.weights_text(start, more=10)
    else:
        weights = say("w, b = 0 for each class")
    rate = f"{say('η')} = {in_full(setup.settings['rate'])}"
    yield f"Start from {weights}, and use the learning rate {rate}."


def _two_classes(setup: Setup) -> Iterator[Block]:
    say = setup.spelling
    yield Note(f"A point x scores s = {say('w·x + b')}. {MISTAKES[setup.zero]} After a mistake:")
    bias = r", \quad b \leftarrow b + \eta\,y" * setup.intercept
    yield formula(say.latex(rf"w \leftarrow w + \eta\,y\,x{bias}"))


def _several_classes(setup: Setup) -> Iterator[Block]:
    say, x = setup.spelling, "(x, 1)" if setup.intercept else "x"
    yield Note(
        f"Each class gives a point x the score {say('w·x + b')}. The rival r of the true class y "
        "is the other class that scores highest or, in a tie, the first in this order: "
        f"{named(setup.problem.tags)}. It is a mistake unless y scores "
        "higher than r. After a mistake:"
    )
    rules = (rf"(w, b)_{c} \leftarrow (w, b)_{c} {sign} \eta\,{x}" for c, sign in ("y+", "r-"))
    yield formula(say.latex(r", \quad ".join(rules)))


def _order(setup: Setup) -> str:
    settings, rows = setup.settings, len(setup.y)
    if settings["order"] == "given":
        return "Each pass takes the points in the table's order."
    if rows > HAND_SIZED:
        return f"The points are shuffled before each pass (seed {settings['seed']})."
    told = min(settings["epochs"], MOST_PASSES_BY_HAND)
    orders = [
        f"({', '.join(str(setup.problem.number(i)) for i in order)})"
        for order in row_orders(rows, told, "shuffled", settings["seed"])
    ]
    which = "first passes" if told < settings["epochs"] else "passes"
    return f"The {which} take the points in these orders: {listed(orders)}."


def _ending(setup: Setup) -> str:
    most = count(setup.settings["epochs"], "pass", "passes")
    is_fixed = setup.settings["order"] == "given"
    repeat = ", or one that brings back the weights that a pass began with" * is_fixed
    return f"Stop after a pass with no mistake{repeat}, and after {most} at most."


def _answer(setup: Setup) -> Iterator[str]:
    if setup.settings["variant"] == "averaged":
        yield "The answer is the mean of the weights after each point, in every pass."
    elif setup.settings["variant"] == "pocket":
        tie = f"a score of zero predicts {'+1' if setup.zero == 'positive' else '−1'}"
        yield (
            "After each point, count the training points that the weights misclassify (here "
            f"{tie if setup.binary else 'a tie goes to the first class'}). The answer, or pocket, "
            "is the first weights with the fewest or, if some have none, the last of those."
        )
