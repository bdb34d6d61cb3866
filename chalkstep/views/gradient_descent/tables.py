"""The tables of a step's working: a row for each point, class or weight."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.gradient_descent.losses import RESIDUAL_NOISE, sigmoid, softmax
from chalkstep.preparing.plane import HAND_SIZED
from chalkstep.vocabulary.blocks import AllTerms, Block, Table
from chalkstep.vocabulary.sums import all_terms
from chalkstep.vocabulary.text import num, vec

from .optimisers import MOST_COORDINATES
from .rules import MAE
from .setup import Setup

MOST_ROWS, ROWS_OF_A_LONG_TABLE = 4, 2
MOST_CLASSES = 6


class Fit(NamedTuple):
    """How the model does on some points. All but `losses` have a row for each output."""

    scores: Array
    outputs: Array
    errors: Array
    losses: Array


def fit_of(setup: Setup, theta: Array, rows: Array) -> Fit:
    objective = setup.objective
    scores, targets = (
        setup.learner.outputs_from(theta, objective.X[rows]),
        objective.targets[:, rows],
    )
    losses, errors = objective.loss.measure(scores, targets)
    if setup.is_hinge:
        return Fit(scores, scores, errors, losses[0])
    if setup.kind != "linear":
        outputs = softmax(scores) if setup.kind == "softmax" else sigmoid(scores)
        return Fit(scores, outputs, errors, losses.sum(axis=0))
    errors[abs(errors) < RESIDUAL_NOISE * abs(targets)] = 0
    return Fit(scores, scores, errors, np.where(errors, losses, 0)[0])


def gradient_terms(setup: Setup, theta: Array, rows: Array) -> Iterator[Block]:
    """Yields the first few points' terms of the gradient, and a button that opens them all."""
    objective, error = setup.objective, setup.measure.heading
    has_product = setup.width == 2 and setup.kind != "softmax"
    has_x = setup.width > 1
    head = ["point", *(["x"] if has_x else []), "y", setup.output_name, error]
    if has_product:
        head.append(f"{error}·x" if setup.measure is MAE else f"({error})·x")

    def lines(some: Array) -> list[list[str]]:
        fit, X = fit_of(setup, theta, some), objective.X[some]
        columns = [objective.targets[:, some], fit.outputs, fit.errors]
        columns += [fit.errors * X[:, 0]] if has_product else []
        return [
            [
                setup.problem.point(row, ""),
                *([vec(X[n], 3)] if has_x else []),
                *(vec(c[:, n]) for c in columns),
            ]
            for n, row in enumerate(some)
        ]

    def line(place: int) -> list[str]:
        return lines(rows[place : place + 1])[0]

    if setup.kind == "softmax":
        # These rows are too wide to stay in view.
        yield all_terms(len(rows), head, line, "points", in_key=len(rows) <= HAND_SIZED)
    elif len(rows) <= MOST_ROWS:
        yield Table(head, lines(rows))
    else:
        yield (excerpt := Table(head, lines(rows[:ROWS_OF_A_LONG_TABLE])))
        yield all_terms(len(rows), head, line, "points", excerpt=excerpt)


def loss_terms(setup: Setup, theta: Array) -> AllTerms:
    def line(row: int) -> list[str]:
        fit, y = fit_of(setup, theta, np.array([row])), setup.objective.targets[:, row]
        return [setup.problem.point(row, ""), vec(y), vec(fit.outputs[:, 0]), num(fit.losses[0])]

    return all_terms(setup.rows, ["point", "y", setup.output_name, "loss"], line, "points")


def weights(setup: Setup, theta: Array) -> list[Block]:
    """Returns the weights that a formula has no room for."""
    classes = by_class(setup, theta) if setup.kind == "softmax" else []
    return [*classes, *other_weights(setup, {"value": theta})]


def by_class(setup: Setup, numbers: Array, prefix: str = "") -> list[Table]:
    """Returns softmax's weights, or their gradients, as far as there is room."""
    if setup.problem.images:
        # The first few pixels are a blank corner, and the model's picture has them all.
        return []
    shown = slice(setup.learnt.start, MOST_COORDINATES)
    names = [prefix + name for name in setup.weight_names[shown]]
    rows = numbers.reshape(-1, setup.width)[:MOST_CLASSES, shown].tolist()
    tagged = zip(setup.problem.tags, rows, strict=False)
    return [Table(["class", *names], [[tag, *map(num, row)] for tag, row in tagged])]


def other_weights(setup: Setup, columns: Mapping[str, Array]) -> list[Block]:
    """Returns a button that opens every weight, if the working has no room for them all."""
    if setup.width <= MOST_COORDINATES and len(setup.objective.targets) <= MOST_CLASSES:
        return []

    def line(place: int) -> list[str]:
        slot = int(setup.slots[place])
        return [setup.weight_label(slot), *(num(column[slot]) for column in columns.values())]

    return [all_terms(len(setup.slots), ["weight", *columns], line, "weights")]
