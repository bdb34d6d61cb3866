"""Finds the nearest rows to many queries: as measuring and ranking them all would, but sooner."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b

import numpy as np
import scipy

from .blocks import blocks, by_blocks
from .core.steps import Array
from .rounding import TIE_TOLERANCE

# With more columns than this, a k-d tree looks at nearly every row.
MOST_TREE_COLUMNS = 10

# Which queries, their nearest rows, and the distances to those.
Found = tuple[Array | int, Array, Array]


def distance(X: Array, query: Array, p: float) -> Array:
    """(Σ |x − q|ᵖ)^(1/p) for each row x. p = 2 is Euclidean, 1 Manhattan and ∞ Chebyshev."""
    return np.asarray(np.linalg.norm(X - query, p, axis=1))


def distances_to(query: Array, X: Array, p: float) -> Array:
    return by_blocks(lambda rows: distance(X[rows], query, p), *X.shape)


def rank(distances: Array) -> Array:
    """Rows from nearest to furthest; of equally distant rows the earlier comes first."""
    order = np.argsort(distances, axis=-1)
    return _earlier_first(order, distances[order])


def _earlier_first(rows: Array, ascending: Array) -> Array:
    level = np.cumsum(np.diff(ascending, prepend=0) > TIE_TOLERANCE * ascending, axis=-1)
    count = rows.max() + 1
    return np.asarray(np.sort(level * count + rows, axis=-1) % count)


def nearest(X: Array, queries: Array, k: int, p: float) -> tuple[Array, Array]:
    """Each query's k nearest rows and their distances, in the order of `rank`."""
    originals = first_alike(queries)
    rows, distances = np.full((len(queries), k), -1), np.zeros((len(queries), k))
    waiting = np.unique(originals)
    for search in [_by_tree, _by_scan] if X.shape[1] <= MOST_TREE_COLUMNS else [_by_scan]:
        for settled, near, gaps in search(X, queries, waiting, k, p):
            rows[settled], distances[settled] = near, gaps
        if not len(waiting := waiting[rows[waiting, 0] < 0]):
            break
    return rows[originals], distances[originals]


def _by_tree(X: Array, queries: Array, waiting: Array, k: int, p: float) -> Iterator[Found]:
    """The tree orders equal distances as it pleases, so it is asked until it is past a tie.
    It gives up on ties so large that a scan is quicker."""
    tree, reach = scipy.spatial.KDTree(X), k + 1
    while len(waiting) and reach <= 250 + len(X) // 50:
        reach, unsure = min(reach, len(X)), []
        for block in blocks(len(waiting), reach + X.size // 100):
            batch = waiting[block]
            gaps, near = map(np.asarray, tree.query(queries[batch], range(1, reach + 1), p=p))
            sure = (gaps[:, -1] > gaps[:, k - 1] * (1 + 2 * TIE_TOLERANCE)) | (reach == len(X))
            yield batch[sure], _earlier_first(near, gaps)[sure, :k], gaps[sure, :k]
            unsure.append(batch[~sure])
        waiting, reach = np.concatenate(unsure), 2 * reach


def _by_scan(X: Array, queries: Array, waiting: Array, k: int, p: float) -> Iterator[Found]:
    estimates = (
        _euclidean_estimates(X, queries, waiting)
        if p == 2
        else ((distances_to(queries[i], X, p), 0.0) for i in waiting)
    )
    for i, (rough, doubt) in zip(waiting.tolist(), estimates, strict=True):
        edge = np.partition(rough, k - 1)[k - 1]
        near = np.flatnonzero(rough <= edge * (1 + 1000 * TIE_TOLERANCE) + 1e-5 * doubt)
        gaps, vague = rough[near], rough[near] < 0.05 * doubt
        gaps[vague] = distances_to(queries[i], X[near[vague]], p)
        near = near[rank(gaps)[:k]]
        yield i, near, distances_to(queries[i], X[near], p)


def _euclidean_estimates(X: Array, queries: Array, waiting: Array) -> Iterator[tuple[Array, float]]:
    """|q − x|² = |q|² − 2q·x + |x|² is quick, but loses the digits of a distance that is small
    beside |q|. So each query's estimates come with its |q|."""
    origin = np.where(np.abs(X[0]) > 2 * np.ptp(X, axis=0), X[0], 0)
    X = X - origin if origin.any() else X
    lengths = np.einsum("ij,ij->i", X, X)
    for block in blocks(len(waiting), max(X.shape), most=3_000_000):
        Q = queries[waiting[block]] - origin
        for products, own in zip(Q @ X.T, (Q**2).sum(axis=1), strict=True):
            yield np.sqrt(np.maximum(own - 2 * products + lengths, 0)), float(np.sqrt(own))


def first_alike(X: Iterable[Array]) -> Array:
    """For each row, the first that is the same. Digests stand in for rows, which may be long."""
    firsts: dict[bytes, int] = {}
    keys = (row.tobytes() if len(row) <= 8 else blake2b(row.tobytes()).digest() for row in X)
    return np.array([firsts.setdefault(key, i) for i, key in enumerate(keys)], int)
