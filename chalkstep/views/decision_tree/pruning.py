"""Tells how a subtree is judged on the validation rows."""

import numpy as np

from chalkstep.algorithms.decision_tree.id3 import (
    Judged,
)
from chalkstep.contract import tells
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import Rings
from chalkstep.vocabulary.questions import Choice
from chalkstep.vocabulary.text import count, num

from .history import History
from .partition import Partition
from .wording import Wording


class PruningSteps:
    def __init__(self, wording: Wording, history: History, partition: Partition | None) -> None:
        self.wording, self.problem = wording, wording.problem
        self.history, self.partition = history, partition

    @tells
    def judged(self, step: Judged) -> Frame:
        node, w = step.node, self.wording
        assert node.test
        rows, title = np.flatnonzero(self.problem.is_validation)[step.rows], w.title(node.test)
        held_out = count(len(rows), f"validation {w.noun}")
        verdict = "no worse, so it is pruned" if step.pruned else "worse, so it stays"
        sentence = (
            f"Pruning tests the subtree under {title} on the {held_out} here. "
            f"A single leaf would do {verdict}."
        )
        table = Table(
            ["", f"validation {w.noun}s wrong" if self.problem.classes else "squared error"],
            [
                ["with the subtree", num(step.as_subtree)],
                [f"as a leaf, {w.answer(node)}", num(step.as_leaf)],
            ],
            [int(step.pruned)],
        )
        before, after = self.history.validation_losses[node.path]
        total = str(int(self.problem.is_validation.sum()))
        change = formula(
            r"@ = \frac{@}{@} \rightarrow \frac{@}{@} = @",
            f"the tree's validation {'error' if self.problem.classes else 'MSE'}",
            *(num(before), total, num(after), total, num(after / int(total))),
        )
        working: list[Block] = [table, change]
        if step.as_leaf == step.as_subtree:
            working.append(
                Note("Of two trees that do equally well, Occam's razor takes the smaller.")
            )
        question = Choice(
            f"Will the subtree under {title} be pruned? Judge it on the {held_out} here.",
            ("Yes", "No"),
            [int(not step.pruned)],
        )
        rings = Rings(rows, role="held out for validation, and judges this subtree")
        cue = None
        if self.partition:
            uncut = self.partition.picture(step.model.with_node(node))
            cue = [uncut, self.partition.outline(node.path), rings]
        return Frame(sentence, working, [rings], focus=rows, questions=[question], cue=cue)
