"""The tables of a step's working: a row for each point, class or weight."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.gradient_descent.losses import RESIDUAL_NOISE, sigmoid, softmax
from chalkstep.vocabulary.blocks import AllTerms, Block, Table
from chalkstep.vocabulary.sums import all_terms
from chalkstep.vocabulary.text import num, vec

from .notation import MOST_COORDINATES
from .setup import Setup
from .templates import ERRORS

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
    scores, targets = setup.scores_of(theta, objective.X[rows]), objective.targets[:, rows]
    losses, errors = objective.loss.measure(scores, targets)
    if setup.model != "linear":
        outputs = softmax(scores) if setup.model == "softmax" else sigmoid(scores)
        return Fit(scores, outputs, errors, losses.sum(axis=0))
    errors[abs(errors) < RESIDUAL_NOISE * abs(targets)] = 0
    return Fit(scores, scores, errors, np.where(errors, losses, 0)[0])


def gradient_terms(setup: Setup, theta: Array, rows: Array) -> Iterator[Block]:
    """The first few points, and a way to open the rest. Softmax's rows are too wide to stay."""
    objective, error = setup.objective, ERRORS[setup.error_name][1]
    has_product = setup.width == 2 and setup.model != "softmax"
    head = ["point", "x", "y", setup.output_name, error]
    if has_product:
        head.append(f"{error}·x" if setup.error_name == "MAE" else f"({error})·x")

    def lines(some: Array) -> list[list[str]]:
        fit, X = fit_of(setup, theta, some), objective.X[some]
        columns = [objective.targets[:, some], fit.outputs, fit.errors]
        columns += [fit.errors * X[:, 0]] if has_product else []
        return [
            [str(setup.problem.number(row)), vec(X[n], 3), *(vec(c[:, n]) for c in columns)]
            for n, row in enumerate(some)
        ]

    is_whole = len(rows) <= MOST_ROWS and setup.model != "softmax"
    if setup.model != "softmax":
        yield Table(head, lines(rows if is_whole else rows[:ROWS_OF_A_LONG_TABLE]))
    if not is_whole:
        yield all_terms(len(rows), head, lambda n: lines(rows[n : n + 1])[0], "points")


def loss_terms(setup: Setup, theta: Array) -> AllTerms:
    def line(row: int) -> list[str]:
        fit, y = fit_of(setup, theta, np.array([row])), setup.objective.targets[:, row]
        return [str(setup.problem.number(row)), vec(y), vec(fit.outputs[:, 0]), num(fit.losses[0])]

    return all_terms(setup.rows, ["point", "y", setup.output_name, "loss"], line, "points")


def weights(setup: Setup, theta: Array) -> list[Block]:
    """Those that one vector in a formula leaves out."""
    classes = [by_class(setup, theta)] if setup.model == "softmax" else []
    return [*classes, *other_weights(setup, {"value": theta})]


def by_class(setup: Setup, numbers: Array, prefix: str = "") -> Table:
    """Softmax's weights, or their gradients, as far as there is room."""
    shown = slice(setup.learnt.start, MOST_COORDINATES)
    names = [prefix + name for name in setup.weight_names[shown]]
    rows = numbers.reshape(-1, setup.width)[:MOST_CLASSES, shown].tolist()
    tagged = zip(setup.problem.tags, rows, strict=False)
    return Table(["class", *names], [[tag, *map(num, row)] for tag, row in tagged])


def other_weights(setup: Setup, columns: Mapping[str, Array]) -> list[Block]:
    """Opens every weight, where the working has no room for them all."""
    if setup.width <= MOST_COORDINATES and len(setup.objective.targets) <= MOST_CLASSES:
        return []

    slots = np.flatnonzero(setup.objective.learnt)

    def line(place: int) -> list[str]:
        slot = int(slots[place])
        return [setup.weight_label(slot), *(num(column[slot]) for column in columns.values())]

    return [all_terms(len(slots), ["weight", *columns], line, "weights")]
