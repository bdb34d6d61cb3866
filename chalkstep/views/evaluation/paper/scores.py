"""Scores on paper: a threshold's matrix, the ROC curve, and what mistakes cost."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.evaluation.judging import Averaged, Discounted, Lowered, Tallied
from chalkstep.algorithms.evaluation.metrics import DECIMALS, least_loss_threshold
from chalkstep.vocabulary.blocks import Block, Formula, Note, formula
from chalkstep.vocabulary.questions import Quantity, Question
from chalkstep.vocabulary.text import in_full, num

from ..costs import Costs
from ..given import GivenScores
from ..matrix_working import numbers, two_by_two
from .inquiry import MOST_BY_HAND, NEEDS_A_COMPUTER, TOO_LONG
from .matrix import MatrixPaper, OneFitPaper

AREA = (
    "The area under the ROC curve (AUC) is the share of (positive, negative) pairs in which the "
    "positive has the higher score. A tie counts half."
)


class ScoresPaper(MatrixPaper):
    inquiry: GivenScores

    def further_measure(self) -> Block:
        return Note(AREA)

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        assert isinstance(step, Tallied)
        cells = super().row(number, step)
        return {"point": cells["point"], "score": num(self.inquiry.column.values[step.i]), **cells}

    def in_full(self) -> Sequence[Recorded]:
        return [one for one in super().in_full() if not isinstance(one.step, Averaged | Discounted)]

    def answer(self) -> Iterator[Block]:
        yield from super().answer()
        yield _pairs(self.inquiry.area, self.inquiry.test.y == self.problem.plus)

    def questions(self) -> Sequence[Question]:
        return [*self.basics(), _area_asked(self.inquiry.area)]

    def flaw(self) -> str | None:
        inquiry = self.inquiry
        return super().flaw() or _flaw(inquiry.column.values, inquiry.threshold.value, inquiry.area)


class CostsPaper(OneFitPaper[Costs]):
    def statement(self) -> Iterator[Block]:
        positive, own = self.inquiry.tags[1], self.inquiry.own
        yield from self.judged(f"probabilities p of {positive}")
        yield Note(
            f"Take {positive} as positive. At a threshold t, a row is predicted positive if p ≥ t. "
            "The ROC curve has a point for each t:"
        )
        yield formula(
            r"\text{TPR} = \frac{\text{TP}}{\text{TP} + \text{FN}}, \quad "
            r"\text{FPR} = \frac{\text{FP}}{\text{FP} + \text{TN}}"
        )
        yield Note(AREA)
        tn, fp, fn, tp = map(in_full, self.inquiry.losses.ravel())
        right = f"A true negative costs {tn}, and a true positive {tp}."
        yield Note(
            f"A false positive costs {fp}, and a false negative {fn}. "
            f"{'A right answer costs nothing.' if tn == tp == '0' else right} The threshold of "
            "least expected loss is the p at which both answers have the same expected loss. "
            f"Decide at {'that threshold' if own is None else f't = {in_full(own)}'}."
        )

    def is_update(self, step: Step[Any]) -> bool:
        return isinstance(step, Lowered)

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        assert isinstance(step, Lowered)
        matrix = step.matrix
        measures = {
            "TP": matrix.tp,
            "FP": matrix.fp,
            "TPR": matrix.recall,
            "FPR": matrix.type_one,
            "precision": matrix.precision,
        }
        return {"t": num(step.threshold)} | {name: num(one[1]) for name, one in measures.items()}

    def answer(self) -> Iterator[Block]:
        last = self.inquiry.last
        yield two_by_two(last.matrix, self.inquiry.tags)
        yield _pairs(last.curves.area, self.inquiry.truth)

    def figures(self) -> Sequence[str]:
        return ["roc"]

    def questions(self) -> Sequence[Question]:
        if not self.is_given:
            return ()
        last, curves = self.inquiry.last, self.inquiry.last.curves
        place = len(curves.thresholds) // 2
        return [
            Quantity(
                f"Find the point of the ROC curve at t = {in_full(curves.thresholds[place])}.",
                ["TPR", "FPR"],
                [float(curves.recall[place]), float(curves.false_alarms[place])],
            ),
            _area_asked(curves.area),
            Quantity(
                "Find the threshold of least expected loss.",
                ["t"],
                [least_loss_threshold(self.inquiry.losses)],
            ),
            Quantity(
                "Decide each row. Count the mistakes of each kind, and find the total loss.",
                ["FP", "FN", "loss"],
                [int(last.matrix.fp[1]), int(last.matrix.fn[1]), last.loss],
            ),
        ]

    def flaw(self) -> str | None:
        last = self.inquiry.last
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
