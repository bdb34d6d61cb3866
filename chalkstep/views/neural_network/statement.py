"""The network's problem, as a textbook sets it."""

from collections.abc import Iterator

from chalkstep.algorithms.core.steps import Array
from chalkstep.models.descent import statement as shared
from chalkstep.models.descent.rules import loss_rule, plus_penalty, sigmoid_rule, softmax_rule
from chalkstep.paper.preparation import named, preparation
from chalkstep.vocabulary.blocks import Block, Note
from chalkstep.vocabulary.text import as_shown, count, listed

from .epochs import ends
from .rules import FUNCTIONS, point_loss
from .setup import Setup
from .tables import weight_tables

DERIVATIVE = r"\frac{\partial L}{\partial $w}"


def statement(setup: Setup, start: Array) -> Iterator[Block]:
    settings, notation = setup.settings, setup.notation
    changed = "every weight $w and every bias" if setup.network.intercept else "every weight $w"
    yield Note(" ".join(_task(setup)))
    yield notation.formula(r", \quad ".join(_outputs(setup)))
    yield from _loss(setup)
    yield Note(notation.text(f"An update changes {changed} at once, by backpropagation:"))
    yield from shared.update(notation, "$w", DERIVATIVE, settings, settings.rate)
    yield Note(" ".join(_course(setup, start)))
    for layer, table in enumerate(setup.network.tables(start), 1):
        yield from weight_tables(setup, layer, table, "The starting weights of")


def _task(setup: Setup) -> Iterator[str]:
    problem, (inputs, *hidden, outputs) = setup.problem, setup.network.widths
    layers = [f"a hidden layer of {count(units, 'unit')}" for units in hidden]
    shape = listed([count(inputs, "input"), *layers, count(outputs, "output")])
    targets = named([problem.plan.target or "", *setup.further])
    yield f"A network with {shape} predicts {targets}. {ends(setup).text}"
    if setup.learner.powers is not None:
        yield f"From those, the network is given {named(setup.feature_names)}."
    if setup.learner.pair:
        yield f"The target y is 1 for it, and 0 for {problem.tags[setup.learner.pair[0]]}."
    yield from preparation(
        problem, "input and the target" if setup.learner.scales_target else "input"
    )
    if setup.network.intercept:
        yield setup.notation.text("Each unit's sum z is its bias $b plus its weighted inputs.")
    else:
        yield "Each unit's sum z is that of its weighted inputs, with no bias."


def _outputs(setup: Setup) -> Iterator[str]:
    scoring, activation = setup.scoring, setup.network.activation.name
    has_hidden = setup.network.depth > 1
    if has_hidden:
        yield rf"\text{{hidden: }} {FUNCTIONS[activation].value}"
    output = r"\hat{y}" if scoring.is_squared else "p"
    made = {"linear": f"{output} = z", "sigmoid": rf"{output} = \sigma(z)"}
    yield r"\text{output: } " + made.get(scoring.output, str(softmax_rule("z")))
    if scoring.output == "sigmoid" or (has_hidden and activation == "sigmoid"):
        yield str(sigmoid_rule("z"))


def _loss(setup: Setup) -> Iterator[Block]:
    scoring, training, notation = setup.scoring, setup.training, setup.notation
    term, alone = point_loss(scoring, setup.network.widths[-1])
    if training.rows > 1:
        yield Note(f"The loss L is the {setup.loss_name} over n = {training.rows:,} points.")
        yield notation.formula(loss_rule(term, scoring.reduction, training.penalty))
    else:
        half = r"\tfrac{1}{2}\," if scoring.is_halved else ""
        yield notation.formula(rf"\text{{loss }} L = {half}{alone}{plus_penalty(training.penalty)}")


def _course(setup: Setup, start: Array) -> Iterator[str]:
    settings, training = setup.settings, setup.training
    if training.rows > 1:
        yield shared.batches(setup.problem, settings, settings.epochs)
    yield from shared.penalty(training.penalty, training.strength)
    if setup.network.depth > 1 and setup.network.activation.name == "relu":
        yield "The ReLU's slope at z = 0 is taken as 0."
    verb, unit = ("Run for", "epoch") if training.rows > 1 else ("Make", "update")
    yield f"{verb} {count(settings.epochs, unit)}."
    if len(settings.start) < len(setup.network.learnt):
        yield f"Starting weights that were not given are random (seed {settings.seed})."
    if (as_shown(start) != start).any():
        yield "The starting weights are rounded here."
