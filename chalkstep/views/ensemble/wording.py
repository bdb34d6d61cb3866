"""The words for one run's trees and points."""

from collections.abc import Sequence

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.decision_tree.id3 import Node
from chalkstep.algorithms.ensemble.methods import Recipe
from chalkstep.models.trees.wording import TreeWording
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary import prose
from chalkstep.vocabulary.text import count, num

from .rules import notation_for

MOST_NAMED, MOST_FEATURES = 6, 8
# A sample is written out only if it has at most this many draws.
MOST_DRAWS = 20


class Wording(TreeWording):
    """The `noun` is what the stage calls an example, the `kind` is what a member is called, and the
    `combination` is what the members make together: a vote, a mean or a sum."""

    def __init__(self, problem: Problem, recipe: Recipe, noun: str) -> None:
        super().__init__(problem)
        self.recipe, self.noun = recipe, noun
        self.notation = notation_for(recipe, len(problem.classes))
        self.kind = "stump" if recipe.max_depth == 1 else "tree"
        self.combination = self.notation.text("$whole")

    def written_answer(self, answer: float) -> str:
        """Returns a class's tag, or an amount as text."""
        return self.problem.tags[int(answer)] if self.problem.classes else num(answer)

    def point(self, i: int) -> str:
        return self.problem.point(i, self.noun)

    def points(self, rows: Array) -> str:
        """Names these training rows if they are few, and otherwise counts them."""
        if not 0 < len(rows) <= MOST_NAMED:
            return count(len(rows), self.noun)
        return prose.points([self.problem.number(i) for i in rows], self.noun)

    def sample(self, rows: Array) -> str:
        """Lists a sample's draws in order of number."""
        return ", ".join(str(self.problem.number(i)) for i in np.sort(rows))

    def features(self, offer: Sequence[int]) -> str:
        names = ", ".join(self.problem.names[feature] for feature in offer[:MOST_FEATURES])
        rest = len(offer) - MOST_FEATURES
        return f"{names} and {rest:,} more" if rest > 0 else names

    def gist(self, tree: Node) -> str:
        """Says what a tree does, in words that follow its name."""
        leaves = tree.leaves()
        if not tree.test or len({leaf.answer for leaf in leaves}) == 1:
            return f"says {self.answer(leaves[0])} everywhere"
        if len(leaves) > 2:
            return f"has {len(leaves):,} leaves, and first asks about {self.first_question(tree)}"
        yes, no = map(self.answer, leaves)
        return f"says {yes} if {self.condition(tree.test, 0)}, and otherwise {no}"

    def first_question(self, tree: Node) -> str:
        """Returns a tree's first question."""
        return self.title(tree.test) if tree.test else "nothing"
