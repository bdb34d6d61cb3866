"""Each step's formulas and tables. With softmax, they follow the first class's weights."""

from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.gradient_descent import DescentStep, Measured, Updated
from chalkstep.algorithms.losses import RESIDUAL_NOISE, log_softmax, sigmoid
from chalkstep.algorithms.objective import LossAndGradient
from chalkstep.algorithms.optimisers import ADAM_BETA_2, ADAM_EPSILON, Adam, Momentum
from chalkstep.algorithms.rounding import zero_if_tiny

from ..core.text import factor, in_full, num, vec
from ..core.working import Block, Formula, Note, Table, formula
from .notation import MOST_COORDINATES, brief
from .setup import Setup

MOST_ROWS = 4
PREDICTIONS = {
    "linear": r"\text{ŷ} = b + w \cdot x",
    "logistic": r"p = \sigma(b + w \cdot x)",
    "softmax": r"p = \text{softmax}(b_c + w_c \cdot x)",
}
POINT_LOSSES = {
    "MSE": r"(\text{ŷ} - y)^2",
    "MAE": r"\left|\text{ŷ} - y\right|",
    "cross-entropy": r"({-}\ln\,p_{\text{true}})",
}
PENALTIES = {"l2": r"\lambda \|w\|^2 / 2", "l1": r"\lambda \sum \left|w\right|"}
PULLS = {"l2": r"\lambda\,(0, w)", "l1": r"\lambda\,(0, \text{sign}\,w)"}


def standing(setup: Setup, step: DescentStep) -> Iterator[Block]:
    """The model and its loss."""
    template = rf"{PREDICTIONS[setup.model]}, \quad {_theta(setup)} = (b, w) = @"
    yield formula(template, *_owner(setup), brief(step.model[: setup.width]))
    yield loss(setup, step.overall)


def loss(setup: Setup, overall: LossAndGradient) -> Formula:
    rows, penalty = setup.rows, setup.objective.penalty
    mean = rf"\frac{{1}}{{n}} \sum {POINT_LOSSES[setup.measure_name]}"
    total = num(overall.mean_loss * rows), f"{rows:,}"
    if penalty == "none":
        template = rf"L = \text{{{setup.measure_name}}} = {mean} = \frac{{@}}{{@}} = @"
        return formula(template, *total, num(overall.loss))
    template = rf"L = {mean} + {PENALTIES[penalty]} = \frac{{@}}{{@}} + @ = @"
    return formula(template, *total, num(overall.penalty), num(overall.loss))


def gradient(setup: Setup, step: Measured) -> Iterator[Block]:
    objective, width = setup.objective, setup.width
    rows = np.arange(setup.rows) if step.rows is None else step.rows
    if setup.model == "softmax":
        yield _softmax_table(setup, step.model, worked_row(setup, step))
    else:
        yield _error_table(setup, step.model, rows)
    times = objective.loss.factor
    symbols, numbers = rf"\frac{{{times}}}{{n}} \sum e\,(1, x)", rf"\frac{{{times}}}{{@}}\,@"
    values = [f"{len(rows):,}", brief(step.on_batch.sums[:width])]
    if objective.penalty != "none":
        pull = objective.penalty_gradient(step.model, step.on_batch.sums * times / len(rows))
        symbols, numbers = f"{symbols} + {PULLS[objective.penalty]}", f"{numbers} + @"
        values.append(brief(pull[:width]))
    name = "g_{@}" if setup.model == "softmax" else "g"
    result = brief(step.on_batch.gradient[:width])
    yield formula(f"{name} = {symbols} = {numbers} = @", *_owner(setup), *values, result)


def worked_row(setup: Setup, step: Measured) -> int:
    """The chosen point (or the next that is trained on), unless the batch leaves it out."""
    numbers = setup.problem.rows[setup.problem.train] + 1
    row = min(int(np.searchsorted(numbers, setup.settings["point"])), len(numbers) - 1)
    return row if step.rows is None or row in step.rows else int(step.rows[0])


