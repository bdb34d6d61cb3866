"""Finds the ties that scikit-learn could settle differently: it has its own order for them."""

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.knn import Neighbours
from chalkstep.algorithms.numerics.rounding import TIE_TOLERANCE

# The two libraries may order distances, or votes, differently if they agree to this share.
SLACK = 10 * TIE_TOLERANCE
FURTHER_NEIGHBOURS = 16


def is_left_to_a_tie(model: Neighbours, queries: Array, exact_shares: bool = False) -> bool:
    """Says whether the order of equal distances could change an answer. With `exact_shares`,
    the answer is each class's share of the vote, and not only the winner."""
    if model.keeps_ties:
        found = model.around(queries)
    else:
        found = iter([model.nearest(queries, min(len(model.X), model.k + FURTHER_NEIGHBOURS))])
    only_winners = bool(model.classes) and not exact_shares
    for rows, distances in found:
        is_open = _has_open_places(model, rows, distances)
        if only_winners:
            is_open = _could_swing(model, rows, distances, is_open)
        if is_open.any():
            return True
    return False


def _at_the_edge(model: Neighbours, distances: Array) -> Array:
    """Marks the distances that tie with the k-th."""
    edge = distances[:, [model.k - 1]]
    return np.asarray(abs(distances - edge) <= SLACK * edge)


def _has_open_places(model: Neighbours, rows: Array, distances: Array) -> Array:
    """Says for each query whether rows with different answers compete for the last places."""
    if model.keeps_ties:
        return np.zeros(len(rows), bool)
    k, y, at_edge = model.k, model.y[rows], _at_the_edge(model, distances)
    differ = (at_edge & (y != y[:, [k - 1]])).any(axis=1)
    may_tie_further = at_edge[:, -1] & (rows.shape[1] < len(model.X))
    has_weight = model.weights(distances[:, :k])[:, -1] > 0
    return np.asarray(at_edge[:, k:].any(axis=1) & (differ | may_tie_further) & has_weight)


def _could_swing(model: Neighbours, rows: Array, distances: Array, is_open: Array) -> Array:
    """Says for each query whether its open places or a tied vote could give another winner."""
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
