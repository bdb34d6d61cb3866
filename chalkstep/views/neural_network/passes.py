"""One point's forward pass and backpropagation, with the numbers."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.gradient_descent.losses import sigmoid, softmax
from chalkstep.algorithms.neural_network.backpropagation import (
    Differentiated,
    Fed,
    LayerStep,
    PassedBack,
    Scored,
)
from chalkstep.algorithms.numerics.rounding import zero_if_tiny
from chalkstep.vocabulary.blocks import Block, Cell, Formula, Note, Table, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.prose import FromPoint
from chalkstep.vocabulary.questions import Quantity
from chalkstep.vocabulary.sums import all_terms, gathered_products, products
from chalkstep.vocabulary.text import as_shown, factor, num, superscript, vec

from .setup import Setup
from .slips import slips

MOST_TERMS = 8
MOST_TERMS_ASKED = 4
MOST_COLUMNS_IN_FULL = 5
FUNCTIONS = {
    "sigmoid": ("sigmoid", r"\sigma(z) = \sigma(@)"),
    "tanh": ("tanh", r"\tanh(z) = \tanh(@)"),
    "relu": ("ReLU", r"\max(0, z) = \max(0, @)"),
}
SLOPE_FORMULAS = {
    "sigmoid": r"a\,(1 - a) = @ \cdot (1 - @)",
    "tanh": "1 - a^2 = 1 - @^2",
}
SLOPES = {"sigmoid": "a(1 − a)", "tanh": "1 − a²", "relu": "1 where a > 0, else 0"}


def frame_of(setup: Setup, step: LayerStep) -> Frame:
    match step:
        case Fed():
            return _fed(setup, step)
        case Scored():
            return _scored(setup, step)
        case Differentiated():
            return _differentiated(setup, step)
    assert isinstance(step, PassedBack)
    return _passed_back(setup, step)


def _fed(setup: Setup, step: Fed) -> Frame:
    layer, unit = step.layer, setup.worked_unit(step.layer)
    row, inputs = setup.network.tables(step.model)[layer - 1][unit], step.inputs[:, 0]
    b, w, z = row[0], row[1:], step.sums[unit, 0]
    terms, values = products(w, inputs, MOST_TERMS, setup.point * (layer == 1))
    symbol = "x" if layer == 1 else "a"
    terms, bias = setup.weighted_sum(b, terms)
    rule = "b + " * setup.network.intercept + rf"w \cdot {symbol}"
    working: list[Block] = [
        formula(f"z = {rule} = {terms} = @", *bias, *values, num(z)),
        *gathered_products(w, inputs, setup.unit_names(layer - 1), MOST_TERMS),
    ]
    rows, doing = {"z": step.sums}, "adds up its weighted inputs, which gives the score z"
    if layer < setup.network.depth:
        name, function = FUNCTIONS[setup.network.activation.name]
        working.append(formula(f"a = {function} = @", num(z), num(step.outputs[unit, 0])))
        rows["a"], doing = (
            step.outputs,
            f"adds up its weighted inputs, z, and passes on a = {name}(z)",
        )
    if len(step.sums) > 1:
        working.append(_by_unit(setup, layer, rows))
    elif layer == setup.network.depth:
        said = "z is the network's output. It is the prediction."
        if setup.pair:
            positive = setup.problem.tags[setup.problem.plus]
            said = f"The sigmoid will turn this output z into the probability of {positive}."
        elif setup.squashes_amounts:
            said = "The output will be the sigmoid of z."
        working.append(Note(said))
    letters = setup.letters
    its_bias = f"{letters.b} = {num(b)}" if setup.network.intercept else "no bias"
    question = Quantity(
        f"With {its_bias} and {letters.w} = {vec(w[:MOST_TERMS_ASKED])}, "
        f"what sum z does {setup.unit_name(layer, unit)} make of the inputs "
        f"{vec(inputs[:MOST_TERMS_ASKED])}?",
        ["z"],
        [z],
        [as_shown(b) + as_shown(w[:MOST_TERMS_ASKED]) @ as_shown(inputs[:MOST_TERMS_ASKED])],
        slips=slips(
            z,
            (z - b, "That leaves out the bias."),
            (z - 2 * b, "That subtracts the bias, as a threshold, but here it is added."),
            (step.outputs[unit, 0], "That is the activation a, which comes after the sum z."),
        ),
    )
    who = f"each unit of {setup.layer_name(layer)}" if len(step.sums) > 1 else None
    sentence = (
        f"Forward pass of point {setup.point}, {_when(setup)}: "
        f"{who or setup.unit_name(layer, 0)} {doing}."
    )
    return Frame(sentence, working, questions=[question] * (len(w) <= MOST_TERMS_ASKED))


def _scored(setup: Setup, step: Scored) -> Frame:
    problem, y = setup.problem, setup.training.targets[:, setup.row]
    z, loss, unit = step.sums[:, 0], num(step.losses.sum()), setup.worked_unit(step.layer)
    delta, working = step.deltas[unit, 0], list[Block]()
    derivative = r"\delta = \frac{\partial\,\text{loss}}{\partial z}"
    scoring, wrong = setup.scoring, list[tuple[float, str]]()
    truth = f"has the {'standardised ' * setup.scales_target}target {num(y[0])}"
    if setup.further:
        truth = f"has the targets {vec(y)}"
    elif problem.classes:
        truth = f"is {problem.tags[problem.y[setup.row]]}"
    half, twice = (r"\frac{1}{2}\,", "") if scoring.is_halved else ("", r"2\,")
    squared = "half the squared error" if scoring.is_halved else "squared"
    if scoring.is_halved:
        wrong.append((2 * delta, "That is right if the loss has no ½, but here it has."))
    elif scoring.is_squared:
        wrong.append((delta / 2, "That is right if the loss has a ½, but here it has none."))
    if scoring.output == "linear":
        facts = (
            f"The output is z = {num(z[unit])}, the target is {num(y[unit])} "
            f"and the loss is {squared}."
        )
        pair = num(z[unit]), FromPoint(factor(y[unit]), setup.point)
        worked = 2 * scoring.share * (as_shown(z[unit]) - as_shown(y[unit]))
        slope = "z - y = @ - @" if scoring.is_halved else r"2\,(z - y) = 2\,(@ - @)"
        if setup.further:
            total = rf"\text{{loss}} = {half}\sum_{{c}} (z_c - y_c)^2 = @"
            table = _by_unit(setup, step.layer, {"z": z, "y": y, "δ": step.deltas})
            working += [table, formula(total, loss)]
        else:
            total = rf"\text{{loss}} = {half}(z - y)^2 = {half}(@ - @)^2 = @"
            working.append(formula(total, *pair, loss))
        working.append(formula(f"{derivative} = {slope} = @", *pair, num(delta)))
    elif scoring.is_squared:
        outputs = sigmoid(z)
        a, shown = outputs[unit], as_shown(outputs[unit])
        facts = (
            f"For {setup.unit_name(step.layer, unit)}, the sigmoid gives ŷ = {num(a)}, "
            f"and y = {num(y[unit])}. The loss is {squared}."
        )
        pair = num(a), FromPoint(num(y[unit]), setup.point)
        worked = 2 * scoring.share * (shown - as_shown(y[unit])) * shown * (1 - shown)
        wrong += [
            (
                a - y[unit],
                "That is right for cross-entropy, but here the slope ŷ(1 − ŷ) counts too.",
            ),
            (2 * scoring.share * (a - y[unit]), "That leaves out the sigmoid's slope, ŷ(1 − ŷ)."),
        ]
        if len(z) > 1:
            total = rf"\text{{loss}} = {half}\sum_{{c}} (\hat{{y}}_c - y_c)^2 = @"
            table = _by_unit(setup, step.layer, {"ŷ = σ(z)": outputs, "y": y, "δ": step.deltas})
            working += [table, formula(total, loss)]
        else:
            total = rf"\text{{loss}} = {half}(\hat{{y}} - y)^2 = {half}(@ - @)^2 = @"
            working += [probability(z[0], r"\hat{y}"), formula(total, *pair, loss)]
        slope = rf"{twice}(\hat{{y}} - y)\,\hat{{y}}\,(1 - \hat{{y}})"
        numbers = rf"{twice}(@ - @) \cdot @ \cdot (1 - @)"
        working.append(
            formula(f"{derivative} = {slope} = {numbers} = @", *pair, num(a), num(a), num(delta))
        )
    else:
        p = softmax(z) if scoring.output == "softmax" else sigmoid(z)
        worked, target = as_shown(p[unit]) - y[unit], FromPoint(num(y[unit]), setup.point)
        error = formula(f"{derivative} = p - y = @ - @ = @", num(p[unit]), target, num(delta))
        owner = problem.tags[problem.plus] if setup.pair else setup.unit_name(step.layer, unit)
        facts = (
            f"For {owner}, z = {num(z[unit])} gives "
            f"p = {num(p[unit])}, and y = {num(y[unit])}. The loss is cross-entropy."
        )
        if len(z) == 1:
            halved = delta * p[0] * (1 - p[0])
            wrong.append((halved, "That is right for half the squared error, not cross-entropy."))
        if setup.further:
            total = r"\text{loss} = \sum_{c} ({-}y_c \ln\, p_c - (1 - y_c) \ln(1 - p_c)) = @"
            table = _by_unit(setup, step.layer, {"p = σ(z)": p, "y": y, "δ": step.deltas})
            working += [table, formula(total, loss), error]
        elif not problem.classes:
            total = r"\text{loss} = -y \ln\, p - (1 - y) \ln(1 - p) = @"
            working += [probability(z[0]), formula(total, loss), error]
        elif len(z) > 1:
            rows = {"z": z, "p = softmax(z)": p, "δ = p − y": step.deltas}
            working += [
                _by_unit(setup, step.layer, rows),
                formula(
                    r"\text{loss} = -\ln\, p_{\text{true}} = -\ln\, @ = @", num(float(p @ y)), loss
                ),
                error,
            ]
        else:
            chance, right = ("p", p[0]) if y[0] else ("(1 - p)", float(sigmoid(-z[0])))
            working += [
                probability(z[0]),
                formula(rf"\text{{loss}} = -\ln\, {chance} = -\ln\, @ = @", num(right), loss),
                error,
            ]
    if setup.pair:
        negative, positive = (problem.tags[label] for label in setup.pair)
        output = "ŷ" if scoring.is_squared else "p"
        working.append(
            Note(f"{output} is the probability of {positive}. y is 1 for it, and 0 for {negative}.")
        )
    sentence = (
        f"Point {setup.point} {truth}, so its loss is {loss}. "
        "Backpropagation starts from the error δ: how fast that loss grows with the score z."
    )
    question = Quantity(
        f"{facts} What is δ = ∂loss/∂z?", ["δ"], [delta], [worked], slips=slips(delta, *wrong)
    )
    return Frame(sentence, working, questions=[question])


def _differentiated(setup: Setup, step: Differentiated) -> Frame:
    layer, unit = step.layer, setup.worked_unit(step.layer)
    delta, inputs, slopes = step.deltas[unit, 0], step.inputs[:, 0], step.gradient[unit]
    symbol, name = "x" if layer == 1 else "a", setup.unit_name(layer, unit)
    sources, first = setup.unit_names(layer - 1), factor(inputs[0])
    rows = {symbol: inputs[:MOST_TERMS], f"δ·{symbol}": slopes[1 : 1 + MOST_TERMS]}
    cut = f", the first {MOST_TERMS} of {len(inputs):,}" * (len(inputs) > MOST_TERMS)
    gathers = "sums" if setup.scoring.is_summed else "averages"
    then = f" Training {gathers} them over a batch, and steps against them." * (layer == 1)
    gradient = f"∂loss/∂{setup.letters.w}"
    of_bias = formula(r"\partial\text{loss} / \partial b = \delta = @", num(delta))
    working: list[Block] = [
        *[of_bias] * setup.network.intercept,
        formula(
            rf"\partial\text{{loss}} / \partial w_1 = \delta \cdot {symbol}_1 = @ \cdot @ = @",
            *(num(delta), FromPoint(first, setup.point * (layer == 1)), num(slopes[1])),
        ),
        _table("from", sources[:MOST_TERMS], rows),
        Note(f"These are the gradients of the weights into {name}{cut}.{then}"),
    ]
    if cut:

        def line(n: int) -> list[str]:
            return [sources[n], num(inputs[n]), num(slopes[1 + n])]

        working.append(all_terms(len(inputs), ["from", *rows], line, "gradients"))
    alone = "the bias's gradient" if setup.network.intercept else "δ, which is not yet a gradient"
    question = Quantity(
        f"For {name}, δ = {num(delta)}. What is {gradient} for the weight on its first input, "
        f"{num(inputs[0])}?",
        [gradient],
        [slopes[1]],
        [as_shown(delta) * as_shown(inputs[0])],
        slips=slips(
            slopes[1],
            (delta, f"That is {alone}: a weight's is δ times its input."),
            (slopes[1] * setup.settings["rate"], "The learning rate comes later, in the update."),
        ),
    )
    sentence = (
        f"Backward pass, at {setup.layer_name(layer)}: by the chain rule, a weight's gradient is "
        "its unit's error δ times the input that the weight multiplies."
    )
    return Frame(sentence, working, questions=[question])


def _passed_back(setup: Setup, step: PassedBack) -> Frame:
    layer, unit = step.layer - 1, setup.worked_unit(step.layer - 1)
    W, deltas = setup.network.layers(step.model)[layer][1], step.deltas[:, 0]
    slope, earlier = step.slopes[unit, 0], step.earlier[unit, 0]
    terms, values = products(W[:, unit], deltas, MOST_TERMS)
    passed = zero_if_tiny(W.T @ deltas, abs(W.T) @ abs(deltas) / 100)
    activation = setup.network.activation
    rule = SLOPES[activation.name]
    a, total = step.inputs[unit, 0], r"\sum_{k} w_k \delta_k"
    steepness = formula(r"a = @, \quad f'(z) = @", num(a), num(slope))
    if written := SLOPE_FORMULAS.get(activation.name):
        steepness = formula(f"f'(z) = {written} = @", *[factor(a)] * written.count("@"), num(slope))
    working = [
        formula(f"{total} = {terms} = @", *values, num(passed[unit])),
        *gathered_products(W[:, unit], deltas, setup.unit_names(step.layer), MOST_TERMS),
        steepness,
        formula(
            rf"\delta = f'(z) {total} = @ \cdot @ = @",
            *(num(slope), factor(passed[unit]), num(earlier)),
        ),
        _by_unit(setup, layer, {"δ": step.earlier}),
    ]
    question = Quantity(
        f"For {setup.unit_name(layer, unit)}, a = {num(a)}. The slope f′(z) is {rule}. "
        f"Its outgoing weights are {setup.letters.w} = {vec(W[:, unit])}, to units with "
        f"δ = {vec(deltas)}. What is its own δ?",
        ["δ"],
        [earlier],
        [activation.slope(as_shown(a)) * as_shown(W[:, unit]) @ as_shown(deltas)],
        slips=slips(
            earlier,
            (passed[unit], "That leaves out the slope f′(z)."),
            (slope * deltas.sum(), "That leaves out the outgoing weights."),
            (a * passed[unit], "That multiplies by a itself, and not by the slope f′(z)."),
        ),
    )
    sentence = (
        f"The error flows back to {setup.layer_name(layer)}: each unit adds up weight × δ over "
        "the units that it feeds, and multiplies by its activation function's slope."
    )
    return Frame(sentence, working, questions=[question] * (len(deltas) <= MOST_TERMS_ASKED))


def probability(z: float, symbol: str = "p") -> Formula:
    return formula(
        symbol + r" = \sigma(z) = \frac{1}{1 + e^{@}} = @",
        num(-z),
        num(float(sigmoid(np.array(z)))),
    )


def weight_tables(setup: Setup, layer: int, numbers: Array, title: str) -> Iterator[Block]:
    """A number for each of a layer's biases and weights."""
    sources = setup.unit_names(layer - 1)
    cut = f", for the first {MOST_TERMS} inputs" * (len(sources) > MOST_TERMS)
    yield Note(f"{title} {setup.layer_name(layer)}{cut}:")
    shown = slice(0 if setup.network.intercept else 1, 1 + MOST_TERMS)
    rows = zip(setup.unit_names(layer), numbers[:, shown], strict=True)
    head = ["into", *[setup.letters.b, *sources][shown]]
    yield Table(head, [[n, *map(num, row)] for n, row in rows])


