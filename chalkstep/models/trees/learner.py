"""The decision tree's settings and its learner."""

from collections.abc import Mapping
from typing import Annotated

import numpy as np

from chalkstep.algorithms.core.settings import Range
from chalkstep.algorithms.core.steps import Array, Steps
from chalkstep.algorithms.decision_tree import id3
from chalkstep.algorithms.decision_tree.id3 import DEEPEST, Branching, Node, Path
from chalkstep.algorithms.decision_tree.splitting import Contenders, Criterion
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.contract import Estimator, Learner, NoScript
from chalkstep.settings import OFF, Extent, SeededSettings, control

from .precision import (
    is_lost_in_single_precision,
    is_variance_lost,
    overflows_single_precision,
    splits_reached,
)
from .rivals import has_a_rival

SKLEARN_CRITERIA = {"entropy": "entropy", "gini": "gini", "variance": "squared_error"}
SAME_PREDICTIONS = (
    "Where gains tie, scikit-learn may pick another split than the leftmost. The predictions for "
    "these rows are the same."
)
NO_COUNTERPART = (
    "scikit-learn's trees split only numbers, by entropy, Gini or variance. They have no "
    "forced splits, χ² test or pruning on held-out rows, and other rules for stopping."
)
UNFINISHED = "This tree is unfinished, and scikit-learn would go on growing it."
TOO_FINE = "scikit-learn's trees work in single precision, which is too coarse for these numbers."
TIED = "Splits tie here, and scikit-learn might pick one that predicts differently."


class ModelSettings(SeededSettings, of=[id3.train]):
    """`prune` is the share of rows for the caller to hold out, and to give as `validation`."""

    criterion: Criterion | None = control(
        "Criterion",
        "How mixed a node is. Variance is for a numeric target.",
        main=True,
        names={"error": "Error rate"},
        of_data=True,
    )
    max_depth: int = control(
        "Greatest depth",
        main=True,
        extent=Extent(1, 20),
        names={str(id3.DEEPEST): "No limit"},
    )
    prune: Annotated[float, Range(0, 0.5)] = control(
        "Validation share, for pruning",
        "Rows held out from growing the tree and used to prune it.",
        main=True,
        names=OFF,
        default=0.0,
    )
    branching: Branching = control(
        "Branches for a column of words",
        names={"per_value": "One branch per value", "binary": "In two"},
    )
    min_rows: int = control("Fewest rows to split", extent=Extent(2, 200))
    min_impurity: float = control("Stop below impurity", extent=Extent(0.001, 2), names=OFF)
    min_gain: float = control("Stop below gain", extent=Extent(0.001, 1), names=OFF)
    significance: float = control(
        "χ² test level",
        "A split must have p at or below this.",
        names={"1": "Off"},
    )
    contenders: Contenders = control(
        "Attributes that compete",
        "Quinlan takes the best gain ratio among the attributes of at least average gain.",
        names={"all": "All", "above_average": "Those of at least average gain"},
        shown=lambda settings: settings.criterion == "gain_ratio",
        convention=True,
    )


class DecisionTree(Learner[ModelSettings, Node]):
    """Grows a tree on rows whose words are codes, and prunes it on any `validation` rows.

    `forced` gives the feature that some nodes must split on. Growth stops after so much `work`.
    """

    def __init__(
        self,
        rows: Examples,
        settings: ModelSettings,
        validation: tuple[Array, Array] | None = None,
        forced: Mapping[Path, int] | None = None,
        work: float = np.inf,
    ) -> None:
        super().__init__(rows, settings)
        self.validation, self.forced, self.work = validation, forced or {}, work
        self.criterion: Criterion = settings.criterion or (
            "entropy" if rows.classes else "variance"
        )

    def steps(self) -> Steps:
        rows, rules = self.rows, self.settings.arguments(id3.train)
        data = rows.X, rows.y, rows.classes, rows.is_word
        return id3.train(*data, self.forced, self.validation, self.work, **rules)

    def predict(self, model: Node, X: Array) -> Array:
        return model.predict(X)

    def probabilities(self, model: Node, X: Array) -> Array | None:
        return model.probabilities(X) if self.rows.classes else None

    def estimator(self, model: Node, X: Array) -> Estimator:
        """The training rows are always checked, so `X` need hold only the others."""
        if not all(leaf.reason for leaf in model.leaves()):
            raise NoScript(UNFINISHED)
        if not self._has_counterpart:
            raise NoScript(NO_COUNTERPART)
        self._check_splits(model, X)
        kind = "DecisionTreeClassifier" if self.rows.classes else "DecisionTreeRegressor"
        limits = f"max_depth={self.settings.max_depth}, min_samples_split={self.settings.min_rows}"
        return Estimator(
            [f"from sklearn.tree import {kind}"],
            f'{kind}(criterion="{SKLEARN_CRITERIA[self.criterion]}", {limits}, random_state=0)',
            SAME_PREDICTIONS,
            # A tied majority goes to the class that comes first among the training rows.
            class_order=list(dict.fromkeys(self.rows.y.tolist())),
        )

    @property
    def _has_counterpart(self) -> bool:
        settings = self.settings
        stops_early = settings.min_impurity or settings.min_gain or settings.significance < 1
        is_plain = not (stops_early or self.forced or self.validation or any(self.rows.is_word))
        return is_plain and self.criterion in SKLEARN_CRITERIA

    def _check_splits(self, tree: Node, X: Array) -> None:
        """Raises NoScript at the first split that scikit-learn might make differently."""
        if overflows_single_precision(self.rows.X, X):
            raise NoScript(TOO_FINE)
        # A tree that is grown out gives its training rows the same answers, whatever its splits.
        is_grown_out = self.settings.max_depth == DEEPEST and self.settings.min_rows == 2
        for split in splits_reached(tree, self.rows.X, X):
            node = split.node
            if is_lost_in_single_precision(split) or is_variance_lost(node):
                raise NoScript(TOO_FINE)
            ties_matter = len(split.X) > len(node.rows) or not is_grown_out
            if ties_matter and has_a_rival(split, self.rows, self.criterion):
                raise NoScript(TIED)
