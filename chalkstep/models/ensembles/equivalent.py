"""An ensemble in scikit-learn, and the reasons why that might answer differently."""

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.ensemble.members import Ensemble
from chalkstep.algorithms.ensemble.methods import Recipe
from chalkstep.contract import Estimator, NoScript

from ..trees.precision import (
    is_lost_in_single_precision,
    is_variance_lost,
    overflows_single_precision,
    splits_reached,
)
from ..trees.ties import tied_classes

# No member's rival splits are checked here, so a variance must stand far clear of scikit-learn's
# rounding: above this share of the mean square.
LEAST_SHARE = 1e-8
BAGGED = """random = np.random.RandomState({seed})
samples = [random.randint(len(y), size=len(y)) for _ in range({rounds})]
trees = [{tree}.fit(X[rows], y[rows]) for rows in samples]


def predict(X):
    said = np.array([tree.predict(X) for tree in trees])
    return {combined}

"""


class CannotRepeat(NoScript):
    def __init__(self, reason: str) -> None:
        super().__init__(f"scikit-learn cannot repeat this run. {reason}")


def check_trees(model: Ensemble, training: Array, X: Array) -> None:
    """Raises CannotRepeat unless scikit-learn is sure to grow these trees from the `training` rows,
    and to send the rows `X` the same way."""
    nodes = [node for member in model.members for node in member.tree.walk()]
    has_tied_leaf = any(tied_classes(node) for node in nodes if not node.test)
    if has_tied_leaf or any(member.is_tied for member in model.members):
        is_deep = any(len(node.path) > 1 for node in nodes)
        advice = " Shallower trees tie less often." if is_deep else ""
        raise CannotRepeat(f"Splits or leaves tie here, and it settles ties its own way.{advice}")
    splits = (split for one in model.members for split in splits_reached(one.tree, training, X))
    if overflows_single_precision(training, X) or any(map(is_lost_in_single_precision, splits)):
        raise CannotRepeat(
            "Its trees round the features to about seven digits, which could put a point on the "
            "other side of a threshold."
        )
    if not model.classes and any(
        is_variance_lost(node, LEAST_SHARE) for node in nodes if node.test
    ):
        raise CannotRepeat(
            "The target's values are so close together that its rounding could change a split."
        )


def _tree_class(recipe: Recipe) -> str:
    return "DecisionTreeRegressor" if recipe.criterion == "variance" else "DecisionTreeClassifier"


def _tree(recipe: Recipe) -> str:
    criterion = "" if recipe.criterion == "variance" else f'criterion="{recipe.criterion}", '
    return f"{_tree_class(recipe)}({criterion}max_depth={recipe.max_depth}, random_state=0)"


def bagged(recipe: Recipe, model: Ensemble, seed: int) -> Estimator:
    """Returns a program that draws our samples, as scikit-learn's bagging would draw others."""
    vote = "labels[[np.bincount(votes).argmax() for votes in said.T]]"
    combined = vote if model.classes else "said.mean(axis=0)"
    program = [
        BAGGED.format(seed=seed, rounds=len(model.members), tree=_tree(recipe), combined=combined),
        "predictions = predict(X)\nprint(predictions)",
    ]
    imports = [f"from sklearn.tree import {_tree_class(recipe)}"]
    order = model.class_order.tolist() if model.classes else []
    return Estimator(imports, "", class_order=order, program=program)


def boosted(recipe: Recipe, model: Ensemble, rounds: str) -> Estimator:
    """Returns the same boosted model. `rounds` is the code for their number."""
    common = f"n_estimators={rounds}, learning_rate={recipe.rate}, random_state=0"
    if recipe.method == "gradient_boosting":
        start = ', init="zero"' if recipe.start == "zero" else ""
        return Estimator(
            ["from sklearn.ensemble import GradientBoostingRegressor"],
            f"GradientBoostingRegressor(max_depth={recipe.max_depth}{start}, {common})",
        )
    # scikit-learn gives a perfect tree a say of 1, which earlier trees could outvote.
    is_outvoted = any(member.is_perfect for member in model.members[1:])
    if is_outvoted or not model.members or model.classes == 1:
        raise CannotRepeat(
            "Its AdaBoost differs where a tree is perfect, or no better than chance."
        )
    return Estimator(
        [
            "from sklearn.ensemble import AdaBoostClassifier",
            f"from sklearn.tree import {_tree_class(recipe)}",
        ],
        f"AdaBoostClassifier({_tree(recipe)}, {common})",
        class_order=model.class_order.tolist(),
    )