def update(setup: Setup, step: Updated) -> Iterator[Block]:
    def shown(vector: Array) -> str:
        return brief(vector[: setup.width])

    old, new, g = step.previous, step.optimiser, step.measured.on_batch.gradient
    if isinstance(old, Adam) and isinstance(new, Adam):
        yield from _adam(setup, old, new, g)
    elif isinstance(new, Momentum):
        yield formula(
            r"d \leftarrow \beta\,d + g = @ \cdot @ + @ = @",
            *(in_full(new.beta), shown(old.direction), shown(g), shown(new.direction)),
        )
    before, letter = step.measured.model, "g" if setup.settings["optimiser"] == "plain" else "d"
    free = zero_if_tiny(before - setup.rate * new.direction, abs(before))
    yield formula(
        rf"{_theta(setup)} \leftarrow \theta - \eta\,{letter} = @ - @ \cdot @ = @",
        *(*_owner(setup), shown(before), in_full(setup.rate), shown(new.direction), shown(free)),
    )
    if (free != step.model)[: setup.width].any():
        yield Note(f"Under L1, a weight stops at zero: θ = {shown(step.model)}.")
    if not isinstance(new, Adam):
        # Adam's own lines fill the box, and the sentence has the loss.
        yield loss(setup, step.overall)


def _adam(setup: Setup, old: Adam, new: Adam, gradient: Array) -> Iterator[Formula]:
    """Adam treats each weight alone, so the steepest of those shown stands for them all."""
    shown = setup.width if setup.width <= MOST_COORDINATES else MOST_COORDINATES - 1
    slot = int(abs(gradient[:shown]).argmax())
    name, g, m, v = setup.weight_names[slot], gradient[slot], new.mean[slot], new.square[slot]
    yield formula(
        r"m_{@} \leftarrow @ \cdot @ + @ \cdot @ = @",
        *(name, in_full(new.beta), factor(old.mean[slot])),
        *(in_full(round(1 - new.beta, 15)), factor(g), num(m)),
    )
    yield formula(
        r"v_{@} \leftarrow @ \cdot @ + @ \cdot @^2 = @",
        *(name, num(ADAM_BETA_2), num(old.square[slot]), num(1 - ADAM_BETA_2), factor(g), num(v)),
    )
    yield formula(
        r"d_{@} = \frac{@ / @}{\sqrt{@ / @} + @} = @",
        *(name, num(m), num(1 - new.beta**new.updates), num(v), num(1 - ADAM_BETA_2**new.updates)),
        *(num(ADAM_EPSILON), num(new.direction[slot])),
    )


def _error_table(setup: Setup, theta: Array, rows: Array) -> Table:
    objective, first = setup.objective, rows if len(rows) <= MOST_ROWS else rows[: MOST_ROWS - 1]
    X, targets = objective.X[first], objective.targets[:, first]
    scores = setup.scores_of(theta, X)
    errors = objective.loss.measure(scores, targets)[1][0]
    errors[abs(errors) < RESIDUAL_NOISE * abs(targets[0])] = 0
    if setup.model == "logistic":
        outputs, head = sigmoid(scores[0]), ["p", "e = p − y"]
    else:
        error = "e = sign(ŷ − y)" if setup.measure_name == "MAE" else "e = ŷ − y"
        outputs, head = scores[0], ["ŷ", error]
    lines = [
        [str(setup.problem.number(row)), vec(x, 3), num(y), num(output), num(e)]
        for row, x, y, output, e in zip(first, X, targets[0], outputs, errors, strict=True)
    ]
    title = "point" if len(rows) == len(first) else f"{len(first)} of {len(rows):,}"
    return Table([title, "x", "y", *head], lines)


def _softmax_table(setup: Setup, theta: Array, row: int) -> Table:
    objective, own = setup.objective, int(setup.problem.y[row])
    scores = setup.scores_of(theta, objective.X[[row]])[:, 0]
    logs = log_softmax(scores)
    lines = [
        [tag, num(y), num(score), num(p), num(p - y), num(-y * log)]
        for tag, y, score, p, log in zip(
            setup.problem.tags, objective.targets[:, row], scores, np.exp(logs), logs, strict=True
        )
    ]
    head = [f"point {setup.problem.number(row)}", "one-hot y", "score", "p", "e = p − y", "−y ln p"]
    return Table(head, lines, [own])


def _theta(setup: Setup) -> str:
    return r"\theta_{@}" if setup.model == "softmax" else r"\theta"


def _owner(setup: Setup) -> tuple[str, ...]:
    return setup.problem.classes[:1] if setup.model == "softmax" else ()
