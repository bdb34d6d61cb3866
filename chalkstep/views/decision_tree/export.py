"""The tree in scikit-learn, where that is sure to give the page's predictions."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.decision_tree.id3 import DEEPEST, Node
from chalkstep.algorithms.decision_tree.splitting import Criterion, best_split
from chalkstep.algorithms.numerics.rounding import TIE_TOLERANCE
from chalkstep.contract.learner import Estimator
from chalkstep.preparing.problem import Problem
from chalkstep.settings.typed import Settings

CRITERIA = {"entropy": "entropy", "gini": "gini", "variance": "squared_error"}
# scikit-learn takes values this close for one, once it has cut them to single precision.
LEAST_GAP = 1e-7
# Its variances are differences of squares, which may be out by this share of the mean square.
VARIANCE_NOISE = 1e-14
SAME_PREDICTIONS = (
    "Where gains tie, scikit-learn may pick another split than the leftmost. The predictions for "
    "these rows are the same."
)
TOO_FINE = "scikit-learn's trees work in single precision, which is too coarse for these numbers."
TIED = "Splits tie here, and scikit-learn might pick one that predicts differently."


@dataclass
class Export:
    tree: Node
    problem: Problem
    criterion: Criterion
    settings: Settings

    @property
    def has_counterpart(self) -> bool:
        s = self.settings
        has_more_rules = s["force"] or s["min_impurity"] or s["min_gain"] or s["significance"] < 1
        has_words = any(words is not None for words in self.problem.words)
        is_pruned = self.problem.is_validation.any()
        return self.criterion in CRITERIA and not (has_more_rules or has_words or is_pruned)

    @cached_property
    def obstacle(self) -> str | None:
        """Why scikit-learn's counterpart might not give this tree's predictions."""
        return next(self._obstacles(), None)

    def estimator(self) -> Estimator | None:
        if not self.has_counterpart or self.obstacle:
            return None
        kind = "DecisionTreeClassifier" if self.problem.classes else "DecisionTreeRegressor"
        limits = "max_depth={max_depth}, min_samples_split={min_rows}".format(**self.settings)
        return Estimator(
            [f"from sklearn.tree import {kind}"],
            f'{kind}(criterion="{CRITERIA[self.criterion]}", {limits}, random_state=0)',
            SAME_PREDICTIONS,
            # A tied majority goes to the class that comes first in the data.
            class_order=list(dict.fromkeys(self.problem.y.tolist())),
        )

    def _obstacles(self) -> Iterator[str]:
        # A tree that is grown out gives its training rows the same answers, whatever its splits.
        is_grown_out = self.settings["max_depth"] == DEEPEST and self.settings["min_rows"] == 2
        waiting = [(self.tree, self.problem.X_test)]
        while waiting:
            node, held = waiting.pop()
            if not node.test:
                continue
            feature, threshold = node.test.feature, node.test.values[0]
            X = np.vstack([self.problem.X[node.rows], held])
            goes_right = X[:, feature] > threshold
            theirs = _in_single_precision(X[:, feature], len(node.rows), threshold)
            if theirs is None or (theirs != goes_right).any() or node.impurity < self._noise(node):
                yield TOO_FINE
            if (len(held) or not is_grown_out) and self._has_a_rival(node, X, goes_right):
                yield TIED
            held_right = goes_right[len(node.rows) :]
            waiting += zip(node.children, (held[~held_right], held[held_right]), strict=True)

    def _noise(self, node: Node) -> float:
        """Returns how far scikit-learn's impurities may be out at this node."""
        size = 0.0 if self.problem.classes else np.square(self.problem.y[node.rows]).mean()
        return float(VARIANCE_NOISE * (1 + size))

    def _has_a_rival(self, node: Node, X: Array, goes_right: Array) -> bool:
        """Whether a split that is as good parts these rows differently. The node's come first."""
        rows, y, classes = len(node.rows), self.problem.y[node.rows], len(self.problem.classes)
        splits = [
            split
            for feature, column in enumerate(X[:rows].T)
            if (split := best_split(feature, column, y, classes, None, True, self.criterion))
        ]
        trials = [(split.test.feature, split.trials.recalled()) for split in splits]
        best = max(one.gains.max() for _, one in trials)
        least = best - TIE_TOLERANCE * node.impurity - self._noise(node)
        for feature, one in trials:
            for threshold in one.tried[one.gains >= least]:
                theirs = _in_single_precision(X[:, feature], rows, threshold)
                if theirs is None or len(np.unique(theirs == goes_right)) > 1:
                    return True
        return False


def _in_single_precision(column: Array, training_rows: int, threshold: float) -> Array | None:
    """Returns which values scikit-learn sends right, or None if it cannot split there.
    The column starts with the training rows."""
    single = column.astype(np.float32)
    training, is_right = single[:training_rows], column[:training_rows] > threshold
    below, above = training[~is_right].max(), training[is_right].min()
    if above <= below + np.float32(LEAST_GAP):
        return None
    return single.astype(float) > (float(below) + float(above)) / 2
