"""The settings of an ensemble, and its learner."""

from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np

from chalkstep.algorithms.core.steps import Array, Steps
from chalkstep.algorithms.decision_tree.id3 import DEEPEST
from chalkstep.algorithms.ensemble import methods
from chalkstep.algorithms.ensemble.members import Ensemble, Grower
from chalkstep.algorithms.ensemble.methods import Criterion, Method, Start
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.contract import Estimator, Learner
from chalkstep.settings import Extent, SeededSettings, control

from .equivalent import CannotRepeat, bagged, boosted, check_trees
from .methods import METHODS


def _using(*wanted: Method) -> Callable[["ModelSettings"], bool]:
    return lambda settings: settings.method in wanted


class ModelSettings(SeededSettings, of=[methods.recipe_for]):
    method: Method = control(
        "Method",
        "Bagging and forests grow their trees independently. In boosting, each tree mends "
        "the mistakes of those before it.",
        main=True,
        names=METHODS,
    )
    rounds: int = control("Trees M", "Each round adds one.", main=True, extent=Extent(1, 200))
    max_depth: int | None = control(
        "Greatest depth",
        "Of each tree. Auto is 1 for AdaBoost and 2 for gradient boosting. Otherwise it is no "
        "limit, or 8 on a large table.",
        main=True,
        extent=Extent(1, 20),
        names={str(DEEPEST): "No limit"},
    )
    rate: float | None = control(
        "Learning rate η",
        "Each tree's part is multiplied by this. Auto is 1 for AdaBoost, and else 0.3.",
        main=True,
        extent=Extent(0.01, 1),
        shown=_using("adaboost", "gradient_boosting"),
    )
    offered: int | None = control(
        "Features on offer",
        "Each split chooses among this many, drawn at random. Auto is the square root of "
        "their number for classes, and a third of it for amounts, rounded down.",
        main=True,
        extent=Extent(1, 20),
        shown=_using("forest"),
        of_data=True,
    )
    criterion: Criterion | None = control(
        "Criterion",
        "What each split lowers. Auto is the weighted error for AdaBoost, the variance for "
        "amounts, and else Gini impurity.",
        names={"error": "Error rate"},
        of_data=True,
    )
    start: Start = control(
        "The sum starts at",
        names={"mean": "The mean", "zero": "Zero"},
        shown=_using("gradient_boosting"),
    )


class TreeEnsemble(Learner[ModelSettings, Ensemble]):
    """Grows trees on rows whose words are codes, until the rounds or the `work` run out.

    `choices` says, for some rounds of AdaBoost, which of the tied stumps to take.
    """

    def __init__(
        self,
        rows: Examples,
        settings: ModelSettings,
        work: float = np.inf,
        choices: Mapping[int, int] | None = None,
    ) -> None:
        super().__init__(rows, settings)
        self.work, self.choices = work, choices
        self.recipe = methods.recipe_for(
            rows.classes, rows.X.shape, **settings.arguments(methods.recipe_for)
        )

    @cached_property
    def grower(self) -> Grower:
        """The grower of the latest run, which knows how much work that has `spent`."""
        return self._new_grower()

    def _new_grower(self) -> Grower:
        rows, seed = self.rows, self.settings.seed
        data = rows.X, rows.y, rows.classes
        return methods.grower_for(*data, self.recipe, rows.is_word, seed, self.work, self.choices)

    def steps(self) -> Steps:
        self.grower = self._new_grower()
        return methods.train(self.grower, self.recipe)

    def predict(self, model: Ensemble, X: Array) -> Array:
        return model.predict(X)

    def probabilities(self, model: Ensemble, X: Array) -> Array | None:
        return model.probabilities(X) if model.classes else None

    def estimator(self, model: Ensemble, X: Array, rounds: str = "") -> Estimator:
        """Bagging gives a `program`. For boosting, `rounds` may give code for their number."""
        recipe = self.recipe
        if any(self.rows.is_word):
            raise CannotRepeat("Its trees have no branches for words.")
        if recipe.offered < self.rows.X.shape[1]:
            raise CannotRepeat("It draws a forest's features its own way. Try bagging.")
        if recipe.criterion == "error":
            raise CannotRepeat(
                "It does not split by the error rate. Try Gini impurity as the criterion."
            )
        if model.averages:
            estimator = bagged(recipe, model, self.settings.seed)
        else:
            estimator = boosted(recipe, model, rounds or str(len(model.members) or 1))
        check_trees(model, self.rows.X, X)
        return estimator