def _when(setup: Setup) -> str:
    return f"after epoch {setup.inspected:,}" if setup.inspected else "before any training"


def short(value: float, figures: int) -> str:
    """For where there is little room. However small a number is, it is not written as zero."""
    if not 0 < abs(value) < 10 ** (figures - 1):
        return num(value)
    digits, power = f"{value:.{figures - 1}e}".split("e")
    if int(power) >= -3:
        return num(float(f"{digits}e{power}"))
    return f"{num(float(digits))}×10{superscript(int(power))}"


def _table(corner: str, names: list[str], rows: Mapping[str, Array]) -> Table:
    """To fit, a wide table keeps to three figures, and a row of small numbers is scaled up."""
    cells = []
    for name, values in rows.items():
        largest = abs(values).max()
        if len(names) <= MOST_COLUMNS_IN_FULL:
            cells.append([name, *map(num, values.ravel())])
        elif 1e-300 < largest < 0.01:
            power = -math.floor(math.log10(largest))
            scaled = (short(value * 10.0**power, 3) for value in values.ravel())
            cells.append([f"{name} × 10{superscript(power)}", *scaled])
        else:
            cells.append([name, *(short(value, 3) for value in values.ravel())])
    return Table([corner, *names], cells)


def _by_unit(setup: Setup, layer: int, rows: Mapping[str, Array]) -> Table:
    """A column for each unit. The one that is worked out is lit, and a click chooses another."""
    table, worked = _table("", setup.unit_names(layer), rows), setup.worked_unit(layer)
    cells = [
        Cell(row, unit + 1, "Work out this unit", unit == worked, {"unit": str(unit + 1)})
        for row in range(len(rows))
        for unit in range(min(MOST_TERMS, setup.network.widths[layer]))
    ]
    return replace(table, cells=cells)
