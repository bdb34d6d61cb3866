"""k nearest neighbours (Fix and Hodges, 1951). Equal distances keep the rows' order."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np

from .core.arguments import Answers, Queries, Table, Vector, checked
from .core.settings import Range
from .core.steps import Array, Record, Step, Steps, Stop
from .numerics import dissimilarities, search
from .numerics.blocks import blocks
from .numerics.rounding import TIE_TOLERANCE
from .numerics.search import rank

K = Annotated[int, Range(1, 50)]
Metric = Literal[
    "euclidean", "manhattan", "chebyshev", "minkowski", "cosine", "hamming", "jaccard", "given"
]
Power = Annotated[float, Range(1, 10)]
Weighting = Literal["equal", "distance"]
Ties = Literal["earlier", "all"]

MOST_DISTANCES = 2_000_000


class Neighbours(Record):
    """The model, which is just the training rows. `classes` is 0 for regression.
    If it `keeps_ties`, a row as near as the k-th is a neighbour too.
    Its distance is Minkowski's with the power `p`, unless it has another `measure`."""

    X: Array
    y: Array
    classes: int
    k: int
    p: float
    weighted: bool
    keeps_ties: bool = False
    measure: Callable[[Array, Array], Array] | None = None

    def distances(self, query: Array) -> Array:
        if self.measure:
            return np.asarray(self.measure(query[None], self.X)[0])
        return search.distances_to(query, self.X, self.p)

    def are_neighbours(self, distances: Array) -> Array:
        """Marks the neighbours among distances that are sorted from the nearest."""
        is_among_k = np.arange(distances.shape[-1]) < self.k
        if not self.keeps_ties:
            return np.broadcast_to(is_among_k, distances.shape)
        beyond = distances - distances[..., self.k - 1, None]
        return np.asarray(is_among_k | (beyond <= TIE_TOLERANCE * distances))

    def count_neighbours(self, distances: Array) -> int:
        """Returns k, plus any ties that are kept. The distances are sorted from the nearest."""
        return int(self.are_neighbours(distances).sum())

    def weights(self, distances: Array) -> Array:
        """Returns 1 for each neighbour, or 1/d. Any at distance zero then decide alone."""
        counted = self.are_neighbours(distances)
        if not self.weighted:
            return counted.astype(float)
        touching = distances == 0
        inverse = counted / np.where(touching, 1, distances)
        return np.where(touching.any(axis=-1, keepdims=True), touching, inverse)

    def contribution(self, i: int) -> Array:
        """Returns what row i adds to a count: one vote for its class, or its value."""
        return np.asarray(np.arange(self.classes) == self.y[i] if self.classes else self.y[[i]])

    def tally(self, rows: Array, weights: Array) -> Array:
        """Returns each class's votes, or the weighted sum of the values."""
        y = self.y[rows]
        if not self.classes:
            return np.asarray((weights * y).sum(axis=-1, keepdims=True))
        return np.stack([np.vecdot(weights, y == c) for c in range(self.classes)], -1)

    def answer(self, total: Array, rows: Array, weights: Array) -> Array:
        """Returns the class with most votes, or the weighted mean."""
        if self.classes:
            return winner(total, self.y[rows])
        return np.asarray(total[..., 0] / weights.sum(axis=-1))

    def decide(self, rows: Array, weights: Array) -> Array:
        """Counts these neighbours all at once, and returns their answer."""
        return self.answer(self.tally(rows, weights), rows, weights)

    def nearest(self, queries: Array, k: int) -> tuple[Array, Array]:
        """Returns each query's k nearest rows and their distances, as `rank` orders them."""
        if self.measure:
            return search.nearest_by(self.measure, self.X, queries, k)
        return search.nearest(self.X, queries, k, self.p)

    def around(self, queries: Array) -> Iterator[tuple[Array, Array]]:
        """Yields the neighbours' rows and distances, for a block of queries at a time. Where ties
        are kept, further rows pad every query to the same length, and they get no weight."""
        if not self.keeps_ties:
            rows, distances = self.nearest(queries, self.k)
            for block in blocks(len(queries), self.k + self.classes):
                yield rows[block], distances[block]
            return
        for block in blocks(len(queries), len(self.X), most=MOST_DISTANCES):
            rows, distances = self.nearest(queries[block], min(2 * self.k, len(self.X)))
            while rows.shape[1] < len(self.X) and self.are_neighbours(distances)[:, -1].any():
                rows, distances = self.nearest(queries[block], min(4 * rows.shape[1], len(self.X)))
            yield rows, distances

    @checked
    def predict(self, queries: Queries) -> Array:
        answers = [self.decide(rows, self.weights(d)) for rows, d in self.around(queries)]
        return np.concatenate(answers)

    @checked
    def probabilities(self, queries: Queries) -> Array:
        votes = np.vstack([self.tally(rows, self.weights(d)) for rows, d in self.around(queries)])
        return np.asarray(votes / votes.sum(axis=1, keepdims=True))


