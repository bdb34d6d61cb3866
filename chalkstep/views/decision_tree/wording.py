"""A tree's tests and nodes, in the user's own column names."""

from collections.abc import Sequence
from dataclasses import dataclass

from chalkstep.algorithms.core.settings import write_number
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.decision_tree.id3 import Node, Path
from chalkstep.algorithms.decision_tree.splitting import (
    Candidate,
    Contenders,
    Criterion,
    Test,
    chi_squared,
)
from chalkstep.preparing.problem import Problem
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Note, Table
from chalkstep.vocabulary.text import Written, count, fixed, in_full, listed, num

MOST_CONDITIONS = 3
MOST_FURTHER_DIGITS = 8

# For each criterion: what it measures, that measure's symbol, and what a split earns.
TERMS = {
    "entropy": ("entropy", "H", "information gain"),
    "gain_ratio": ("entropy", "H", "gain ratio"),
    "gini": ("Gini impurity", "G", "Gini decrease"),
    "error": ("error rate", "E", "error decrease"),
    "variance": ("variance", "V", "variance reduction"),
}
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


@dataclass(frozen=True)
class Wording:
    problem: Problem
    criterion: Criterion
    settings: Settings
    # What an example is on the stage.
    noun: str = "row"

    @property
    def measure(self) -> str:
        return TERMS[self.criterion][0]

    @property
    def merit(self) -> str:
        return TERMS[self.criterion][2]

    @property
    def symbol(self) -> str:
        return TERMS[self.criterion][1]

    @property
    def decrease(self) -> str:
        """The name of the fall in impurity, which is the merit unless that is a ratio."""
        return TERMS["entropy"][2] if self.criterion == "gain_ratio" else self.merit

    @property
    def contenders(self) -> Contenders:
        chosen: Contenders = self.settings["contenders"]
        return chosen if self.criterion == "gain_ratio" else "all"

    def size(self, node: Node) -> str:
        return count(len(node.rows), self.noun)

    def amount(self, value: float) -> str:
        return num(value) if self.criterion == "variance" else fixed(value)

    def fall(self, node: Node, candidate: Candidate) -> list[str]:
        """The impurity, what a split leaves and the gain, with digits that subtract as shown."""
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

    def answer(self, node: Node) -> str:
        return self.problem.tags[int(node.answer)] if self.problem.classes else num(node.answer)

    def source_of_answer(self, tree: Node, node: Node) -> Node:
        """Returns the node itself or, if it has no rows, its parent."""
        return node if len(node.rows) else tree.at(node.path[:-1])

    def value(self, feature: int, value: float) -> str:
        words = self.problem.words[feature]
        if words is None:
            # In full: a rounded threshold could seem to send a row down the other branch.
            return write_number(value).replace("-", "−")
        return words[int(value)] if value >= 0 else "a new word"

    def title(self, test: Test) -> str:
        name = self.problem.names[test.feature]
        return name if test.kind == "values" else self.condition(test, 0)

    def edge(self, test: Test, branch: int) -> str:
        if test.kind == "values":
            return self.value(test.feature, test.values[branch])
        return ("yes", "no")[branch]

    def condition(self, test: Test, branch: int) -> str:
        relation = {"values": "=" * test.width, "threshold": "≤>", "equals": "=≠"}[test.kind][
            branch
        ]
        value = self.value(test.feature, test.values[branch if test.kind == "values" else 0])
        return f"{self.problem.names[test.feature]} {relation} {value}"

    def conditions(self, tree: Node, path: Path) -> list[str]:
        """One for each attribute that is a number: its last bound on each side is the tightest."""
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
            # Being one word says that it is none of the others.
            return [self.condition(*one) for one in (tests if branch else tests[-1:])]
        sides = {side: test for test, side in tests}
        if len(sides) == 1:
            return [self.condition(last, branch)]
        return [f"{self.value(last.feature, sides[1].values[0])} < {self.condition(sides[0], 0)}"]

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
        rows = self.size(node)
        if not len(node.rows):
            return f"no {self.noun}s"
        if not self.problem.classes:
            return f"{rows} with mean {num(node.answer)}"
        present = zip(node.counts, self.problem.tags, strict=True)
        return f"{rows}: " + listed([f"{number:,} {tag}" for number, tag in present if number])

    def why_leaf(self, node: Node, chosen: Candidate | None) -> str:
        s, noun = self.settings, self.noun
        match node.reason:
            case "empty":
                return f"No training {noun} comes this way"
            case "pure" if len(node.rows) == 1:
                return f"Only one {noun} is left"
            case "pure":
                same = "class" if self.problem.classes else "target value"
                return f"All {self.size(node)} here have the same {same}"
            case "depth":
                return f"The depth limit of {s['max_depth']} is reached"
            case "rows":
                return f"Fewer than {s['min_rows']} {noun}s are left"
            case "impurity":
                impurity = self.amount(node.impurity)
                return f"The {self.measure}, {impurity}, is below {num(s['min_impurity'])}"
            case "identical":
                return f"No attribute tells these {noun}s apart"
        assert chosen
        if node.reason == "gain":
            return f"The {self.merit}, {self.amount(chosen.score)}, is below {num(s['min_gain'])}"
        p = fixed(chi_squared(chosen.sums)[2])
        return f"The χ² test says the split could be chance (p = {p} > {num(s['significance'])})"

    def route(self, tree: Node, x: Array) -> tuple[Node, Sequence[Block]]:
        """The tests that a point meets on its way down."""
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
