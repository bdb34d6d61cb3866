"""k-means (Lloyd, 1957) and k-means++ (Arthur and Vassilvitskii, 2007).

A point that is equally near two centres joins the first. k must not exceed the distinct points.
"""

from collections.abc import Generator
from itertools import chain
from typing import Annotated

import numpy as np
from numpy.random import RandomState

from .core.arguments import Table, checked
from .core.settings import Range
from .core.steps import Array, Step, Steps, Stop
from .numerics.blocks import blocks, by_blocks
from .numerics.rounding import ROUNDING_ERROR, mean_of
from .numerics.search import first_alike, squared_distances

# The squares of distances between smaller coordinates would be lost as 0.
UNMEASURABLE = 1e-130

Rounds = Annotated[int, Range(1, 300)]
# A way to start: it yields its steps, and returns the centres.
Start = Generator[Step[Array], None, Array]


class Picked(Step[Array]):
    """The model, in every step, is the centres. `d_squared` is each point's D² before this pick."""

    i: int
    d_squared: Array | None


class Started(Step[Array]):
    pass


class Grouped(Step[Array]):
    round: int
    clusters: Array
    cost: float


class Assigned(Grouped):
    switched: Array


class Refilled(Grouped):
    empty: int
    i: int


class Moved(Grouped):
    before: Array


class Settled(Grouped):
    pass


@checked
def given(centres: Table) -> Start:
    yield Started(centres)  #: start with k centres μ
    return centres


@checked
def plus_plus(X: Table, k: int, random: RandomState) -> Start:
    i = random.randint(len(X))  #: pick the first centre at random
    centres = X[[i]]
    yield Picked(centres, i, None)
    d_squared = np.full(len(X), np.inf)
    while len(centres) < k:
        d_squared = np.minimum(d_squared, squared_distances(X, centres[-1:])[:, 0])
        chances = d_squared / d_squared.sum()  #: pick the next with probability ∝ D²
        i = random.choice(len(X), p=chances)
        centres = np.vstack([centres, X[i]])
        yield Picked(centres, i, d_squared)
    return centres


@checked
def lloyd(X: Table, start: Start, *, rounds: Rounds = 100) -> Steps:
    centres = yield from start
    k, clusters = len(centres), np.full(len(X), -1)
    for t in range(1, rounds + 1):  #: repeat
        previous = clusters
        clusters = nearest(X, centres)  #: each point joins its nearest centre
        switched = clusters != previous
        yield Assigned(centres, t, clusters, total_cost(X, centres, clusters), switched)
        if not switched.any():  #: stop if no point changed cluster
            yield Settled(centres, t, clusters, total_cost(X, centres, clusters))
            return Stop.CONVERGED
        for empty in unused(clusters, k):  #: an empty cluster takes the furthest point
            i = worst_placed(X, centres, clusters)
            centres, clusters = centres.copy(), clusters.copy()
            centres[empty], clusters[i] = X[i], empty
            yield Refilled(centres, t, clusters, total_cost(X, centres, clusters), empty, i)
        before = centres
        centres = means(X, clusters, k)  #: each centre μ ← the mean of its points
        yield Moved(centres, t, clusters, total_cost(X, centres, clusters), before)
    return Stop.OUT_OF_BUDGET


def closest(distances: Array) -> Array:
    """Says, for each point, whether each centre is the nearest or ties with it."""
    return np.asarray(distances <= distances.min(axis=-1, keepdims=True) * (1 + ROUNDING_ERROR))


def nearest(X: Array, centres: Array) -> Array:
    return np.asarray(closest(squared_distances(X, centres)).argmax(axis=1), np.uint8)


def means(X: Array, clusters: Array, k: int) -> Array:
    return np.array([_mean(X, np.flatnonzero(clusters == j)) for j in range(k)])


def _mean(X: Array, members: Array) -> Array:
    """Returns the members' mean. A large cluster is copied a few columns at a time."""
    parts = blocks(X.shape[1], len(members), most=2_000_000)
    return np.concatenate([mean_of(X[:, columns][members]) for columns in parts])


def costs(X: Array, centres: Array, clusters: Array) -> Array:
    """Returns each point's squared distance from its own centre."""
    return by_blocks(lambda rows: ((X[rows] - centres[clusters[rows]]) ** 2).sum(axis=1), *X.shape)


def total_cost(X: Array, centres: Array, clusters: Array) -> float:
    return float(costs(X, centres, clusters).sum())


def worst_placed(X: Array, centres: Array, clusters: Array) -> int:
    """Returns the point furthest from its centre, of those whose cluster can spare one."""
    spare = np.bincount(clusters)[clusters] > 1
    return int(np.where(spare, costs(X, centres, clusters), -1).argmax())


def unused(clusters: Array, k: int) -> list[int]:
    """Returns the clusters that have no points."""
    return [j for j, size in enumerate(np.bincount(clusters, minlength=k)) if size == 0]


def distinct_rows(X: Array) -> Array:
    """Returns the rows that repeat no earlier row, in order."""
    measured = (np.where(np.abs(X[rows]) < UNMEASURABLE, 0.0, X[rows]) for rows in blocks(*X.shape))
    return np.unique(first_alike(chain.from_iterable(measured)))
