"""kNN in scikit-learn, which ranks equally distant rows in an order of its own."""

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.knn import Neighbours
from chalkstep.algorithms.numerics.rounding import TIE_TOLERANCE
from chalkstep.contract.learner import Estimator

# The two libraries may order distances, or votes, differently if they agree to this share.
SLACK = 10 * TIE_TOLERANCE
FURTHER_NEIGHBOURS = 16
NEAREST_WINS = "(np.ones_like(d) + 0.01 * 0.5 ** np.arange(d.shape[1]))"
NEAREST_WINS_REMARK = "The weights only give a tied vote to the class with the nearest member."


def estimator(model: Neighbours) -> Estimator:
    """For rows on which no tie decides. A k-d tree measures exactly, where brute force does not."""
    kind = "KNeighborsClassifier" if model.classes else "KNeighborsRegressor"
    metric = 'metric="chebyshev"' if model.p == np.inf else f"p={model.p!r}"
    k, factors, remarks = model.k, [], []
    if model.keeps_ties:
        k = len(model.X)
        factors.append(f"(d <= d[:, [{model.k - 1}]] * (1 + {TIE_TOLERANCE}))")
        inverse = "np.where(d[:, :1] == 0, d == 0, 1 / np.where(d == 0, 1, d))"
        factors.append(inverse if model.weighted else "1.0")
        remarks.append("Every row is ranked, and only those as near as the k-th get any weight.")
    if model.classes and not model.weighted and k > 1:
        factors.append(NEAREST_WINS)
        remarks.append(NEAREST_WINS_REMARK)
    weights = '"distance"' if model.weighted else '"uniform"'
    if factors:
        weights = f"lambda d: {' * '.join(factors)}"
    return Estimator(
        [f"from sklearn.neighbors import {kind}"],
        f'{kind}(n_neighbors={k}, {metric}, weights={weights}, algorithm="kd_tree")',
        " ".join(remarks),
    )


def is_left_to_a_tie(model: Neighbours, queries: Array, exact_shares: bool = False) -> bool:
    """Whether the order of equal distances could change an answer. With `exact_shares`, the
    answer is each class's share of the vote, and not only the winner."""
    if model.keeps_ties:
        found = model.around(queries)
    else:
        found = iter([model.nearest(queries, min(len(model.X), model.k + FURTHER_NEIGHBOURS))])
    votes = bool(model.classes) and not exact_shares
    for rows, distances in found:
        is_open = _has_open_places(model, rows, distances)
        if votes:
            is_open = _could_swing(model, rows, distances, is_open)
        if is_open.any():
            return True
    return False


def _at_the_edge(model: Neighbours, distances: Array) -> Array:
    edge = distances[:, [model.k - 1]]
    return np.asarray(abs(distances - edge) <= SLACK * edge)


def _has_open_places(model: Neighbours, rows: Array, distances: Array) -> Array:
    """For each query, whether rows with different answers compete for the last places."""
    if model.keeps_ties:
        return np.zeros(len(rows), bool)
    k, y, at_edge = model.k, model.y[rows], _at_the_edge(model, distances)
    differ = (at_edge & (y != y[:, [k - 1]])).any(axis=1)
    go_on_unseen = at_edge[:, -1] & (rows.shape[1] < len(model.X))
    count = model.weights(distances[:, :k])[:, -1] > 0
    return np.asarray(at_edge[:, k:].any(axis=1) & (differ | go_on_unseen) & count)


def _could_swing(model: Neighbours, rows: Array, distances: Array, is_open: Array) -> Array:
    """For each query, whether its open places or a tied vote could give another winner."""
    if model.classes == 1:
        return np.zeros(len(rows), bool)
    weights = model.weights(distances)
    in_doubt = weights * _at_the_edge(model, distances)
    second, best = np.sort(model.tally(rows, weights - in_doubt))[:, -2:].T
    swings = is_open & (best - second <= in_doubt.sum(axis=1) * (1 + SLACK))
    votes = model.tally(rows, weights)
    leads = votes >= votes.max(axis=1, keepdims=True) * (1 - SLACK)
    if model.weighted:
        return np.asarray(swings | (leads.sum(axis=1) > 1))
    # The script's weights break a tied vote, unless the nearest members are equally near.
    is_leader = np.take_along_axis(leads, model.y[rows], axis=1) & (weights > 0)
    nearest = np.where(is_leader, distances, np.inf).min(axis=1, keepdims=True)
    first = model.tally(rows, 1.0 * (is_leader & (distances <= nearest * (1 + SLACK))))
    return np.asarray(swings | (np.count_nonzero(first, axis=1) > 1))
