"""What each step of growing and pruning a tree says and shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import compress

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.decision_tree.id3 import (
    Compared,
    Judged,
    Node,
    NodeStep,
    Path,
    Scored,
    Split,
    Stopped,
    Visited,
)
from chalkstep.algorithms.decision_tree.splitting import (
    Candidate,
    ruled_out,
    tied_for_best,
    winners,
)
from chalkstep.vocabulary.blocks import AllTerms, Block, Note, Table, formula
from chalkstep.vocabulary.frame import Frame, Role
from chalkstep.vocabulary.marks import Mark, Rings
from chalkstep.vocabulary.questions import Choice, Quantity
from chalkstep.vocabulary.text import count, listed, num

from . import slips
from .arithmetic import Arithmetic
from .forcing import write_forced
from .history import History
from .partition import Partition
from .wording import Wording

MOST_TIES_NAMED = 5
MOST_RIVALS_LISTED = 5
AT_THIS_NODE = ("at this node",)
CURVE = Note("The curves show what each threshold would gain.", True)


@dataclass
class Frames:
    wording: Wording
    history: History
    partition: Partition | None
    forced: Mapping[Path, int]

    def __post_init__(self) -> None:
        self.problem = self.wording.problem
        self.arithmetic = Arithmetic(self.wording)
        self.points_of = cache(self._points_of)

    def of(self, step: NodeStep) -> Frame:
        match step:
            case Split():
                frame = self._split(step)
            case Compared():
                frame = self._compared(step)
            case Scored():
                frame = self._scored(step)
            case Stopped():
                frame = self._stopped(step)
            case Judged():
                frame = self._judged(step)
            case _:
                frame = self._visited(step)
        path, partition = step.node.path, self.partition
        under = [partition.picture(step.model), partition.outline(path)] if partition else []
        focus = self.points_of(path) if frame.focus is None else frame.focus
        over = {"tree": [self.history.lives[path].place]}
        roles = (
            self._roles_after(step.node)
            if isinstance(step, Split)
            else [Role(self.points_of(path), AT_THIS_NODE)]
        )
        if isinstance(step, Visited):
            frame = replace(frame, moves_on=True, cue=under)
        return replace(frame, marks=[*under, *frame.marks], over=over, focus=focus, roles=roles)

    def _roles_after(self, split: Node) -> list[Role]:
        assert split.test
        return [
            Role(
                self.points_of(child.path),
                [f"takes the branch {self.wording.condition(split.test, b)}"],
            )
            for b, child in enumerate(split.children)
            if len(child.rows)
        ]

    def roles_in_leaves(self, leaves: Sequence[Node]) -> list[Role]:
        return [
            Role(
                self.points_of(leaf.path), [f"in a leaf that predicts {self.wording.answer(leaf)}"]
            )
            for leaf in leaves
            if len(leaf.rows)
        ]

    def _points_of(self, path: Path) -> Array:
        return np.asarray(self.problem.train[self.history.lives[path].node.rows])

    def _visited(self, step: NodeStep) -> Frame:
        node, w = step.node, self.wording
        place = w.place(step.model, node)
        holds = f"{place[0].upper()}{place[1:]} holds {w.makeup(node)}."
        if not len(node.rows):
            return Frame(holds, [Note(f"With no {w.noun}s, there is no {w.measure} to measure.")])
        questions = []
        if node.impurity > 0 and self.problem.classes:
            asked, likely = f"{holds} What is its {w.measure}?", slips.of_impurity(w, node)
            questions.append(Quantity(asked, [w.measure], [node.impurity], slips=likely))
        mixed = "mixed its classes are" if self.problem.classes else "spread out its targets are"
        meaning = f"A node's impurity, here its {w.measure}, says how {mixed}. At 0 it is pure."
        return Frame(
            f"{holds} Its {w.measure} is {w.amount(node.impurity)}.",
            [*self.arithmetic.impurity(node), Note(meaning)],
            questions=questions,
        )

    def _scored(self, step: Scored) -> Frame:
        node, candidate, w = step.node, step.candidates[-1], self.wording
        before, after, gain = w.fall(node, candidate)
        score = w.amount(candidate.score) if w.criterion == "gain_ratio" else gain
        sentence = (
            f"Try splitting on {w.title(candidate.test)}. The {w.measure} would go from "
            f"{before} to {after}, so its {w.merit} is {score}."
        )
        tied = tied_for_best(candidate.tried_gains, node.impurity)
        working = [
            self.arithmetic.branches(node, candidate),
            *self.arithmetic.gain(node, candidate),
            *self.arithmetic.alternatives(candidate, tied),
        ]
        # Asked before the first candidate is scored, as the scores would give the answer away.
        rivals = self.history.contests.get(node.path) if len(step.candidates) == 1 else None
        questions = [self._which_wins(node, rivals)] if rivals and len(rivals) > 1 else []
        marks = self._curves(node, step.candidates, candidate)
        return Frame(
            sentence, working, marks, columns=[candidate.test.feature], questions=questions
        )

    def _which_wins(self, node: Node, rivals: Sequence[Candidate]) -> Choice:
        names = [self.problem.names[rival.test.feature] for rival in rivals]
        w = self.wording
        right = winners(rivals, w.contenders, node.impurity).tolist()
        among = ", of those with at least average gain" * (w.contenders != "all")
        return Choice(
            f"Which attribute has the highest {w.merit} here{among}?",
            names,
            right,
            slips=slips.of_contest(w, node, rivals, right),
            answered_at=self.history.compared_at[node.path],
        )

    def _compared(self, step: Compared) -> Frame:
        node, best, chosen, w = step.node, step.best, step.chosen, self.wording
        tied = [step.candidates[n] for n in winners(step.candidates, w.contenders, node.impurity)]
        is_out = ruled_out(step.candidates, w.contenders)
        winner, score = w.title(best.test), w.amount(best.score)
        if chosen is not best:
            sentence = (
                f"ID3 would choose {winner} ({score}), but you have overruled it with "
                f"{w.title(chosen.test)} ({w.amount(chosen.score)})."
            )
        elif len(tied) > 1:
            names = [w.title(candidate.test) for candidate in tied]
            who = listed(names) if len(names) <= MOST_TIES_NAMED else f"{len(names)} attributes"
            sentence = f"{who} tie for {w.merit}, at {score}. The leftmost column wins: {winner}."
        elif any(is_out):
            sentence = f"Of the rest, {winner} has the highest {w.merit}, {score}."
        else:
            sentence = f"{winner} has the highest {w.merit}, {score}, so it is the greedy choice."
        if out := [self.problem.names[c.test.feature] for c in compress(step.candidates, is_out)]:
            who = listed(out) if len(out) <= MOST_TIES_NAMED else f"{len(out):,} attributes"
            sentence = f"Below-average gain rules out {who}. {sentence}"
        if best.gain == 0:
            sentence += " Nothing is gained yet, but the splits after it may gain."
        working = self._ranking(step, self._gain_table(step, tied, is_out))
        if w.contenders != "all" and len(step.candidates) > 1:
            working.append(self.arithmetic.average_gain(step.candidates))
        if w.settings["significance"] < 1 and self.problem.classes:
            working += self.arithmetic.chance(chosen)
        if len(step.candidates) > 1:
            working.append(Note("Click another attribute to split on it instead.", True))
        marks = self._curves(node, step.candidates, chosen)
        working += [CURVE] * bool(marks)
        return Frame(sentence, working, marks, columns=[chosen.test.feature])

    def _split(self, step: Split) -> Frame:
        node, test, w = step.node, step.chosen.test, self.wording
        sizes = [f"{size:,}" for size in step.chosen.sizes[:8]] + ["so on"] * (test.width > 8)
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

    def _ranking(self, step: Compared, table: Table) -> list[Block]:
        """Of many attributes, the chosen one and the best of the rest, in their columns' order."""
        if len(table.rows) <= MOST_RIVALS_LISTED + 1:
            return [table]
        chosen, best = table.lit[0], step.candidates.index(step.best)
        ranked = sorted(
            range(len(table.rows)),
            key=lambda n: (n not in (chosen, best), -step.candidates[n].score),
        )
        kept = sorted(ranked[:MOST_RIVALS_LISTED])
        short = Table(
            table.head,
            [table.rows[n] for n in kept],
            [kept.index(chosen)],
            [table.bars[n] for n in kept],
            [table.patches[n] for n in kept],
        )
        return [short, AllTerms(f"All {len(ranked):,} attributes", lambda: [table])]

    def _gain_table(
        self, step: Compared, tied: Sequence[Candidate], is_out: Sequence[bool]
    ) -> Table:
        w, path = self.wording, step.node.path
        ratio, top = w.criterion == "gain_ratio", step.best.score or 1
        rows, patches = [], []
        for candidate, out in zip(step.candidates, is_out, strict=True):
            mark = (
                " ✓"
                if candidate is step.chosen
                else " (tied)" * (len(tied) > 1 and candidate in tied) + " (out)" * out
            )
            middle = (
                [candidate.gain, candidate.split_information] if ratio else [candidate.remainder]
            )
            rows.append(
                [w.title(candidate.test) + mark, *map(w.amount, [*middle, candidate.score])]
            )
            # Choices made below this node belonged to branches that will no longer exist.
            kept = {p: feature for p, feature in self.forced.items() if p[: len(path)] != path}
            overruled = {} if candidate is step.best else {path: candidate.test.feature}
            patches.append({"force": write_forced(kept | overruled)})
        head = [w.decrease, "split information"] if ratio else [f"weighted {w.measure}"]
        bars = [min(1.0, candidate.score / top) for candidate in step.candidates]
        return Table(
            ["attribute", *head, w.merit], rows, [step.candidates.index(step.chosen)], bars, patches
        )

    def _curves(self, node: Node, candidates: Sequence[Candidate], lit: Candidate) -> list[Mark]:
        if not self.partition:
            return []
        curves = [
            self.partition.gain_curve(node, c, "change" if c is lit else "guide")
            for c in candidates
        ]
        return [*curves, self.partition.cut(node, lit.test.feature, lit.test.values[0], "change")]

    def _stopped(self, step: Stopped) -> Frame:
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

    def _judged(self, step: Judged) -> Frame:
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
