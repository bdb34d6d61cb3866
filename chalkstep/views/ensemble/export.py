"""An ensemble for other programs: as JSON, and in scikit-learn."""

from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.decision_tree.id3 import Node
from chalkstep.algorithms.ensemble.members import Ensemble
from chalkstep.algorithms.ensemble.methods import Recipe
from chalkstep.contract.facts import answer_of
from chalkstep.contract.learner import Estimator
from chalkstep.preparing.problem import Problem

from ..decision_tree.wording import Wording

# scikit-learn's trees read their features in single precision.
SINGLE, LARGEST_SINGLE = 1e-6, float(np.finfo(np.float32).max)
# They take a node with less variance for pure. They also square the target without centring it,
# which blurs a variance that is a smaller share of the squared mean.
LEAST_VARIANCE, LEAST_SHARE = 1e-15, 1e-8
BAGGED = """random = np.random.RandomState({seed})
samples = [random.randint(len(y), size=len(y)) for _ in range({rounds})]
trees = [{tree}.fit(X[rows], y[rows]) for rows in samples]


def predict(X):
    said = np.array([tree.predict(X) for tree in trees])
    return {combined}

"""


def described(node: Node, wording: Wording) -> dict[str, Any]:
    problem = wording.problem
    entry = {"rows": len(node.rows), "answer": answer_of(problem, node.answer)}
    if not (test := node.test):
        return entry
    branches = {
        wording.condition(test, branch): described(child, wording)
        for branch, child in enumerate(node.children)
    }
    threshold = {"threshold": test.values[0]} if test.kind == "threshold" else {}
    return entry | {"attribute": problem.names[test.feature], **threshold, "branches": branches}


def is_settled(model: Ensemble, X: Array) -> bool:
    """Whether scikit-learn is sure to grow these trees, and to send these rows the same way."""
    return _doubt(model, X) is None


def _doubt(model: Ensemble, X: Array) -> str | None:
    nodes = [node for member in model.members for node in member.tree.walk()]
    if any(member.is_tied for member in model.members) or any(map(_is_tied_leaf, nodes)):
        is_deep = any(len(node.path) > 1 for node in nodes)
        advice = " Shallower trees tie less often." if is_deep else ""
        return f"Splits or leaves tie here, and it settles ties its own way.{advice}"
    if abs(X).max() > LARGEST_SINGLE or any(_is_near_threshold(node, X) for node in nodes):
        return (
            "Its trees round the features to about seven digits, which could put a point on the "
            "other side of a threshold."
        )
    if not model.classes and any(map(_is_spread_lost, nodes)):
        return "The target's values are so close together that its rounding could change a split."
    return None


def _is_near_threshold(node: Node, X: Array) -> bool:
    if not node.test:
        return False
    column, threshold = X[:, node.test.feature], node.test.values[0]
    return bool((abs(column - threshold) <= SINGLE * (1 + abs(threshold))).any())


def _is_spread_lost(node: Node) -> bool:
    return bool(node.test) and node.impurity <= max(LEAST_VARIANCE, LEAST_SHARE * node.answer**2)


def _is_tied_leaf(node: Node) -> bool:
    if node.test or not node.counts.any():
        return False
    return bool(np.isclose(node.counts / node.counts.max(), 1).sum() > 1)


def _tree(recipe: Recipe) -> str:
    rules = f"max_depth={recipe.max_depth}, random_state=0"
    if recipe.criterion == "variance":
        return f"DecisionTreeRegressor({rules})"
    return f'DecisionTreeClassifier(criterion="{recipe.criterion}", {rules})'


def booster(recipe: Recipe, model: Ensemble, rounds: str) -> str | None:
    """The call that makes the same boosted model. `rounds` is the code for their number."""
    common = f"n_estimators={rounds}, learning_rate={recipe.rate}, random_state=0"
    if recipe.method == "gradient_boosting":
        start = ', init="zero"' * (recipe.start == "zero")
        return f"GradientBoostingRegressor(max_depth={recipe.max_depth}{start}, {common})"
    # It gives a perfect tree a say of 1, which earlier trees could outvote.
    says = [member.weight for member in model.members]
    is_outvoted = len(says) > 1 and says[-1] == 1 + sum(says[:-1])
    if recipe.method != "adaboost" or recipe.criterion == "error" or is_outvoted or not says:
        return None
    return f"AdaBoostClassifier({_tree(recipe)}, {common})"


def obstacle(recipe: Recipe, model: Ensemble, problem: Problem) -> str | None:
    """Why scikit-learn might not give this run's answers."""
    for name, words in zip(problem.names, problem.words, strict=True):
        if words is not None:
            return f"Its trees have no branches for words, and “{name}” holds words."
    if recipe.offered < len(problem.names):
        return "It draws a forest's features its own way. Try bagging."
    if recipe.criterion == "error":
        return "It does not split by the error rate. Try Gini impurity as the criterion."
    if not model.averages and (model.classes == 1 or not booster(recipe, model, "1")):
        return "Its AdaBoost differs where a tree is perfect, or no better than chance."
    return _doubt(model, problem.points)


def estimator_for(recipe: Recipe, model: Ensemble, problem: Problem) -> Estimator:
    """For a run with no `obstacle`."""
    order, tree = model.class_order.tolist() if model.classes else [], _tree(recipe)
    imports = [f"from sklearn.tree import {tree.partition('(')[0]}"]
    if model.averages:
        vote = "labels[[np.bincount(votes).argmax() for votes in said.T]]"
        combined = vote if model.classes else "said.mean(axis=0)"
        rounds, seed = len(model.members), problem.plan.seed
        program = [
            BAGGED.format(seed=seed, rounds=rounds, tree=tree, combined=combined),
            "predictions = predict(X)\nprint(predictions)",
        ]
        if problem.is_test.any():
            program.append("test_predictions = predict(X_test)\nprint(test_predictions)")
        return Estimator(imports, "", class_order=order, program=program)
    call = booster(recipe, model, str(len(model.members) or 1))
    assert call
    boosting = f"from sklearn.ensemble import {call.partition('(')[0]}"
    return Estimator([boosting, *imports * bool(model.classes)], call, class_order=order)
