"""Finds the tied splits that scikit-learn might choose in place of ours."""

import numpy as np

from chalkstep.algorithms.decision_tree.splitting import Criterion, best_split
from chalkstep.algorithms.numerics.rounding import TIE_TOLERANCE
from chalkstep.algorithms.preparation.examples import Examples

from .precision import ReachedSplit, variance_noise


def has_a_rival(split: ReachedSplit, training: Examples, criterion: Criterion) -> bool:
    """Says whether a split that is as good would divide the rows differently."""
    node, goes_right = split.node, split.goes_right
    y = training.y[node.rows]
    trials = {
        feature: best.trials.recalled()
        for feature, column in enumerate(training.X[node.rows].T)
        if (best := best_split(feature, column, y, training.classes, None, True, criterion))
    }
    most_gain = max(one.gains.max() for one in trials.values())
    as_good = most_gain - TIE_TOLERANCE * node.impurity - variance_noise(node)
    for feature, one in trials.items():
        for threshold in one.tried[one.gains >= as_good]:
            theirs = split.right_in_single_precision(feature, threshold)
            if theirs is None or len(np.unique(theirs == goes_right)) > 1:
                return True
    return False
