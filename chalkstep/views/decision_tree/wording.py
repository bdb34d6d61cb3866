"""The words for one run's nodes: where they are, what they hold and why they stop."""

from collections.abc import Sequence

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.decision_tree.id3 import Node
from chalkstep.algorithms.decision_tree.splitting import (
    Candidate,
    Contenders,
    Criterion,
    chi_squared,
)
from chalkstep.models.trees.wording import CRITERION_NAMES, TreeWording
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import Block, Note, Table
from chalkstep.vocabulary.text import Written, count, fixed, in_full, listed, num

from .rules import notation_for
from .settings import TreeSettings

MOST_CONDITIONS = 3
MOST_FURTHER_DIGITS = 8

RULE_NAMES = {
    "empty": "empty: its parent's answer",
    "pure": "pure",
    "depth": "depth limit",
    "rows": "too few to split",
    "impurity": "pure enough",
    "identical": "same inputs",
    "gain": "low gain",
    "chance": "χ² test",
    "pruned": "pruned",
}


class Wording(TreeWording):
    """Adds the words that depend on the run. The `noun` is what the stage calls an example."""

    def __init__(
        self, problem: Problem, settings: TreeSettings, criterion: Criterion, noun: str
    ) -> None:
        super().__init__(problem)
        self.settings, self.criterion, self.noun = settings, criterion, noun
        self.measure, self.symbol, self.decrease, self.merit = CRITERION_NAMES[criterion]
        self.contenders: Contenders = settings.contenders if criterion == "gain_ratio" else "all"
        self.notation = notation_for(criterion, self.contenders, noun)

    def size(self, node: Node) -> str:
        return count(len(node.rows), self.noun)

    def amount(self, value: float) -> str:
        return num(value) if self.criterion == "variance" else fixed(value)

    def fall(self, node: Node, candidate: Candidate) -> list[str]:
        """Returns the impurity, the remainder and the gain, with digits that subtract as shown."""
        amounts = [self.amount(v) for v in (node.impurity, candidate.remainder, candidate.gain)]
        written = [one for one in amounts if isinstance(one, Written)]
        for digits in range(MOST_FURTHER_DIGITS):
            longer = [one.longer(digits) if digits else one for one in written]
            if self.criterion == "variance":
                longer[2] = written[2]
            before, after, gain = (one.figures[0] for one in longer)
            if abs(before.shown - after.shown - gain.shown) < 0.5 * 10.0**-gain.places:
                return [*longer]
        return amounts

    def source_of_answer(self, tree: Node, node: Node) -> Node:
        """Returns the node itself or, if it has no rows, its parent."""
        return node if len(node.rows) else tree.at(node.path[:-1])

    def place(self, tree: Node, node: Node) -> str:
        if not node.path:
            return "the root"
        conditions = self.conditions(tree, node.path)
        if len(conditions) > MOST_CONDITIONS:
            parent = tree.at(node.path[:-1])
            assert parent.test
            last = self.condition(parent.test, node.path[-1])
            return f"the node at depth {len(node.path)} where {last}"
        return f"the node where {listed(conditions)}"

    def makeup(self, node: Node) -> str:
        """Says how many rows a node holds, and their classes or their mean."""
        rows = self.size(node)
        if not len(node.rows):
            return f"no {self.noun}s"
        if not self.problem.classes:
            return f"{rows} with mean {num(node.answer)}"
        present = zip(node.counts, self.problem.tags, strict=True)
        return f"{rows}: " + listed([f"{number:,} {tag}" for number, tag in present if number])

    def why_leaf(self, node: Node, chosen: Candidate | None) -> str:
        settings, noun = self.settings, self.noun
        match node.reason:
            case "empty":
                return f"No training {noun} comes this way"
            case "pure" if len(node.rows) == 1:
                return f"Only one {noun} is left"
            case "pure":
                same = "class" if self.problem.classes else "target value"
                return f"All {self.size(node)} here have the same {same}"
            case "depth":
                return f"The depth limit of {settings.max_depth} is reached"
            case "rows":
                return f"Fewer than {settings.min_rows} {noun}s are left"
            case "impurity":
                impurity = self.amount(node.impurity)
                return f"The {self.measure}, {impurity}, is below {num(settings.min_impurity)}"
            case "identical":
                return f"No attribute tells these {noun}s apart"
        assert chosen
        if node.reason == "gain":
            return (
                f"The {self.merit}, {self.amount(chosen.score)}, is below {num(settings.min_gain)}"
            )
        p = fixed(chi_squared(chosen.sums)[2])
        return (
            f"The χ² test says the split could be chance (p = {p} > {num(settings.significance)})"
        )

    def route(self, tree: Node, x: Array) -> tuple[Node, Sequence[Block]]:
        """Returns the node where a case stops, and the tests that it meets on the way."""
        node, rows = tree, []
        while node.test:
            test = node.test
            branch = int(test.branches(x[test.feature : test.feature + 1])[0])
            seen = (
                self.value(test.feature, x[test.feature])
                if self.problem.words[test.feature]
                else in_full(x[test.feature])
            )
            rows.append(
                [self.title(test), seen, self.edge(test, branch) if branch >= 0 else "none"]
            )
            if branch < 0:
                break
            node = node.children[branch]
        ending = "That value was not seen in training, so it stops here" if node.test else "It ends"
        if not len(node.rows):
            ending = "It ends in an empty branch, which takes its parent's answer. That is decided"
        among = self.makeup(self.source_of_answer(tree, node))
        verdict = Note(f"{ending} among {among}. The prediction is {self.answer(node)}.")
        return node, [verdict, Table(["test", "its value", "branch"], rows)] if rows else [verdict]
