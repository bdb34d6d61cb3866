"""A tree on paper: what was decided at each node, and the rules that result."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Step
from chalkstep.algorithms.decision_tree.id3 import Finished, Judged, Node, NodeStep, Split, Stopped
from chalkstep.paper.paper import Paper
from chalkstep.running.run import Run
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block
from chalkstep.vocabulary.questions import Question
from chalkstep.vocabulary.text import num

from .statement import statement
from .summary import leaves_of
from .view import TreeView
from .worksheet import Worksheet

MOST_CLASSES, MOST_SCORES, MOST_RULES, MOST_LEAVES = 4, 5, 30, 14


class TreePaper(Paper):
    def __init__(self, run: Run, settings: Settings) -> None:
        super().__init__(run, settings)
        assert isinstance(run.view, TreeView)
        self.view, self.wording, self.tree = run.view, run.view.wording, run.trace.last.model
        self.worksheet = Worksheet(self.wording, run.trace, settings["query"])

    def statement(self) -> Iterator[Block]:
        grown = self.view.history.unpruned or self.tree
        return statement(self.wording, grown, self.view.forced)

    def is_update(self, step: Step[Any]) -> bool:
        return isinstance(step, Split | Stopped | Judged)

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        assert isinstance(step, NodeStep)
        w, node = self.wording, step.node
        test = step.model.at(node.path[:-1]).test if node.path else None
        branch = w.condition(test, node.path[-1]) if test else "root"
        cells = {"depth": str(len(node.path)), "node": branch}
        if isinstance(step, Judged):
            losses = f"validation loss {num(step.as_subtree)}, or {num(step.as_leaf)} as a leaf"
            return cells | {"result": f"{'pruned' if step.pruned else 'kept'}: {losses}"}
        cells |= self._holds(node) | {w.symbol: w.amount(node.impurity)}
        if isinstance(step, Split):
            return cells | {w.merit: self._scores(step), "result": f"{w.title(step.chosen.test)}?"}
        whose = "" if len(node.rows) else " (its parent's)"
        return cells | {"result": f"leaf:\N{NO-BREAK SPACE}{w.answer(node)}{whose}"}

    def _holds(self, node: Node) -> dict[str, str]:
        tags = self.problem.tags
        if 0 < len(tags) <= MOST_CLASSES:
            return {", ".join(tags): ",\N{NO-BREAK SPACE}".join(map(str, node.counts))}
        return {f"{self.wording.noun}s": f"{len(node.rows):,}"}

    def _scores(self, step: Split) -> str:
        """The winner first. A large table's rivals would fill the key."""
        w = self.wording
        if not self.worksheet.is_small:
            return w.amount(step.chosen.score)
        ranked = sorted(step.candidates, key=lambda one: (one is not step.chosen, -one.score))
        scores = [f"{w.title(one.test)}: {w.amount(one.score)}" for one in ranked[:MOST_SCORES]]
        return ", ".join(scores + ["…"] * (len(ranked) > MOST_SCORES))

    def in_full(self) -> Sequence[Recorded]:
        """A split repeats its attribute's working, and only pruning gives the end any."""
        repeats = (Split,) if self.view.history.unpruned else (Split, Finished)
        return [kept for kept in super().in_full() if not isinstance(kept.step, repeats)]

    def answer(self) -> Iterator[Block]:
        yield from self.view.summary.rules(self.tree, MOST_RULES)

    def figures(self) -> Sequence[str]:
        """A larger tree could not be read on one page."""
        is_legible = len(leaves_of(self.tree)) <= MOST_LEAVES
        return ["tree"] if is_legible else super().figures()

    def questions(self) -> Sequence[Question]:
        return [*self.worksheet.questions()]

    def flaw(self) -> str | None:
        return self.worksheet.flaw()

    def effort(self) -> int:
        return sum(len(contest.candidates) for contest in self.worksheet.contests)


paper_for = TreePaper
