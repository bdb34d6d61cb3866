"""Where rounding could make scikit-learn's trees differ from ours.

They round each feature to single precision, and find a variance as a difference of squares.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.decision_tree.id3 import Node

LARGEST_SINGLE = float(np.finfo(np.float32).max)
# scikit-learn treats values that are this close in single precision as equal.
LEAST_GAP = 1e-7
# Its variances may be out by this share of the mean square.
VARIANCE_NOISE = 1e-14


class ReachedSplit(NamedTuple):
    """A node that splits on a threshold. `X` has its training rows, and then any other rows that
    reach it."""

    node: Node
    X: Array
    feature: int
    threshold: float

    @property
    def goes_right(self) -> Array:
        return self.X[:, self.feature] > self.threshold

    def right_in_single_precision(self, feature: int, threshold: float) -> Array | None:
        """Returns which rows scikit-learn sends right, or None if it cannot split there."""
        column, training_rows = self.X[:, feature], len(self.node.rows)
        single = column.astype(np.float32)
        training, is_right = single[:training_rows], column[:training_rows] > threshold
        below, above = training[~is_right].max(), training[is_right].min()
        if above <= below + np.float32(LEAST_GAP):
            return None
        return single.astype(float) > (float(below) + float(above)) / 2


def splits_reached(tree: Node, training: Array, others: Array) -> Iterator[ReachedSplit]:
    """Yields each split of a tree that was grown on `training`, which has no words."""
    waiting = [(tree, others)]
    while waiting:
        node, reaching = waiting.pop()
        if node.test:
            X = np.vstack([training[node.rows], reaching])
            split = ReachedSplit(node, X, node.test.feature, node.test.values[0])
            yield split
            is_right = split.goes_right[len(node.rows) :]
            waiting += zip(node.children, (reaching[~is_right], reaching[is_right]), strict=True)


def overflows_single_precision(*tables: Array) -> bool:
    return any(abs(X).max(initial=0) > LARGEST_SINGLE for X in tables)


def is_lost_in_single_precision(split: ReachedSplit) -> bool:
    """Says whether scikit-learn cannot make this split, or would send some row the other way."""
    theirs = split.right_in_single_precision(split.feature, split.threshold)
    return theirs is None or bool((theirs != split.goes_right).any())


def variance_noise(node: Node, share: float = VARIANCE_NOISE) -> float:
    """Returns how far scikit-learn's impurities may be out at this node, if they may be out by
    this `share` of the mean square."""
    mean_square = 0.0 if len(node.counts) else node.impurity + node.answer**2
    return VARIANCE_NOISE + share * mean_square


def is_variance_lost(node: Node, share: float = VARIANCE_NOISE) -> bool:
    """Says whether a node's whole impurity is within that noise."""
    return node.impurity < variance_noise(node, share)
