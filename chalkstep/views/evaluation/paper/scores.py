"""Scores on paper: a threshold's matrix, the ROC curve, and what mistakes cost."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.evaluation.judging import Averaged, Discounted, Lowered
from chalkstep.algorithms.evaluation.metrics import DECIMALS, least_loss_threshold
from chalkstep.contract import ask
from chalkstep.vocabulary.blocks import Block, Formula, Note
from chalkstep.vocabulary.questions import Quantity, Question
from chalkstep.vocabulary.text import in_full

from ..inquiry.parts import MOST_BY_HAND
from ..questions.costs import Costs
from ..questions.given import GivenScores
from ..questions.matrix_working import two_by_two
from ..rules import FPR, TPR, numbers, stated
from .inquiry import NEEDS_A_COMPUTER, TOO_LONG
from .matrix import MatrixPaper, OneFitPaper

AREA = (
    "The area under the ROC curve (AUC) is the share of (positive, negative) pairs in which the "
    "positive has the higher score. A tie counts half."
)


class ScoresPaper(MatrixPaper):
    view: GivenScores

    def further_measure(self) -> Block:
        return Note(AREA)

    def in_full(self) -> Sequence[Recorded]:
        return [one for one in super().in_full() if not isinstance(one.step, Averaged | Discounted)]

    def answer(self) -> Iterator[Block]:
        yield from super().answer()
        yield _pairs(self.view.area, self.view.test.y == self.problem.plus)

    def questions(self) -> Sequence[Question]:
        return [*self.basics(), _area_asked(self.view.area)]

    def flaw(self) -> str | None:
        inquiry = self.view
        return super().flaw() or _flaw(inquiry.column.values, inquiry.threshold.value, inquiry.area)


class CostsPaper(OneFitPaper[Costs]):
    tabulated = (Lowered,)

    def statement(self) -> Iterator[Block]:
        positive, own = self.view.tags[1], self.view.own
        yield from self.judged(f"probabilities p of {positive}")
        yield Note(
            f"Take {positive} as positive. At a threshold t, a row is predicted positive if p ≥ t. "
            "The ROC curve has a point for each t:"
        )
        yield stated(TPR, FPR)
        yield Note(AREA)
        tn, fp, fn, tp = map(in_full, self.view.losses.ravel())
        right = f"A true negative costs {tn}, and a true positive {tp}."
        yield Note(
            f"A false positive costs {fp}, and a false negative {fn}. "
            f"{'A right answer costs nothing.' if tn == tp == '0' else right} The threshold of "
            "least expected loss is the p at which both answers have the same expected loss. "
            f"Decide at {'that threshold' if own is None else f't = {in_full(own)}'}."
        )

    def columns(self) -> Mapping[str, str]:
        return {
            "threshold": "t",
            "tp": "TP",
            "fp": "FP",
            "tpr": "TPR",
            "fpr": "FPR",
            "precision": "precision",
        }

    def answer(self) -> Iterator[Block]:
        last = self.view.last
        yield two_by_two(last.matrix, self.view.tags)
        yield _pairs(last.curves.area, self.view.truth)

    def figures(self) -> Sequence[str]:
        return ["roc"]

    def questions(self) -> Sequence[Question]:
        if not self.is_given:
            return ()
        lowered, last = self.steps(Lowered), self.view.last
        middle, decided = self.view.facts(lowered[len(lowered) // 2]), self.view.facts(last)
        t, cheapest = middle["threshold"].value, least_loss_threshold(self.view.losses)
        return [
            ask(
                f"Find the point of the ROC curve at t = {in_full(t)}.",
                middle["tpr"],
                middle["fpr"],
            ),
            _area_asked(last.curves.area),
            Quantity("Find the threshold of least expected loss.", ["t"], [cheapest]),
            ask(
                "Decide each row. Count the mistakes of each kind, and find the total loss.",
                *(decided[name] for name in ("fp", "fn", "loss")),
            ),
        ]

    def flaw(self) -> str | None:
        last = self.view.last
        if not self.is_given:
            return NEEDS_A_COMPUTER
        if last.matrix.total > MOST_BY_HAND:
            return TOO_LONG
        if not last.matrix.called.all():
            return "Every score is on one side of the threshold. Choose one nearer to 0.5."
        return _flaw(last.scores, last.threshold, last.curves.area)


def _pairs(area: float, is_positive: Array) -> Formula:
    positives, negatives = int(is_positive.sum()), int((~is_positive).sum())
    in_order = round(2 * area * positives * negatives) / 2
    template = r"\text{AUC} = \frac{\text{pairs in order}}{\text{pairs}} = \frac{@}{@ \cdot @} = @"
    return numbers(template, in_order, positives, negatives, area)


def _area_asked(area: float) -> Quantity:
    return Quantity("Find the area under the ROC curve.", ["AUC"], [area])


def _flaw(scores: Array, threshold: float, area: float) -> str | None:
    if len(np.unique(scores)) < len(scores):
        return "Two scores tie."
    if np.isclose(scores, threshold, rtol=0, atol=0.001).any():
        return "A score ties with the threshold."
    if not 0.5 < round(area, DECIMALS) < 1:
        return "The scores are perfect, or no better than chance."
    return None
