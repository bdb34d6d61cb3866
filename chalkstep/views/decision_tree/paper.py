"""A tree on paper: what was decided at each node, and the rules that result."""

from collections.abc import Iterator, Mapping, Sequence

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.decision_tree.id3 import (
    Compared,
    Finished,
    Judged,
    Split,
    Stopped,
)
from chalkstep.paper.paper import Paper
from chalkstep.running.run import Run
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block
from chalkstep.vocabulary.questions import Question

from .facts import counts_each_class
from .settings import TreeSettings
from .statement import statement
from .view import TreeView
from .worksheet import Worksheet

MOST_RULES, MOST_LEAVES = 30, 14


class TreePaper(Paper[TreeView, TreeSettings]):
    tabulated = (Split, Stopped, Judged)

    def __init__(self, run: Run, settings: Settings) -> None:
        super().__init__(run, settings)
        self.wording, self.tree = self.view.wording, self.view.last.model
        contests = [step for step in self.steps(Compared) if not isinstance(step, Split)]
        self.worksheet = Worksheet(self.wording, self.tree, contests, self.settings.query)

    def statement(self) -> Iterator[Block]:
        grown = self.view.history.unpruned or self.tree
        return statement(self.wording, grown, self.view.forced)

    def columns(self) -> Mapping[str, str]:
        w = self.wording
        holds = ", ".join(self.problem.tags) if counts_each_class(w) else f"{w.noun}s"
        return {
            "depth": "depth",
            "branch": "node",
            "holds": holds,
            "measured": w.symbol,
            "ranking": w.merit,
            "result": "result",
        }

    def in_full(self) -> Sequence[Recorded]:
        """Leaves out a split, which repeats its attribute's working. The last step has working only
        after pruning."""
        repeats = (Split,) if self.view.history.unpruned else (Split, Finished)
        return [kept for kept in super().in_full() if not isinstance(kept.step, repeats)]

    def answer(self) -> Iterator[Block]:
        yield from self.view.summary.rules(self.tree, MOST_RULES)

    def figures(self) -> Sequence[str]:
        """Returns the tree's diagram, unless it is too large to read on one page."""
        is_legible = len(self.tree.leaves()) <= MOST_LEAVES
        return ["tree"] if is_legible else super().figures()

    def questions(self) -> Sequence[Question]:
        return [*self.worksheet.questions()]

    def flaw(self) -> str | None:
        return self.worksheet.flaw()

    def effort(self) -> int:
        return sum(len(contest.candidates) for contest in self.worksheet.contests)


paper_for = TreePaper
