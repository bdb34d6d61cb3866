"""What is said of a whole tree: its size, its errors and its rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.decision_tree.id3 import Node, loss
from chalkstep.vocabulary.blocks import Block, Note, Table
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.text import count, num, percent, some_of

from .wording import MOST_CONDITIONS, RULE_NAMES, Wording

MOST_RULES = 200
# Overfitting is a test error over twice the training error, and over this share of a single leaf's.
OVERFIT_SHARE = 0.2


def _subject(tree: Node, shows_regions: bool) -> str:
    return "tree" if tree.test and not shows_regions else ""


@dataclass
class Summary:
    wording: Wording
    validation: tuple[Array, Array] | None

    def __post_init__(self) -> None:
        self.problem = problem = self.wording.problem
        self.error_name = "error" if problem.classes else "MSE"
        self.parts = {"training": (problem.X, problem.y)}
        if self.validation:
            self.parts["validation"] = self.validation
        if len(problem.y_test):
            self.parts["test"] = problem.X_test, problem.y_test

    def error(self, tree: Node, part: str) -> str:
        return (percent if self.problem.classes else num)(self._mean_loss(tree, part))

    def _mean_loss(self, tree: Node, part: str) -> float:
        X, y = self.parts[part]
        return loss(tree, X, y) / len(y)

    def frame(self, tree: Node, unpruned: Node | None, shows_regions: bool) -> Frame:
        """Tells the last step. The large picture is the plane if it `shows_regions`, or else the
        tree."""
        subject = _subject(tree, shows_regions)
        if unpruned:
            table = self.sizes({"before": unpruned, "after": tree}, ["leaves"])
            return Frame(self._pruned(tree, unpruned), [table], subject=subject)
        sentence = self._overfitted(tree) or self._how_to_read(tree, shows_regions)
        working = [self.sizes({"this tree": tree}), *self._remarks(tree)]
        return Frame(sentence, working, subject=subject)

    def overruled(self, tree: Node, own: Node, shows_regions: bool) -> Frame:
        """Tells the last step of a run with forced splits, whose notes compare it with ID3's
        `own`."""
        yours, its = (count(len(one.leaves()), "leaf", "leaves") for one in (tree, own))
        sentence = f"With your choice of splits, the tree has {yours}. ID3's own tree has {its}."
        working = self._remarks(tree) or [self.sizes({"this tree": tree})]
        return Frame(sentence, working, subject=_subject(tree, shows_regions))

    def _how_to_read(self, tree: Node, shows_regions: bool) -> str:
        w, leaves = self.wording, len(tree.leaves())
        if not tree.test:
            return f"The decision tree is a single leaf: it always predicts {w.answer(tree)}."
        if not shows_regions:
            return (
                f"To use this decision tree, start at the root, {w.title(tree.test)}, and follow "
                f"the answers down to one of its {leaves:,} leaves. That leaf is the prediction."
            )
        if not self.problem.classes:
            return (
                f"The regression tree cuts {self.problem.names[0]} into {leaves:,} intervals, one "
                "for each leaf. In each it predicts the mean of the training points there."
            )
        return (
            f"The decision tree's yes-or-no questions cut the plane into {leaves:,} boxes, one "
            "for each leaf. A new point gets the class of the box that it falls in."
        )

    def _overfitted(self, tree: Node) -> str:
        if "test" not in self.parts or not tree.test:
            return ""
        training, test = (self._mean_loss(tree, part) for part in ("training", "test"))
        guess = 1 - tree.counts.max() / len(tree.rows) if self.problem.classes else tree.impurity
        if test <= max(2 * training, OVERFIT_SHARE * guess):
            return ""
        return (
            f"With {len(tree.leaves()):,} leaves, the tree's {self.error_name} is "
            f"{self.error(tree, 'training')} on the {self.wording.noun}s that it learnt from, but "
            f"{self.error(tree, 'test')} on test {self.wording.noun}s that it never saw. "
            "That gap is overfitting."
        )

    def _pruned(self, tree: Node, unpruned: Node) -> str:
        before, after = len(unpruned.leaves()), len(tree.leaves())
        held_out = f"the held-out validation {self.wording.noun}s"
        if before == after:
            return f"Pruning kept all {after:,} leaves: every subtree beats a leaf on {held_out}."
        was, now = (self.error(one, "validation") for one in (unpruned, tree))
        change = f"stayed at {now}" if was == now else f"fell from {was} to {now}"
        return (
            f"Pruning cut the tree from {before:,} leaves to {after:,}, keeping only the subtrees "
            f"that help on {held_out}. The {self.error_name} on those {change}."
        )

    def _remarks(self, tree: Node) -> list[Block]:
        w, remarks = self.wording, []
        leaves = [leaf for leaf in tree.leaves() if 0 < len(leaf.path) <= MOST_CONDITIONS]
        if leaves:
            leaf = max(leaves, key=lambda one: len(one.rows))
            remarks.append(
                f"Each leaf is a rule, such as: if {w.premise(tree, leaf)}, "
                f"predict {w.answer(leaf)}."
            )
        if not all(len(leaf.rows) for leaf in tree.leaves()):
            remarks.append(f"A leaf with no {w.noun}s takes its parent's answer.")
        asked = {node.test.feature for node in tree.walk() if node.test}
        unused = [name for n, name in enumerate(self.problem.names) if n not in asked]
        if asked and unused:
            remarks.append(f"The tree makes no use of {some_of(unused)}.")
        if gaps := sum(len(fill.places) for fill in self.problem.fills):
            remarks.append(f"It was grown with {count(gaps, 'missing value')} filled in.")
        return [*map(Note, remarks)]

    def sizes(
        self, trees: Mapping[str, Node], measures: Sequence[str] = ("nodes", "leaves", "depth")
    ) -> Table:
        rows, is_named = [], len(trees) > 1
        for name, tree in trees.items():
            leaves = tree.leaves()
            depth = max(len(leaf.path) for leaf in leaves)
            size = {"nodes": len([*tree.walk()]), "leaves": len(leaves), "depth": depth}
            errors = (self.error(tree, part) for part in self.parts)
            cells = [*(str(size[one]) for one in measures), *errors]
            rows.append([name, *cells] if is_named else cells)
        head = [*measures, *(f"{part} {self.error_name}" for part in self.parts)]
        return Table(["", *head] if is_named else head, rows)

    def rules(self, tree: Node, most: int = MOST_RULES) -> list[Block]:
        leaves = tree.leaves()
        rules = [
            [
                self.wording.premise(tree, leaf),
                self.wording.answer(leaf),
                f"{len(leaf.rows):,}",
                RULE_NAMES.get(leaf.reason or "", "unfinished"),
            ]
            for leaf in leaves[:most]
        ]
        cut_short = Note(f"The first {most} of {len(leaves):,} rules.")
        table = Table(["if", "then", f"{self.wording.noun}s", "why a leaf"], rules)
        return [cut_short, table] if len(leaves) > most else [table]
