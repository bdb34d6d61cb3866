"""The network as one point passes through it: each unit's box holds its number so far."""

import math
from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.neural_network.backpropagation import (
    Differentiated,
    Fed,
    LayerStep,
    PassedBack,
    Scored,
    backpropagate,
)
from chalkstep.vocabulary.marks import (
    Box,
    Label,
    Mark,
    Text,
    described_as_spoiler,
)
from chalkstep.vocabulary.text import num, superscript, vec

from .setup import Setup
from .tables import MOST_TERMS, short
from .wiring import HEAD, HEAVY_WEIGHT, MOST_NUMBERS, Wiring, key

BOX = 0.25, 0.16
# More lines than this would merge if they were bold.
MOST_BOLD_LINES = 50
# Beyond these, there is no room to write on the lines.
MOST_LINES_LABELLED, MOST_LAYERS_LABELLED = 2, 2


def marks_of(setup: Setup, step: LayerStep) -> list[Mark]:
    wiring, layer = Wiring(setup, *BOX, is_square=False), step.layer
    numbers, meaning = setup.network.layers(step.model)[layer - 1][1], setup.notation.text("$w")
    sizes = numbers / HEAVY_WEIGHT
    if isinstance(step, Differentiated):
        numbers, meaning = step.gradient[:, 1:], "g"
        sizes = 1.5 * numbers / (abs(numbers).max() or 1)
    worked = layer - 1 if isinstance(step, PassedBack) else layer
    unit = setup.worked_unit(worked)
    grey, thinnest = (0.8, 4) if setup.network.size <= MOST_BOLD_LINES else (0.25, 0)
    marks = [*wiring.grey_lines(layer, sizes, grey), *wiring.lines(layer, sizes, thinnest)]
    marks += [Box(box, style="guide") for boxes in wiring.boxes for box in boxes]
    marks += [Box(box, style="focus") for box in wiring.boxes[worked][unit : unit + 1]]
    columns = _columns(setup, step)
    marks.append(_in_words(setup, columns, worked, unit))
    for column, (symbol, values) in columns.items():
        if len(values) <= MOST_NUMBERS:
            marks += _written(wiring, column, symbol, values.ravel())
        elif column == worked:
            above = wiring.xs[column], 1 - HEAD / 2
            marks.append(Text(above, f"{symbol}: {_few_digits(values.flat[unit])}", style="focus"))
    if isinstance(step, PassedBack):
        marks += _on_lines(wiring, layer, numbers, [(k, unit) for k in range(len(numbers))], -1)
    elif isinstance(step, Fed | Differentiated):
        marks += _on_lines(wiring, layer, numbers, [(unit, j) for j in range(len(numbers.T))], 1)
    return [*marks, *wiring.input_names(), *key(meaning), *wiring.steppers()]


def _in_words(setup: Setup, columns: dict[int, tuple[str, Array]], worked: int, unit: int) -> Mark:
    sentences = [f"This step works out {setup.unit_name(worked, unit)}."]
    for layer, (symbol, values) in columns.items():
        place = setup.layer_name(layer) if layer else "the inputs"
        sentences.append(f"At {place}, {symbol} = {vec(values.ravel(), MOST_TERMS)}.")
    # It has more digits than the boxes show, and they could be the next answer.
    return described_as_spoiler(" ".join(sentences))


def _columns(setup: Setup, step: LayerStep) -> dict[int, tuple[str, Array]]:
    """Returns a symbol and its values for each layer. They are the forward pass's, until the error
    reaches that layer."""
    columns = {0: ("x", setup.training.features[:, setup.row])}
    for done in backpropagate(setup.training, step.model, np.array([setup.row])):
        match done:
            case Fed():
                columns[done.layer] = "a" if done.layer < setup.network.depth else "z", done.outputs
            case Scored():
                columns[done.layer] = "δ", done.deltas
            case PassedBack():
                columns[done.layer - 1] = "δ", done.earlier
        if isinstance(done, type(step)) and done.layer == step.layer:
            break
    return columns


def _written(wiring: Wiring, layer: int, symbol: str, values: Array) -> Iterator[Mark]:
    """Writes a layer's numbers in its boxes. Very large or small ones are scaled to fit."""
    largest, x = float(abs(values).max()), wiring.xs[layer]
    if largest > 1e-300 and not 0.01 <= largest < 1000:
        power = -math.floor(math.log10(largest))
        symbol, values = f"{symbol}×10{superscript(power)}", values * 10.0**power
    yield Text([x, 1 - HEAD / 2], symbol, style="change" if symbol[0] == "δ" else "model")
    for (*_, bottom, top), value in zip(wiring.boxes[layer], values, strict=True):
        yield Text([x, (bottom + top) / 2], _few_digits(value))


def _on_lines(
    wiring: Wiring, layer: int, numbers: Array, lines: list[tuple[int, int]], side: int
) -> Iterator[Mark]:
    """Writes numbers on some lines, each given as a unit and its source. The lines meet at one
    `side`, so the labels keep to the other."""
    is_small = len(lines) <= MOST_LINES_LABELLED and len(wiring.widths) <= 1 + MOST_LAYERS_LABELLED
    if is_small and all(abs(numbers[line]) < 1000 for line in lines):
        for line in lines:
            curve = wiring.curve(layer, *line)
            yield Label(curve[side * len(curve) // 3].tolist(), _few_digits(numbers[line]), "focus")


def _few_digits(value: float) -> str:
    if abs(value) >= 0.01:
        return short(value, 2) if abs(value) < 1 else num(float(f"{value:.3g}"))
    return "0" if value == 0 else "≈ 0" if abs(value) < 0.0005 else num(round(value, 3))
