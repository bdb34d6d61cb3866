"""A tree's tests and answers, in the user's own column names."""

from collections.abc import Sequence
from typing import NamedTuple

from chalkstep.algorithms.core.settings import write_number
from chalkstep.algorithms.decision_tree.id3 import Node, Path
from chalkstep.algorithms.decision_tree.splitting import Criterion, Test
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.text import num


class CriterionNames(NamedTuple):
    """The names of a criterion's impurity, of the fall in it, and of a split's score."""

    measure: str
    symbol: str
    decrease: str
    merit: str


CRITERION_NAMES: dict[Criterion, CriterionNames] = {
    "entropy": CriterionNames("entropy", "H", "information gain", "information gain"),
    "gain_ratio": CriterionNames("entropy", "H", "information gain", "gain ratio"),
    "gini": CriterionNames("Gini impurity", "G", "Gini decrease", "Gini decrease"),
    "error": CriterionNames("error rate", "E", "error decrease", "error decrease"),
    "variance": CriterionNames("variance", "V", "variance reduction", "variance reduction"),
}


class TreeWording:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def answer(self, node: Node) -> str:
        return self.problem.tags[int(node.answer)] if self.problem.classes else num(node.answer)

    def value(self, feature: int, value: float) -> str:
        words = self.problem.words[feature]
        if words is None:
            # A rounded threshold could seem to send a row down the other branch.
            return write_number(value).replace("-", "−")
        return words[int(value)] if value >= 0 else "a new word"

    def title(self, test: Test) -> str:
        """Returns the question that a test asks."""
        name = self.problem.names[test.feature]
        return name if test.kind == "values" else self.condition(test, 0)

    def edge(self, test: Test, branch: int) -> str:
        """Returns the answer that leads down a branch."""
        if test.kind == "values":
            return self.value(test.feature, test.values[branch])
        return ("yes", "no")[branch]

    def condition(self, test: Test, branch: int) -> str:
        name = self.problem.names[test.feature]
        if test.kind == "values":
            return f"{name} = {self.edge(test, branch)}"
        relations = ("≤", ">") if test.kind == "threshold" else ("=", "≠")
        return f"{name} {relations[branch]} {self.value(test.feature, test.values[0])}"

    def conditions(self, tree: Node, path: Path) -> list[str]:
        """Returns what a row must satisfy to follow the path. A number's bounds are merged."""
        met: dict[int, list[tuple[Test, int]]] = {}
        node = tree
        for branch in path:
            assert node.test
            met.setdefault(node.test.feature, []).append((node.test, branch))
            node = node.children[branch]
        return [condition for tests in met.values() for condition in self._merged(tests)]

    def _merged(self, tests: Sequence[tuple[Test, int]]) -> list[str]:
        last, branch = tests[-1]
        if last.kind != "threshold":
            # Once a row is known to have one word, the words that it lacks need no mention.
            return [self.condition(*one) for one in (tests if branch else tests[-1:])]
        sides = {side: test for test, side in tests}
        if len(sides) == 1:
            return [self.condition(last, branch)]
        return [f"{self.value(last.feature, sides[1].values[0])} < {self.condition(sides[0], 0)}"]

    def premise(self, tree: Node, node: Node) -> str:
        """Returns the "if" part of the rule that leads to a node."""
        return " and ".join(self.conditions(tree, node.path)) or "always"
