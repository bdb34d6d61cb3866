"""Descent's problem, as a textbook sets it."""

from collections.abc import Iterator

from chalkstep.algorithms.core.steps import Stop
from chalkstep.models.descent import statement as shared
from chalkstep.models.descent.rules import LOGISTIC_LOSS, loss_rule, sigmoid_rule
from chalkstep.paper.preparation import named, preparation
from chalkstep.vocabulary.blocks import Block, Note
from chalkstep.vocabulary.text import count, in_full

from .optimisers import MOST_COORDINATES
from .rules import MAE, SOFTMAX
from .setup import Setup

MOST_STARTS_NAMED = 12


def statement(setup: Setup, stop: Stop) -> Iterator[Block]:
    objective, notation = setup.objective, setup.notation
    link = [SOFTMAX] if setup.kind == "softmax" else []
    if setup.has_sigmoid:
        link = [sigmoid_rule("s")]
    term = LOGISTIC_LOSS if setup.has_sigmoid else setup.measure.loss
    yield Note(" ".join([*_task(setup), *preparation(setup.problem, "feature")]))
    yield notation.formula(r", \quad ".join(map(str, [setup.prediction, *link])))
    yield notation.formula(loss_rule(term, objective.reduction, setup.penalty))
    if setup.settings.optimiser == "exact":
        strength = [*shared.penalty(objective.penalty, setup.settings.strength)][:1]
        yield Note(" ".join([*strength, "Find the weights θ at which L is lowest."]))
        return
    yield Note(f"Start from {_start(setup)}. An update changes all the weights θ at once:")
    yield from shared.update(notation, r"\theta", r"\nabla L", setup.settings, setup.learner.rate)
    yield Note(" ".join(_course(setup, stop)))


def _task(setup: Setup) -> Iterator[str]:
    problem, plus = setup.problem, setup.problem.plus
    bias = "" if setup.intercept else " with no bias term"
    fit = "Fit" if setup.settings.optimiser == "exact" else "Use gradient descent to fit"
    inputs = f" from {named(setup.feature_names)}" if setup.feature_names else ""
    yield f"{fit} a {setup.model_name}{bias}, which predicts {problem.plan.target}{inputs}."
    if setup.kind == "softmax":
        yield "Each class c has its own weights."
    elif setup.is_hinge or (setup.has_sigmoid and (problem.classes, plus) != (("0", "1"), 1)):
        yield f"Take y = {setup.labels_of_y}."
    yield f"The loss L is the {setup.loss_in_full}, over n = {count(setup.rows, 'point')}."


def _start(setup: Setup) -> str:
    learnt, start = setup.slots.tolist(), setup.learner.start
    slots = learnt if len(learnt) <= MOST_COORDINATES else start.nonzero()[0].tolist()
    given = [f"{setup.weight_name(s)} = {in_full(start[s])}" for s in slots]
    if len(given) > MOST_STARTS_NAMED:
        return f"{', '.join(given[:MOST_STARTS_NAMED])} and further given weights"
    if len(given) < len(learnt):
        given.append("0 for every other weight" if given else "0 for every weight")
    return ", ".join(given)


def _course(setup: Setup, stop: Stop) -> Iterator[str]:
    objective = setup.objective
    yield shared.batches(setup.problem, setup.settings, setup.learner.epochs)
    if setup.measure is MAE:
        yield "An error of exactly zero has the slope 0."
    if setup.is_hinge:
        yield "A margin of exactly 1 has the slope 0."
    yield from shared.penalty(objective.penalty, setup.settings.strength)
    if objective.penalty != "none" and objective.share(setup.learner.batch) < 1:
        yield "A batch bears the same share of the penalty as it has of the points."
    sooner = "" if stop is Stop.OUT_OF_BUDGET else ", or until it converges, diverges or cycles"
    yield f"Run for {count(setup.learner.epochs, 'epoch')}{sooner}."
