"""k nearest neighbours (Fix and Hodges, 1951). Equal distances keep the rows' order."""

from typing import Annotated, Literal

import numpy as np
import scipy

from .core.settings import Range
from .core.steps import Array, Record, Step, Steps, Stop

K = Annotated[int, Range(1, 50)]
Metric = Literal["euclidean", "manhattan", "chebyshev", "minkowski"]
Power = Annotated[float, Range(1, 10)]
Weighting = Literal["equal", "distance"]

# Distances and votes that agree to this share of their size are equal by hand.
ROUNDING = 1e-9


class Neighbours(Record):
    """The whole model: the training rows themselves. `classes` is 0 for regression."""

    X: Array
    y: Array
    classes: int
    k: int
    p: float
    weighted: bool

    def distances(self, queries: Array) -> Array:
        gaps = np.abs(queries[..., None, :] - self.X)
        return np.asarray(np.linalg.norm(gaps, ord=self.p, axis=-1))

    def weights(self, distances: Array) -> Array:
        """1 each, or 1/d. Neighbours at distance zero, where there are any, decide alone."""
        if not self.weighted:
            return np.ones_like(distances)
        touching = distances == 0
        inverse = 1 / np.where(touching, 1, distances)
        return np.where(touching.any(axis=-1, keepdims=True), touching, inverse)

    def tally(self, rows: Array, weights: Array) -> Array:
        labels = self.y[rows]
        return np.stack([(weights * (labels == c)).sum(axis=-1) for c in range(self.classes)], -1)

    def decide(self, rows: Array, weights: Array) -> Array:
        """The weighted mean, or the vote; a tied vote goes to the class with the nearest member."""
        labels = self.y[rows]
        if not self.classes:
            return np.asarray((weights * labels).sum(axis=-1) / weights.sum(axis=-1))
        leading = np.take_along_axis(leaders(self.tally(rows, weights)), labels, axis=-1)
        return np.take_along_axis(labels, leading.argmax(axis=-1)[..., None], axis=-1)[..., 0]

    def nearest(self, queries: Array, k: int) -> tuple[Array, Array]:
        """Each query's k nearest rows and their distances, exactly as `rank` orders them."""
        tree, waiting, reach = scipy.spatial.KDTree(self.X), np.arange(len(queries)), k + 1
        rows, distances = np.zeros((len(queries), k), int), np.zeros((len(queries), k))
        # The k-d tree orders equal distances as it pleases, so it is asked until it is past a tie.
        while len(waiting):
            reach, unsure = min(reach, len(self.X)), []
            for batch in np.array_split(waiting, 1 + len(waiting) * reach // 500_000):
                found = tree.query(queries[batch], list(range(1, reach + 1)), p=self.p)
                gaps, near = map(np.asarray, found)
                rows[batch], distances[batch] = _earlier_first(near, gaps)[:, :k], gaps[:, :k]
                unsure.append(batch[gaps[:, -1] <= gaps[:, k - 1] * (1 + 2 * ROUNDING)])
            if reach == len(self.X):
                break
            waiting, reach = np.concatenate(unsure), 2 * reach
        return rows, distances

    def predict(self, queries: Array) -> Array:
        rows, distances = self.nearest(queries, self.k)
        return self.decide(rows, self.weights(distances))

    def probabilities(self, queries: Array) -> Array:
        rows, distances = self.nearest(queries, self.k)
        votes = self.tally(rows, self.weights(distances))
        return np.asarray(votes / votes.sum(axis=1, keepdims=True))


class Stored(Step[Neighbours]):
    pass


class Measured(Step[Neighbours]):
    i: int
    distances: Array


class Ranked(Step[Neighbours]):
    distances: Array
    order: Array


class Counted(Ranked):
    weights: Array
    place: int


class Decided(Ranked):
    weights: Array
    answer: float


def store(
    X: Array,
    y: Array,
    classes: int,
    *,
    k: K = 5,
    metric: Metric = "euclidean",
    p: Power = 3.0,
    weighting: Weighting = "equal",
) -> Neighbours:
    """Training is only remembering. k cannot exceed the number of rows."""
    power = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf, "minkowski": p}[metric]
    return Neighbours(X.copy(), y.copy(), classes, min(k, len(X)), power, weighting == "distance")


def ask(model: Neighbours, query: Array) -> Steps:
    yield Stored(model)  #: store every example, and take a query q
    distances = model.distances(query)
    for i in range(len(model.X)):  #: for each example x
        yield Measured(model, i, distances)  #: d ← the distance from q to x
    order = rank(distances)  #: sort the examples by d
    yield Ranked(model, distances, order)
    nearest = order[: model.k]
    weights = model.weights(distances[nearest])
    for place in range(model.k):  #: for each of the k nearest
        yield Counted(model, distances, order, weights, place)  #: count its label, with its weight
    answer = model.decide(nearest, weights)  #: answer with the most votes, or the mean
    yield Decided(model, distances, order, weights, answer.item())
    return Stop.CONVERGED


def rank(distances: Array) -> Array:
    """Rows from nearest to furthest; of equally distant rows the earlier comes first."""
    order = np.argsort(distances, axis=-1)
    return _earlier_first(order, distances[order])


def _earlier_first(rows: Array, ascending: Array) -> Array:
    level = np.cumsum(np.diff(ascending, prepend=0) > ROUNDING * ascending, axis=-1)
    count = rows.max() + 1
    return np.asarray(np.sort(level * count + rows, axis=-1) % count)


def leaders(votes: Array) -> Array:
    return np.asarray(votes >= votes.max(axis=-1, keepdims=True) * (1 - ROUNDING))


def leave_one_out(model: Neighbours, largest_k: int) -> Array:
    """The error at k = 1, 2, …, each row being predicted by all the others."""
    count = len(model.X)
    largest_k = min(largest_k, count - 1)
    rows, distances = model.nearest(model.X, largest_k + 1)
    # A row's duplicates may rank before it, so it is removed by number and not by place.
    others = np.argsort(rows == np.arange(count)[:, None], axis=1, kind="stable")
    rows, distances = (np.take_along_axis(table, others, axis=1) for table in (rows, distances))
    errors = []
    for k in range(1, largest_k + 1):
        answers = model.decide(rows[:, :k], model.weights(distances[:, :k]))
        errors.append(np.mean(answers != model.y if model.classes else (answers - model.y) ** 2))
    return np.array(errors)
