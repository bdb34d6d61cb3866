"""Finds the nearest rows to many queries, with the same result as ranking them all, but faster."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from hashlib import blake2b
from operator import iadd

import numpy as np
from numpy.linalg import norm

from ..core.steps import Array
from .blocks import blocks, by_blocks
from .rounding import TIE_TOLERANCE

# With more columns than this, grouping the queries into boxes rules out almost no rows.
MOST_BOXED_COLUMNS = 10
# A box of queries is halved until it has this few, or this few distances to measure.
FEW_QUERIES, FEW_DISTANCES = 64, 30_000
# Up to this many rows are quicker to sort whole than to shortlist first.
FEW_ROWS = 500
FEW_COLUMNS = 8
# Up to this many of the least values are quicker to pick one by one than to sort.
MOST_PICKED = 60
ESTIMATES_AT_ONCE = 500_000
# A row this much further than the k-th cannot tie with it.
PAST_A_TIE = 1 + 1000 * TIE_TOLERANCE


def distance(X: Array, query: Array, p: float) -> Array:
    """Returns (Σ |x − q|ᵖ)^(1/p) for each row x. p = 2 is Euclidean, 1 Manhattan, ∞ Chebyshev."""
    return np.asarray(norm(X - query, p, axis=1))


def distances_to(query: Array, X: Array, p: float) -> Array:
    return by_blocks(lambda rows: distance(X[rows], query, p), *X.shape)


def squared_distances(X: Array, Z: Array) -> Array:
    """Returns ‖x − z‖² for each row of X and each row of Z. It loops over the shortest axis."""
    if X.shape[1] <= min(len(X), len(Z)) or X.shape[1] <= FEW_COLUMNS:
        squares = (np.subtract.outer(x, z) ** 2 for x, z in zip(X.T, Z.T, strict=True))
        return np.asarray(reduce(iadd, squares))
    if len(X) < len(Z):
        return squared_distances(Z, X).T

    def to_each(rows: slice) -> Array:
        return np.transpose([np.vecdot(gaps := X[rows] - z, gaps) for z in Z])

    return by_blocks(to_each, *X.shape).reshape(len(X), len(Z))


def rank(distances: Array) -> Array:
    """Returns the rows from nearest to furthest. Of equally distant rows, the earlier is first."""
    order = np.argsort(distances)
    ascending = np.take_along_axis(distances, order, -1)
    level = np.cumsum(np.diff(ascending, prepend=0) > TIE_TOLERANCE * ascending, axis=-1)
    return np.take_along_axis(order, np.argsort(level * np.int64(order.shape[-1]) + order), -1)


def nearest(X: Array, queries: Array, k: int, p: float) -> tuple[Array, Array]:
    """Returns each query's k nearest rows and their distances, in the order of `rank`."""
    if X.shape[1] > MOST_BOXED_COLUMNS or not len(queries):
        return _by_shortlist(X, queries, k, p)
    rows, distances = np.empty((len(queries), k), int), np.empty((len(queries), k))
    # A column at a time is far quicker than many short rows.
    columns, asked = np.ascontiguousarray(X.T), np.ascontiguousarray(queries.T)
    for box, near in _boxes(columns, asked, np.arange(len(queries)), np.arange(len(X)), k, p):
        is_small = len(near) <= FEW_ROWS and len(box) * len(near) <= 10 * FEW_DISTANCES
        search = _by_sorting if is_small else _by_shortlist
        found, distances[box] = search(X[near], queries[box], k, p)
        rows[box] = near[found]
    return rows, distances


def nearest_by(
    measure: Callable[[Array, Array], Array], X: Array, queries: Array, k: int
) -> tuple[Array, Array]:
    """Does as `nearest` for any distance, by measuring every row."""
    rows, distances = np.empty((len(queries), k), int), np.empty((len(queries), k))
    for block in blocks(len(queries), len(X), most=ESTIMATES_AT_ONCE):
        rows[block], distances[block] = _first(k, measure(queries[block], X))
    return rows, distances


def _boxes(
    columns: Array, asked: Array, box: Array, near: Array, k: int, p: float
) -> Iterator[tuple[Array, Array]]:
    """Yields groups of queries that lie close together, each with the rows that could be nearest.
    A row is ruled out if k others are closer to every point of the group's box."""
    inside, cells = asked.take(box, axis=1), columns.take(near, axis=1)
    low, high = inside.min(axis=1), inside.max(axis=1)
    sides = list(zip(cells, low, high, strict=True))
    least = _lengths((x - x.clip(start, end) for x, start, end in sides), p)
    most = _lengths((np.maximum(x - start, end - x) for x, start, end in sides), p)
    reach, probed = np.partition(most, k - 1)[k - 1], max(k, FEW_ROWS)
    # With more columns, a smaller box rules out too few more rows to pay for itself.
    few = max(FEW_QUERIES, 2 ** (len(columns) + 1))
    is_last = len(box) <= few or len(box) * len(near) <= FEW_DISTANCES or (low == high).all()
    if is_last and len(near) > 4 * probed:
        # The box's corners are far from its queries, so its most central rows give a closer bound.
        central = cells.take(np.argpartition(most, probed)[:probed], axis=1)
        reach = _by_sorting(central.T, inside.T, k, p)[1].max()
    near = near[least <= reach * PAST_A_TIE]
    if is_last:
        yield box, near
        return
    half = len(box) // 2
    box = box[np.argpartition(inside[(high - low).argmax()], half)]
    for part in (box[:half], box[half:]):
        yield from _boxes(columns, asked, part, near, k, p)


