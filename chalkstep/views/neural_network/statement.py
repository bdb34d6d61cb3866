"""The network's problem, as a textbook sets it."""

from collections.abc import Iterator

from chalkstep.algorithms.core.steps import Array
from chalkstep.paper.preparation import named, preparation
from chalkstep.vocabulary.blocks import Block, Note, formula
from chalkstep.vocabulary.text import as_shown, count, listed

from ..gradient_descent import rules
from ..gradient_descent.statement import SIGMOID
from ..gradient_descent.templates import PENALTIES, SOFTMAX, loss_in_symbols
from .epochs import ends, point_loss
from .passes import weight_tables
from .setup import Setup

ACTIVATIONS = {"sigmoid": r"\sigma(z)", "tanh": r"\tanh(z)", "relu": r"\max(0, z)"}
DERIVATIVE = r"\frac{\partial L}{\partial w}"


def statement(setup: Setup, start: Array) -> Iterator[Block]:
    settings, letters = setup.settings, setup.letters
    biases = " and every bias" * setup.network.intercept
    yield Note(" ".join(_task(setup)))
    yield formula(r", \quad ".join(_outputs(setup)))
    yield from _loss(setup)
    yield Note(f"An update changes every weight {letters.w}{biases} at once, by backpropagation:")
    yield from rules.update("w", DERIVATIVE, settings, settings["rate"])
    yield Note(" ".join(_course(setup, start)))
    for layer, table in enumerate(setup.network.tables(start), 1):
        yield from weight_tables(setup, layer, table, "The starting weights of")


def _task(setup: Setup) -> Iterator[str]:
    problem, (inputs, *hidden, outputs) = setup.problem, setup.network.widths
    layers = [f"a hidden layer of {count(units, 'unit')}" for units in hidden]
    shape = listed([count(inputs, "input"), *layers, count(outputs, "output")])
    targets = named([problem.plan.target or "", *setup.further])
    yield f"A network with {shape} predicts {targets}. {ends(setup).text}"
    if setup.powers is not None:
        yield f"From those, the network is given {named(setup.feature_names)}."
    if setup.pair:
        yield f"The target y is 1 for it, and 0 for {problem.tags[setup.pair[0]]}."
    yield from preparation(problem, "input" + " and the target" * setup.scales_target)
    if setup.network.intercept:
        yield f"Each unit's sum z is its bias {setup.letters.b} plus its weighted inputs."
    else:
        yield "Each unit's sum z is that of its weighted inputs, with no bias."


def _outputs(setup: Setup) -> Iterator[str]:
    scoring, activation = setup.scoring, setup.network.activation.name
    has_hidden = setup.network.depth > 1
    if has_hidden:
        yield rf"\text{{hidden: }} a = {ACTIVATIONS[activation]}"
    output = r"\hat{y}" if scoring.is_squared else "p"
    made = {"linear": f"{output} = z", "sigmoid": rf"{output} = \sigma(z)"}
    yield r"\text{output: } " + made.get(scoring.output, SOFTMAX.replace("s_", "z_"))
    if scoring.output == "sigmoid" or (has_hidden and activation == "sigmoid"):
        yield SIGMOID.replace("(s)", "(z)").replace("-s", "-z")


def _loss(setup: Setup) -> Iterator[Block]:
    term, scoring, training = point_loss(setup), setup.scoring, setup.training
    if training.rows > 1:
        yield Note(f"The loss L is the {setup.loss_name} over n = {training.rows:,} points.")
        yield formula(f"L = {loss_in_symbols(term, scoring.reduction, training.penalty)}")
        return
    # One example needs no sum, and no index.
    term = term.replace("_{ic}", "_c").replace("_{i,", "_{").replace("_i", "")
    half = r"\tfrac{1}{2}\," * scoring.is_halved
    penalty = f" + {PENALTIES[training.penalty]}" if training.penalty != "none" else ""
    yield formula(rf"\text{{loss }} L = {half}{term}{penalty}")


def _course(setup: Setup, start: Array) -> Iterator[str]:
    settings, training = setup.settings, setup.training
    if training.rows > 1:
        yield rules.batches(setup.problem, settings, settings["epochs"])
    yield from rules.penalty(training.penalty, training.strength)
    if setup.network.depth > 1 and setup.network.activation.name == "relu":
        yield "The ReLU's slope at z = 0 is taken as 0."
    verb, unit = ("Run for", "epoch") if training.rows > 1 else ("Make", "update")
    yield f"{verb} {count(settings['epochs'], unit)}."
    if len(settings["start"]) < len(setup.network.learnt):
        yield f"Starting weights that were not given are random (seed {settings['seed']})."
    if (as_shown(start) != start).any():
        yield "The starting weights are rounded here."
