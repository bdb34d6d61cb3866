"""What does not depend on the query, cached so that dragging it costs little."""

from typing import Any

import numpy as np

from chalkstep.algorithms import knn
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.knn import Neighbours
from chalkstep.algorithms.numerics.search import MOST_BOXED_COLUMNS
from chalkstep.cache import Cache
from chalkstep.preparing.plane import RASTER_SIZE, Plane
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.marks import Group, Path

LARGEST_K_CHARTED = 30
SEARCH_WORK = 1e9
MOST_SEARCHED_AT_ONCE = 10_000
Arguments = tuple[tuple[str, Any], ...]

REGIONS: Cache[Group] = Cache(2_000_000, lambda _: 2 * RASTER_SIZE**2)
ERRORS: Cache[Array] = Cache(500_000, lambda errors: errors.nbytes)
MISTAKES: Cache[Array] = Cache(500_000, lambda rows: 100 + rows.nbytes)


def store(problem: Problem, arguments: Arguments) -> Neighbours:
    return knn.store(problem.X, problem.y, len(problem.classes), **dict(arguments))


def most_queries(model: Neighbours) -> int:
    """How many can be answered in a second or so."""
    rows, columns = model.X.shape
    if columns <= MOST_BOXED_COLUMNS and rows <= MOST_SEARCHED_AT_ONCE:
        return len(model.X)
    per_number = {1: 4, 2: 0.1, np.inf: 4}.get(model.p, 15)
    return max(1, int(SEARCH_WORK / (rows * (10 + per_number * columns))))


def regions(plane: Plane, arguments: Arguments, size: int) -> Group:
    key = plane.problem.key, arguments, size
    return REGIONS.get(key, lambda: _regions(plane, arguments, size))


def _regions(plane: Plane, arguments: Arguments, size: int) -> Group:
    model = store(plane.problem, arguments)
    if not model.classes:
        x = np.linspace(plane.window[0, 0], plane.window[0, 1], 600)
        curve = np.column_stack([x, model.predict(plane.problem.to_model(x[:, None]))])
        return Group([Path(curve)], spoiler=True)
    parts = [_winners(model, *found) for found in model.around(plane.grid(size))]
    (winners, share), chance = (
        map(np.concatenate, zip(*parts, strict=True)),
        1 / max(2, model.classes),
    )
    return Group([plane.raster(winners, (share - chance) / (1 - chance))], spoiler=True)


def _winners(model: Neighbours, rows: Array, distances: Array) -> tuple[Array, Array]:
    """And their shares of the vote."""
    weights = model.weights(distances)
    votes = model.tally(rows, weights)
    winners, tied = votes.argmax(axis=1), knn.leaders(votes).sum(axis=1) > 1
    winners[tied] = model.vote(rows[tied], weights[tied])
    return winners, votes.max(axis=1) / votes.sum(axis=1)


def mistakes(problem: Problem, arguments: Arguments) -> Array:
    """The points, for training or testing, whose class is predicted wrongly."""

    def rows() -> Array:
        answers = store(problem, arguments).predict(problem.to_model(problem.points))
        return np.flatnonzero(answers != problem.answers)

    return MISTAKES.get((problem.key, arguments), rows)


def leave_one_out(problem: Problem, arguments: Arguments) -> Array:
    def errors() -> Array:
        model = store(problem, arguments)
        return knn.leave_one_out(model, max(LARGEST_K_CHARTED, model.k), most_queries(model))

    return ERRORS.get((problem.key, arguments), errors)
