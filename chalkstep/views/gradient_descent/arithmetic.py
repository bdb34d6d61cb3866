"""Each step's formulas."""

from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.gradient_descent.descent import DescentStep, Measured, Updated
from chalkstep.algorithms.gradient_descent.optimisers import (
    ADAM_BETA_2,
    ADAM_EPSILON,
    Adam,
    Momentum,
)
from chalkstep.algorithms.numerics.rounding import zero_if_tiny
from chalkstep.paper.preparation import named
from chalkstep.vocabulary.blocks import AllTerms, Block, Formula, Note, formula
from chalkstep.vocabulary.prose import FromPoint
from chalkstep.vocabulary.text import factor, in_full, num, vec

from . import tables, templates
from .notation import MOST_COORDINATES, brief, digits_of
from .setup import Setup

MOST_LOSSES_ADDED = 3


def model(setup: Setup, theta: Array) -> Formula:
    prediction = templates.PREDICTIONS[setup.model]
    if setup.model == "softmax":
        return formula(rf"{prediction}, \quad {templates.SOFTMAX}")
    return formula(
        rf"{prediction}, \quad \theta = (b, w) = @",
        digits_of(setup, theta)(brief(theta[setup.learnt])),
    )


def loss(setup: Setup, step: DescentStep) -> Iterator[Block]:
    overall, terms = step.overall, []
    if setup.rows <= MOST_LOSSES_ADDED and overall.mean_loss:
        losses = tables.fit_of(setup, step.model, np.arange(setup.rows)).losses
        terms = [FromPoint(num(one), setup.problem.number(i)) for i, one in enumerate(losses)]
    names = setup.measure_name, setup.objective.penalty
    yield templates.reduced_loss_formula(
        *names, setup.rows, setup.objective.reduction, overall, terms
    )
    yield tables.loss_terms(setup, step.model)


def gradient(setup: Setup, step: Measured) -> Iterator[Block]:
    objective, sums, g = setup.objective, step.on_batch.sums, step.on_batch.gradient
    rows = np.arange(setup.rows) if step.rows is None else step.rows
    times, penalty, reduction = objective.loss.factor, objective.penalty, objective.reduction
    is_batch = step.rows is not None

    def symbols(weight: str, penalty: str) -> str:
        return templates.derivative(weight, setup.error_name, times, penalty, is_batch, reduction)

    if setup.model == "softmax":
        yield _softmax_point(setup, step.model, worked_row(setup, step))
        yield formula(symbols("w_c", penalty))
        yield tables.by_class(setup, g, "∂L/∂")
    else:
        lead = templates.coefficient(times, reduction, "@")
        numbers, size = rf"{lead} \cdot @" if lead else "@", [f"{len(rows):,}"] * ("@" in lead)
        if setup.intercept:
            yield _worked(symbols("b", "none"), numbers, [*size, factor(sums[0])], num(g[0]))
        values = [*size, brief(sums[1:])]
        if penalty != "none":
            slope = sums * times * step.on_batch.scale / len(rows)
            slopes = objective.penalty_slopes(step.model, slope, len(rows))
            numbers, values = f"{numbers} + @", [*values, brief(slopes[1:])]
        yield _worked(symbols("w", penalty), numbers, values, vec(g[1:], MOST_COORDINATES))
    yield from tables.gradient_terms(setup, step.model, rows)
    yield from tables.other_weights(setup, {"value": step.model, "gradient": g})


def _worked(symbols: str, numbers: str, values: list[str], result: str) -> Formula:
    """A bare sum is its own result, and is not said twice."""
    if numbers == "@":
        return formula(f"{symbols} = @", result)
    return formula(f"{symbols} = {numbers} = @", *values, result)


def worked_row(setup: Setup, step: Measured) -> int:
    """The chosen point (or the next that is trained on), unless the batch leaves it out."""
    numbers = setup.problem.rows[setup.problem.train] + 1
    row = min(int(np.searchsorted(numbers, setup.settings["point"])), len(numbers) - 1)
    return row if step.rows is None or row in step.rows else int(step.rows[0])


def update(setup: Setup, step: Updated) -> Iterator[Block]:
    """With softmax, the first class's update is worked out, and every class's result is listed."""

    def shown(vector: Array) -> str:
        return brief(vector[setup.learnt])

    old, new, g = step.previous, step.optimiser, step.measured.on_batch.gradient
    if isinstance(old, Adam) and isinstance(new, Adam):
        yield from _adam(setup, old, new, g)
    elif isinstance(new, Momentum):
        yield formula(
            r"d \leftarrow \beta\,d + g = @ \cdot @ + @ = @",
            *(in_full(new.beta), shown(old.direction), shown(g), shown(new.direction)),
        )
    before, is_softmax = step.measured.model, setup.model == "softmax"
    free = zero_if_tiny(before - setup.rate * new.direction, abs(before))
    yield formula(
        templates.update_rule(r"\theta" + "_{@}" * is_softmax, setup.settings["optimiser"]),
        *setup.problem.classes[:is_softmax] * 2,
        *(shown(before), in_full(setup.rate), shown(new.direction), shown(free)),
    )
    if (free != step.model)[: setup.width].any():
        yield Note(f"Under the L1 penalty, a weight stops at zero: θ = {shown(step.model)}.")
    if is_softmax:
        yield tables.by_class(setup, step.model, "new ")
    if is_softmax or isinstance(new, Adam):
        # Their own lines leave no room for the loss's sum.
        yield formula(r"L = @ \to @", num(step.measured.overall.loss), num(step.overall.loss))
    else:
        total, terms = loss(setup, step)
        yield total
        # A few points are listed, as under the gradient, so that the two steps are as tall.
        assert isinstance(terms, AllTerms)
        yield from terms.blocks() if setup.rows <= MOST_LOSSES_ADDED else [terms]
    yield from tables.other_weights(setup, {"before": before, "gradient": g, "after": step.model})


def _adam(setup: Setup, old: Adam, new: Adam, gradient: Array) -> Iterator[Formula]:
    """Adam treats each weight alone, so the steepest of those shown stands for them all."""
    shown = setup.width if setup.width <= MOST_COORDINATES else MOST_COORDINATES - 1
    slot = max(int(abs(gradient[:shown]).argmax()), setup.learnt.start)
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


def _softmax_point(setup: Setup, theta: Array, row: int) -> Note:
    fit = tables.fit_of(setup, theta, np.array([row]))
    scores, p, errors = (vec(part[:, 0]) for part in (fit.scores, fit.outputs, fit.errors))
    return Note(
        f"For {named(setup.problem.tags)}, point {setup.problem.number(row)} scores {scores}, so "
        f"p = {p} and its loss is {num(fit.losses[0])}. "
        f"Its one-hot target is y = {vec(setup.objective.targets[:, row])}, "
        f"so p − y = {errors}."
    )
