"""A tree's tests, nodes and arithmetic, in the user's own column names."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chalkstep.algorithms.core.settings import write_number
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.decision_tree import Node, Path
from chalkstep.algorithms.splitting import Candidate, Criterion, Test, chi_squared

from ..core.problem import Problem
from ..core.settings import Settings
from ..core.text import count, fixed, in_full, listed, num
from ..core.working import Block, Formula, Note, Table, formula, repeated

MOST_ROWS_LISTED = 24
MOST_TERMS = 8
MOST_CONDITIONS = 3

# For each criterion: what it measures, that measure's symbol, and what a split earns.
TERMS = {
    "entropy": ("entropy", "H", "gain"),
    "gain_ratio": ("entropy", "H", "gain ratio"),
    "gini": ("Gini impurity", "G", "Gini decrease"),
    "error": ("error rate", "E", "error decrease"),
    "variance": ("variance", "V", "variance reduction"),
}
RULE_NAMES = {
    "empty": "no rows",
    "pure": "pure",
    "depth": "depth limit",
    "rows": "too few rows",
    "impurity": "pure enough",
    "identical": "rows alike",
    "gain": "low gain",
    "chance": "χ² test",
    "pruned": "pruned",
}


@dataclass(frozen=True)
class Wording:
    problem: Problem
    criterion: Criterion
    settings: Settings

    @property
    def measure(self) -> str:
        return TERMS[self.criterion][0]

    @property
    def merit(self) -> str:
        return TERMS[self.criterion][2]

    def amount(self, value: float) -> str:
        return num(value) if self.criterion == "variance" else fixed(value)

    def answer(self, node: Node) -> str:
        return self.problem.tags[int(node.answer)] if self.problem.classes else num(node.answer)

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
        conditions, node = [], tree
        for branch in path:
            assert node.test
            conditions.append(self.condition(node.test, branch))
            node = node.children[branch]
        return conditions

    def place(self, tree: Node, node: Node) -> str:
        if not node.path:
            return "the root"
        conditions = self.conditions(tree, node.path)
        if len(conditions) > MOST_CONDITIONS:
            return f"the node at depth {len(conditions)} where {conditions[-1]}"
        return f"the node where {listed(conditions)}"

    def makeup(self, node: Node) -> str:
        rows = count(len(node.rows), "row")
        if not len(node.rows):
            return "no rows"
        if not self.problem.classes:
            return f"{rows} with mean {num(node.answer)}"
        present = zip(node.counts, self.problem.tags, strict=True)
        return f"{rows}: " + listed([f"{number:,} {tag}" for number, tag in present if number])

    def impurity_formula(self, node: Node) -> Formula:
        total, result = str(len(node.rows)), self.amount(node.impurity)
        counts = [str(number) for number in node.counts if number]
        shares = [text for number in counts for text in (number, total)]
        match self.criterion:
            case "variance":
                template = r"V = \frac{1}{n} \sum (y - \bar{y})^2 = \frac{@}{@} = @"
                return formula(template, num(node.impurity * len(node.rows)), total, result)
            case "gini":
                terms = repeated(r"\left(\frac{@}{@}\right)^2", len(counts), " - ")
                return formula(rf"G = 1 - \sum p^2 = 1 - {terms} = @", *shares, result)
            case "error":
                return formula(
                    r"E = 1 - \max p = 1 - \frac{@}{@} = @", str(node.counts.max()), total, result
                )
        terms = repeated(r"\frac{@}{@} \, \log_2 \frac{@}{@}", len(counts), " - ")
        twice = [text for number in counts for text in (number, total) * 2]
        return formula(rf"H = -\sum p \, \log_2 p = -{terms} = @", *twice, result)

    def branch_table(self, node: Node, candidate: Candidate) -> Table:
        """The candidate's sub-tables: which rows go down each branch, and how mixed they are."""
        test, problem = candidate.test, self.problem
        taken = test.branches(problem.X[node.rows, test.feature])
        rows = []
        for branch, size in enumerate(candidate.sizes):
            members = node.rows[taken == branch]
            which = f"{size:,}"
            if len(node.rows) <= MOST_ROWS_LISTED:
                which = " ".join(f"#{problem.number(i)}" for i in members) or "none"
            if problem.classes:
                mix = [num(number) for number in candidate.sums[branch]]
            else:
                mix = [num(problem.y[members].mean()) if size else "–"]
            rows.append(
                [
                    self.condition(test, branch),
                    which,
                    *mix,
                    self.amount(candidate.impurities[branch]),
                ]
            )
        return Table(["branch", "rows", *(problem.tags or ["mean"]), self.measure], rows)

    def gain_formulas(self, node: Node, candidate: Candidate) -> list[Block]:
        symbol, total = TERMS[self.criterion][1], str(len(node.rows))
        after, gain = self.amount(candidate.remainder), self.amount(candidate.gain)
        filled = np.flatnonzero(candidate.sizes)
        values = [
            t
            for b in filled
            for t in (str(candidate.sizes[b]), total, self.amount(candidate.impurities[b]))
        ]
        terms = repeated(r"\frac{@}{@} \cdot @", len(filled))
        if len(filled) > MOST_TERMS:
            terms, values = rf"\sum \frac{{n_b}}{{n}} {symbol}_b", []
        earned = "gain" if self.criterion == "gain_ratio" else self.merit
        blocks: list[Block] = [
            formula(rf"@ = {terms} = @", f"weighted {self.measure}", *values, after),
            formula("@ = @ - @ = @", earned, self.amount(node.impurity), after, gain),
        ]
        if self.criterion == "gain_ratio":
            template = (
                r"\text{gain ratio} = \frac{\text{gain}}{\text{split information}} = \frac{@}{@} "
                r"= @"
            )
            blocks.append(
                formula(template, gain, fixed(candidate.split_information), fixed(candidate.score))
            )
        return blocks

    def alternatives(self, candidate: Candidate, tied: Array) -> list[Block]:
        """The other thresholds, or other words, that the attribute offered."""
        test, tried = candidate.test, candidate.tried
        if len(tried) < 2:
            return []
        kind = "midpoint" if test.kind == "threshold" else "value"
        text = f"The best of {count(len(tried), kind)}"
        if len(tried) <= MOST_TERMS:
            names = [
                num(t) if test.kind == "threshold" else self.value(test.feature, t) for t in tried
            ]
            gains = (
                f"{name} gains {self.amount(g)}"
                for name, g in zip(names, candidate.tried_gains, strict=True)
            )
            text += f": {', '.join(gains)}"
        first = "lowest" if test.kind == "threshold" else "first"
        return [
            Note(text + (f". {len(tied)} tie, and the {first} wins." if len(tied) > 1 else "."))
        ]

    def why_leaf(self, node: Node, chosen: Candidate | None) -> str:
        s = self.settings
        match node.reason:
            case "empty":
                return "No training row comes this way, so it takes its parent's answer"
            case "pure":
                return "Its rows all agree" if len(node.rows) > 1 else "It has one row"
            case "depth":
                return f"It is at the depth limit, {s['max_depth']}"
            case "rows":
                return f"It has fewer than {s['min_rows']} rows"
            case "impurity":
                return (
                    f"Its {self.measure}, {self.amount(node.impurity)}, "
                    f"is below {num(s['min_impurity'])}"
                )
            case "identical":
                return "No attribute tells its rows apart"
        assert chosen
        if node.reason == "gain":
            return f"The {self.merit}, {self.amount(chosen.score)}, is below {num(s['min_gain'])}"
        return (
            f"The split could be chance (p = {fixed(chi_squared(chosen.sums)[2])} > "
            f"{num(s['significance'])})"
        )

    def majority_tie(self, node: Node) -> list[Block]:
        tied = np.flatnonzero(node.counts == node.counts.max(initial=1))
        if len(tied) < 2:
            return []
        classes = listed([self.problem.tags[c] for c in tied])
        return [
            Note(f"{classes} tie. A tied majority goes to the class that comes first in the data.")
        ]

    def chance_formula(self, chosen: Candidate) -> Formula:
        statistic, freedom, p = chi_squared(chosen.sums)
        template = r"\chi^2 = \sum \frac{(O - E)^2}{E} = @, \quad \text{df} = @, \quad p = @"
        return formula(template, fixed(statistic), str(freedom), fixed(p))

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
        verdict = Note(
            f"{ending} among {self.makeup(node)}. The prediction is {self.answer(node)}."
        )
        return node, [verdict, Table(["test", "its value", "branch"], rows)] if rows else [verdict]
