"""What each step of growing and pruning a tree says and shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.decision_tree import (
    Compared,
    Judged,
    Node,
    NodeStep,
    Path,
    Scored,
    Split,
    Stopped,
)
from chalkstep.algorithms.splitting import Candidate, tied_for_best

from ..core.frame import Frame
from ..core.marks import Mark, Rings
from ..core.text import count, listed, num
from ..core.working import Block, Choice, Note, Quantity, Table, formula
from .forcing import write_forced
from .history import History
from .partition import Partition
from .wording import Wording

MOST_TIES_NAMED = 5


@dataclass
class Frames:
    wording: Wording
    history: History
    partition: Partition | None
    forced: Mapping[Path, int]

    def __post_init__(self) -> None:
        self.problem = self.wording.problem
        self.points_of = cache(self._points_of)

    def of(self, step: NodeStep) -> Frame:
        match step:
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
        return replace(frame, marks=[*under, *frame.marks], over=over, focus=focus)

    def _points_of(self, path: Path) -> Array:
        return np.asarray(self.problem.train[self.history.lives[path].node.rows])

    def _visited(self, step: NodeStep) -> Frame:
        node, w = step.node, self.wording
        place = w.place(step.model, node)
        holds = f"{place[0].upper()}{place[1:]} holds {w.makeup(node)}."
        if not len(node.rows):
            return Frame(holds, [Note(f"With no rows, there is no {w.measure} to measure.")])
        asks = node.impurity > 0 and self.problem.classes
        questions = [Quantity(f"{holds} What is its {w.measure}?", [w.measure], [node.impurity])]
        sentence = f"{holds} Its {w.measure} is {w.amount(node.impurity)}."
        return Frame(sentence, [w.impurity_formula(node)], questions=questions if asks else [])

    def _scored(self, step: Scored) -> Frame:
        node, candidate, w = step.node, step.candidates[-1], self.wording
        sentence = (
            f"Try {w.title(candidate.test)}. It takes the {w.measure} from "
            f"{w.amount(node.impurity)} "
            f"to {w.amount(candidate.remainder)}, for a {w.merit} of {w.amount(candidate.score)}."
        )
        working = [
            w.branch_table(node, candidate),
            *w.gain_formulas(node, candidate),
            *w.alternatives(candidate, tied_for_best(candidate.tried_gains, node.impurity)),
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
        right = tied_for_best(np.array([rival.score for rival in rivals]), node.impurity)
        return Choice(
            f"Which attribute has the highest {self.wording.merit} here?", names, right.tolist()
        )

    def _compared(self, step: Compared) -> Frame:
        node, best, chosen, w = step.node, step.best, step.chosen, self.wording
        scores = np.array([candidate.score for candidate in step.candidates])
        tied = [step.candidates[place] for place in tied_for_best(scores, node.impurity)]
        winner, score = w.title(best.test), w.amount(best.score)
        if isinstance(step, Split):
            sizes = listed(
                [f"{size:,}" for size in chosen.sizes[:8]] + ["so on"] * (len(chosen.sizes) > 8)
            )
            sentence = (
                f"Split on {w.title(chosen.test)}. The rows go down {len(chosen.sizes)} branches: "
                f"{sizes}."
            )
        elif chosen is not best:
            sentence = (
                f"ID3 would choose {winner} ({score}), but you have overruled it with "
                f"{w.title(chosen.test)} ({w.amount(chosen.score)})."
            )
        elif len(tied) > 1:
            names = [w.title(candidate.test) for candidate in tied]
            who = listed(names) if len(names) <= MOST_TIES_NAMED else f"{len(names)} attributes"
            sentence = f"{who} tie at {score}. In a tie the leftmost column wins: {winner}."
        else:
            sentence = f"{winner} has the highest {w.merit}, {score}, so it is chosen."
        if best.gain == 0 and not isinstance(step, Split):
            sentence += " Nothing is gained yet, but the next split may profit."
        working: list[Block] = [self._gain_table(step, tied)]
        if w.settings["significance"] < 1 and self.problem.classes:
            working.append(w.chance_formula(chosen))
        if len(step.candidates) > 1:
            working.append(Note("Click a row to overrule the choice.", screen_only=True))
        marks = [] if isinstance(step, Split) else self._curves(node, step.candidates, chosen)
        return Frame(sentence, working, marks, columns=[chosen.test.feature])

    def _gain_table(self, step: Compared, tied: Sequence[Candidate]) -> Table:
        w, path = self.wording, step.node.path
        ratio, top = w.criterion == "gain_ratio", step.best.score or 1
        rows, patches = [], []
        for candidate in step.candidates:
            mark = (
                " ✓"
                if candidate is step.chosen
                else " (tied)" * (len(tied) > 1 and candidate in tied)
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
        head = ["gain", "split information"] if ratio else [f"weighted {w.measure}"]
        bars = [min(1.0, candidate.score / top) for candidate in step.candidates]
        return Table(
            ["attribute", *head, w.merit], rows, [step.candidates.index(step.chosen)], bars, patches
        )

    def _curves(self, node: Node, candidates: Sequence[Candidate], lit: Candidate) -> list[Mark]:
        if not self.partition:
            return []
        w = self.wording
        earned = "gain" if w.criterion == "gain_ratio" else w.merit
        curves = [
            self.partition.gain_curve(
                node, c, f"{earned} {w.amount(c.gain)}", "change" if c is lit else "guide"
            )
            for c in candidates
        ]
        return [*curves, self.partition.cut(node, lit.test.feature, lit.test.values[0], "change")]

    def _stopped(self, step: Stopped) -> Frame:
        node, w = step.node, self.wording
        working: list[Block] = [w.impurity_formula(node)] if len(node.rows) else []
        if step.chosen and node.reason == "chance":
            working = [w.branch_table(node, step.chosen), w.chance_formula(step.chosen)]
        working += [Note(f"This leaf holds {w.makeup(node)}."), *w.majority_tie(node)]
        return Frame(
            f"{w.why_leaf(node, step.chosen)}. It becomes a leaf: {w.answer(node)}.", working
        )

    def _judged(self, step: Judged) -> Frame:
        node, w = step.node, self.wording
        assert node.test
        rows = np.flatnonzero(self.problem.is_validation)[step.rows]
        loss = "wrong" if self.problem.classes else "squared error"
        verdict = (
            "A leaf is no worse, so the subtree is pruned."
            if step.pruned
            else "A leaf is worse, so the subtree stays."
        )
        sentence = (
            f"{w.title(node.test)} is judged on the {count(len(rows), 'validation row')} that "
            f"come here. {verdict}"
        )
        table = Table(
            ["", f"validation rows: {loss}"],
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
        question = Choice(
            f"Will the test {w.title(node.test)} be pruned? Judge it on the validation rows.",
            ("Yes", "No"),
            [int(not step.pruned)],
        )
        return Frame(sentence, [table, change], [Rings(rows)], focus=rows, questions=[question])
