"""Descent's problem, as a textbook sets it."""

from collections.abc import Iterator

from chalkstep.algorithms.core.steps import Stop
from chalkstep.paper.preparation import named, preparation
from chalkstep.vocabulary.blocks import Block, Note, formula
from chalkstep.vocabulary.text import count, in_full

from . import rules, templates
from .notation import MOST_COORDINATES
from .setup import Setup

MOST_STARTS_NAMED = 12
LOGISTIC_LOSS = r"({-}y_i \ln\,p_i - (1 - y_i) \ln(1 - p_i))"
SIGMOID = r"\sigma(s) = \frac{1}{1 + e^{-s}}"


def statement(setup: Setup, stop: Stop) -> list[Block]:
    objective, settings = setup.objective, setup.settings
    link = {"logistic": [SIGMOID], "softmax": [templates.SOFTMAX]}.get(setup.model, [])
    term = templates.POINT_LOSSES[setup.measure_name]
    loss = templates.loss_in_symbols(
        LOGISTIC_LOSS if setup.model == "logistic" else term, objective.reduction, objective.penalty
    )
    blocks = [
        Note(" ".join([*_task(setup), *preparation(setup.problem, "feature")])),
        formula(r", \quad ".join([templates.PREDICTIONS[setup.model], *link])),
        formula(f"L = {loss}"),
        Note(f"Start from {_start(setup)}. An update changes all the weights θ at once:"),
        *rules.update(r"\theta", r"\nabla L", settings, setup.rate),
        Note(" ".join(_course(setup, stop))),
    ]
    return setup.letters.in_formulas(blocks)


def _task(setup: Setup) -> Iterator[str]:
    problem, bias = setup.problem, " with no bias term" * (not setup.intercept)
    yield (
        f"Use gradient descent to fit a {setup.model} regression{bias}, which predicts "
        f"{problem.plan.target} from {named(setup.feature_names)}."
    )
    if setup.model == "softmax":
        yield "Each class c has its own weights."
    elif setup.model == "logistic" and (problem.classes, setup.plus) != (("0", "1"), 1):
        yield f"Take y = 1 for {problem.tags[setup.plus]} and 0 for {problem.tags[1 - setup.plus]}."
    yield f"The loss L is the {setup.loss_in_full}, over n = {count(setup.rows, 'point')}."


def _start(setup: Setup) -> str:
    learnt = setup.objective.learnt.nonzero()[0].tolist()
    slots = learnt if len(learnt) <= MOST_COORDINATES else setup.start.nonzero()[0].tolist()
    given = [f"{setup.weight_name(s)} = {in_full(setup.start[s])}" for s in slots]
    if len(given) > MOST_STARTS_NAMED:
        return f"{', '.join(given[:MOST_STARTS_NAMED])} and further given weights"
    if len(given) < len(learnt):
        given.append(f"0 for every {'other ' * bool(given)}weight")
    return ", ".join(given)


def _course(setup: Setup, stop: Stop) -> Iterator[str]:
    objective = setup.objective
    yield rules.batches(setup.problem, setup.settings, setup.epochs)
    if setup.measure_name == "MAE":
        yield "An error of exactly zero has the slope 0."
    yield from rules.penalty(objective.penalty, objective.strength)
    if objective.penalty != "none" and objective.share(setup.batch) < 1:
        yield "A batch bears the same share of the penalty as it has of the points."
    sooner = ", or until it converges, diverges or cycles" * (stop is not Stop.OUT_OF_BUDGET)
    yield f"Run for {count(setup.epochs, 'epoch')}{sooner}."