KnnStep = Step[Neighbours]


class Stored(KnnStep):
    pass


class Measured(KnnStep):
    i: int
    distances: Array


class Ranked(KnnStep):
    distances: Array
    order: Array


class Counted(Ranked):
    """`total` has each class's votes so far, or the weighted sum of the values so far."""

    weights: Array
    place: int
    total: Array


class Decided(Ranked):
    weights: Array
    total: Array
    answer: float


@checked
def store(
    X: Table,
    y: Answers,
    classes: int,
    *,
    k: K = 5,
    metric: Metric = "euclidean",
    p: Power = 3.0,
    weighting: Weighting = "equal",
    ties: Ties = "earlier",
) -> Neighbours:
    """Returns the model: training only stores the rows. k is capped at their number."""
    powers = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf, "minkowski": p}
    measure = dissimilarities.BY_NAME.get(metric)
    power = 2 if measure else powers[metric]
    rules = weighting == "distance", ties == "all", measure
    return Neighbours(X.view(), y.view(), classes, min(k, len(X)), power, *rules)


@checked
def ask(model: Neighbours, query: Vector) -> Steps:
    yield Stored(model)  #: store every example, and take a query q
    distances = model.distances(query)  #: for each example x, d ← the distance from q to x
    for i in range(len(distances)):
        yield Measured(model, i, distances)
    order = rank(distances)  #: sort the examples by d
    yield Ranked(model, distances, order)
    near = order[: model.count_neighbours(distances[order])]
    weights, total = model.weights(distances[near]), np.zeros(1)
    for place, i in enumerate(near):  #: for each of the k nearest$and_ties
        total = total + weights[place] * model.contribution(i)  #: count its vote, or its value
        yield Counted(model, distances, order, weights, place, total)
    y = model.answer(total, near, weights)  #: predict the class with most votes, or the mean value
    yield Decided(model, distances, order, weights, total, y.item())
    return Stop.CONVERGED


def winner(votes: Array, labels: Array) -> Array:
    """Returns the class with most votes. The neighbours' `labels` go from the nearest, so a tie
    goes to the class with the nearest member."""
    leading = np.take_along_axis(leaders(votes), labels, axis=-1)
    return np.take_along_axis(labels, leading.argmax(axis=-1)[..., None], axis=-1)[..., 0]


def leaders(votes: Array) -> Array:
    """Marks the classes that have the most votes."""
    return np.asarray(votes >= votes.max(axis=-1, keepdims=True) * (1 - TIE_TOLERANCE))


def leave_one_out(model: Neighbours, largest_k: int, first: int | None = None) -> Array:
    """Returns the error at k = 1, 2, …, when each row is predicted from all the others.
    If `first` is given, only that many rows are predicted."""
    largest_k = min(largest_k, len(model.X) - 1)
    errors, done = np.zeros(largest_k), 0
    for rows, distances in replace(model, k=largest_k + 1).around(model.X[:first]):
        own, done = done + np.arange(len(rows)), done + len(rows)
        # A row's duplicates may rank before it, so it is removed by number and not by place.
        others = np.argsort(rows == own[:, None], axis=1, kind="stable")[:, :-1]
        near, gaps = (np.take_along_axis(table, others, axis=1) for table in (rows, distances))
        for k in range(1, largest_k + 1):
            smaller, width = replace(model, k=k), None if model.keeps_ties else k
            answers = smaller.decide(near[:, :width], smaller.weights(gaps[:, :width]))
            y = model.y[own]
            errors[k - 1] += np.sum(answers != y if model.classes else (answers - y) ** 2)
    return errors / done
