"""A decision tree as a model to judge."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from chalkstep.algorithms.decision_tree.id3 import Node
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.models.trees.learner import DecisionTree, ModelSettings
from chalkstep.vocabulary.blocks import Block, Note
from chalkstep.vocabulary.text import apart, count

from ...settings import EvaluationSettings
from ..budget import Budget
from ..case import Case
from .base import Classifier


class JudgedTree(Classifier[DecisionTree, Node]):
    title = "Tree"
    description = "It takes the best split at each node, down to that depth at most."
    symbols: ClassVar = {"max_depth": "depth"}
    regresses = True
    takes_words = True
    scaling = "never"

    def levels(self, rows: int, columns: int) -> Sequence[float]:
        return 1, 2, 3, 4, 6, 8, 12

    def learner(self, rows: Examples, settings: EvaluationSettings) -> DecisionTree:
        return DecisionTree(rows, ModelSettings(max_depth=settings.max_depth))

    def train(self, learner: DecisionTree, budget: Budget) -> Any:
        return budget.drain(learner.steps(), price=80 + 0.02 * len(learner.rows))

    def reasons(self, case: Case, model: Node) -> Iterator[Block]:
        node, turns = model, []
        while test := node.test:
            name, words = case.problem.names[test.feature], case.problem.words[test.feature]
            value = case.x[test.feature]
            if (branch := test.branches(case.x[[test.feature]])[0]) < 0:
                turns.append(f"no branch for its {name}")
                break
            if words:
                turns.append(f"{name} = {words[int(value)]}")
            else:
                shown, bar = apart(value, test.values[0])
                turns.append(f"{name} = {shown} {'≤>'[branch]} {bar}")
            node = node.children[branch]
        yield Note(f"From the root: {'; '.join(turns) or 'it is a leaf'}.")
        if not len(node.rows):
            yield Note("No training row came this way, so the node above answers.")
        elif case.tags:
            yield case.by_class({"rows there": node.counts})
        else:
            yield Note(f"The mean y of the {count(len(node.rows), 'row')} there is the answer.")
