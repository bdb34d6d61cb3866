"""What each point has to do with a step, which the stage says when it is pointed at."""

from functools import cache

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.decision_tree.id3 import (
    Node,
    Path,
)
from chalkstep.algorithms.decision_tree.splitting import (
    Test,
)
from chalkstep.vocabulary.frame import Role

from .history import History
from .wording import Wording


class Roles:
    def __init__(self, wording: Wording, history: History) -> None:
        self.wording, self.history = wording, history
        # A node's steps share one array, so the film holds it once.
        self.points_at = cache(self._points_at)

    def _points_at(self, path: Path) -> Array:
        return np.asarray(self.wording.problem.train[self.history.nodes[path].node.rows])

    def at_node(self, node: Node) -> list[Role]:
        return [Role(self.points_at(node.path), ("at this node",))]

    def in_branches(self, node: Node, test: Test) -> list[Role]:
        return [
            Role(
                self.points_at(child.path), [f"takes the branch {self.wording.condition(test, b)}"]
            )
            for b, child in enumerate(node.children)
            if len(child.rows)
        ]

    def in_leaves(self, tree: Node) -> list[Role]:
        return [
            Role(
                self.points_at(leaf.path), [f"in a leaf that predicts {self.wording.answer(leaf)}"]
            )
            for leaf in tree.leaves()
            if len(leaf.rows)
        ]