def _lengths(offsets: Iterable[Array], p: float) -> Array:
    """Returns the distances, given the offsets along each axis in turn."""
    if p == np.inf:
        return reduce(np.maximum, map(np.abs, offsets))
    powers = (np.square(one) if p == 2 else np.abs(one) ** p for one in offsets)
    return np.asarray(reduce(iadd, powers) ** (1 / p))


def _by_sorting(X: Array, queries: Array, k: int, p: float) -> tuple[Array, Array]:
    return _first(k, _lengths(map(np.subtract.outer, queries.T, X.T), p))


def _first(k: int, gaps: Array) -> tuple[Array, Array]:
    """Returns the first k of `rank` for each row of distances, and those k distances."""
    order, first = _smallest(k + 1, gaps)
    if (tied := (np.diff(first) <= TIE_TOLERANCE * first[:, 1:]).any(axis=1)).any():
        order[tied] = rank(gaps[tied])[:, : k + 1]
    return order[:, :k], first[:, :k]


def _smallest(count: int, values: Array) -> tuple[Array, Array]:
    """Returns the places of each row's smallest values, from the least, and those values.
    It writes in `values` as it works, and then restores them."""
    values = np.asarray(values, float)
    if count > min(MOST_PICKED, values.shape[1] // 4):
        order = np.argsort(values)[:, :count]
        return order, np.take_along_axis(values, order, 1)
    # numpy finds a row's least value some fifty times faster than it partitions the row.
    rows = np.arange(len(values))
    order, least = np.empty((count, len(rows)), int), np.empty((count, len(rows)))
    for place in range(count):
        order[place] = at = values.argmin(axis=1)
        least[place], values[rows, at] = values[rows, at], np.inf
    values[rows, order] = least
    return order.T, least.T


def _by_shortlist(X: Array, queries: Array, k: int, p: float) -> tuple[Array, Array]:
    """Shortlists a few rows for each query by estimates, and measures and ranks only those."""
    rows, distances = np.empty((len(queries), k), int), np.empty((len(queries), k))
    originals, estimate = first_alike(queries), _estimator(X, p)
    waiting = np.unique(originals)
    for block in blocks(len(waiting), max(len(X), k * X.shape[1]), most=ESTIMATES_AT_ONCE):
        batch = waiting[block]
        rough, own = estimate(queries[batch])
        order, least = _smallest(k + 1, rough)
        edge = (least[:, k - 1] + own) * PAST_A_TIE + 1e-10 * own - own
        chosen = np.sort(order[:, :k])
        for place in np.flatnonzero(least[:, -1] <= edge):
            tied = np.flatnonzero(rough[place] <= edge[place])
            gaps = np.sqrt(np.abs(rough[place, tied] + own[place]))
            vague = gaps < 0.05 * np.sqrt(own[place])
            gaps[vague] = distances_to(queries[batch[place]], X[tied[vague]], p)
            chosen[place] = np.sort(tied[rank(gaps)[:k]])
        order, distances[batch] = _first(k, norm(X[chosen] - queries[batch, None], p, axis=2))
        rows[batch] = np.take_along_axis(chosen, order, axis=1)
    return rows[originals], distances[originals]


def _estimator(X: Array, p: float) -> Callable[[Array], tuple[Array, Array]]:
    """Returns a function that estimates squared distances as a sum of two parts: one for each
    query and row, and one for the query alone."""
    if p == 2:
        return _euclidean_estimator(X)
    columns = np.ascontiguousarray(X.T) if X.shape[1] <= MOST_BOXED_COLUMNS else None

    def measured(query: Array) -> Array:
        if columns is None:
            return distances_to(query, X, p)
        return _lengths(map(np.subtract, columns, query), p)

    return lambda Q: (np.reshape(list(map(measured, Q)), (-1, len(X))) ** 2, np.zeros(len(Q)))


def _euclidean_estimator(X: Array) -> Callable[[Array], tuple[Array, Array]]:
    """Estimates |q − x|² as |q|² − 2q·x + |x|². That is quick, but it loses the digits of a
    distance that is small beside |q|."""
    origin = np.where(np.abs(X[0]) > 2 * np.ptp(X, axis=0), X[0], 0)
    X = X - origin if origin.any() else X
    lengths = np.einsum("ij,ij->i", X, X)

    def estimate(queries: Array) -> tuple[Array, Array]:
        Q = queries - origin
        rough = -2 * Q @ X.T
        rough += lengths
        return rough, (Q**2).sum(axis=1)

    return estimate


def first_alike(X: Iterable[Array]) -> Array:
    """Returns, for each row, the first row that equals it. Long rows are compared by digest."""
    firsts: dict[bytes, int] = {}
    keys = (row.tobytes() if len(row) <= 8 else blake2b(row.tobytes()).digest() for row in X)
    return np.array([firsts.setdefault(key, i) for i, key in enumerate(keys)], int)
