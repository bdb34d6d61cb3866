"""Tells how a node is measured, and then split or made a leaf."""

from chalkstep.algorithms.decision_tree.id3 import (
    Split,
    Stopped,
    Visited,
)
from chalkstep.contract import ask, tells
from chalkstep.vocabulary.blocks import Note
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.text import listed

from . import slips
from .arithmetic import Arithmetic
from .facts import impurity_of
from .wording import Wording

MOST_SIZES_LISTED = 8


class GrowingSteps:
    def __init__(self, wording: Wording) -> None:
        self.wording, self.problem, self.arithmetic = wording, wording.problem, Arithmetic(wording)

    @tells
    def visited(self, step: Visited) -> Frame:
        node, w = step.node, self.wording
        place = w.place(step.model, node)
        holds = f"{place[0].upper()}{place[1:]} holds {w.makeup(node)}."
        if not len(node.rows):
            return Frame(holds, [Note(f"With no {w.noun}s, there is no {w.measure} to measure.")])
        questions = []
        if node.impurity > 0 and self.problem.classes:
            asked, likely = f"{holds} What is its {w.measure}?", slips.of_impurity(w, node)
            questions.append(ask(asked, impurity_of(w, node), slips=likely))
        mixed = "mixed its classes are" if self.problem.classes else "spread out its targets are"
        meaning = f"A node's impurity, here its {w.measure}, says how {mixed}. At 0 it is pure."
        return Frame(
            f"{holds} Its {w.measure} is {w.amount(node.impurity)}.",
            [*self.arithmetic.impurity(node), Note(meaning)],
            questions=questions,
        )

    @tells
    def split(self, step: Split) -> Frame:
        node, test, w = step.node, step.chosen.test, self.wording
        sizes = [f"{size:,}" for size in step.chosen.sizes[:MOST_SIZES_LISTED]]
        if test.width > MOST_SIZES_LISTED:
            sizes.append("so on")
        sentence = (
            f"Split on {w.title(test)}. Its {test.width:,} branches get {listed(sizes)} of the "
            f"{w.size(node)}, and each now grows a subtree in the same way."
        )
        working = [self.arithmetic.branches(node, step.chosen)]
        name = self.problem.names[test.feature]
        if test.kind == "values":
            working.append(Note(f"There is a branch for each value in the domain of {name}."))
        elif test.kind == "threshold":
            working.append(Note(f"The threshold is halfway between two values of {name}."))
        return Frame(sentence, working, columns=[test.feature])

    @tells
    def stopped(self, step: Stopped) -> Frame:
        node, w, arithmetic = step.node, self.wording, self.arithmetic
        working = arithmetic.impurity(node) if len(node.rows) else []
        if step.chosen and node.reason == "chance":
            working = [arithmetic.branches(node, step.chosen), *arithmetic.chance(step.chosen)]
        answer = w.answer(node) if len(node.rows) else f"its parent's answer, {w.answer(node)}"
        sentence = (
            f"{w.why_leaf(node, step.chosen)}, so this node becomes a leaf that predicts {answer}."
        )
        source = w.source_of_answer(step.model, node)
        holder = "This leaf" if source is node else "Its parent"
        basis = "their commonest class" if self.problem.classes else "that mean"
        working.append(Note(f"{holder} holds {w.makeup(source)}. It predicts {basis}."))
        return Frame(sentence, [*working, *arithmetic.majority_tie(source)])
