"""How wrong is it? On paper: the confusion matrix and its measures, or the residuals."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.evaluation.judging import Singled, Subtracted, Summed, Tallied
from chalkstep.paper.paper import MOST_ROWS_LISTED, Paper
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.questions import Quantity, Question
from chalkstep.vocabulary.text import count, num

from .. import matrix_working as working
from ..amounts import Amounts
from ..given import Given
from ..given_column import MOST_LABELS
from ..inquiry import OneFit
from ..mistakes import Mistakes
from ..raters import Raters
from .inquiry import MOST_BY_HAND, NEEDS_A_COMPUTER, TOO_LONG, InquiryPaper

V = TypeVar("V", bound=OneFit)
KAPPA = (
    r"p_o = \frac{\text{diagonal}}{n}, \quad "
    r"p_e = \sum \frac{\text{row total} \cdot \text{column total}}{n^2}, \quad "
    r"\kappa = \frac{p_o - p_e}{1 - p_e}"
)
MEASURES = (
    r"\text{precision} = \frac{\text{TP}}{\text{TP} + \text{FP}}, \quad "
    r"\text{recall} = \frac{\text{TP}}{\text{TP} + \text{FN}}, \quad "
    r"F_1 = \frac{2\,\text{TP}}{2\,\text{TP} + \text{FP} + \text{FN}}"
)
# By whether a row is positive, and whether it is predicted so.
OUTCOMES = ("TN", "FP"), ("FN", "TP")


class OneFitPaper(InquiryPaper[V]):
    @property
    def is_given(self) -> bool:
        return isinstance(self.inquiry, Given)

    def parts(self) -> Mapping[str, Array]:
        return self.inquiry.parts

    def judged(self, answers: str) -> Iterator[Block]:
        """Where the answers come from."""
        if self.is_given:
            column, target = self.problem.columns[0], self.problem.plan.target
            yield Note(
                f"The column “{column}” holds a model's {answers}, and “{target}” the truth."
            )
            return
        yield self.model()
        yield from self.split()
        yield Note(
            f"Fit it to the training rows, and judge its {answers} on {self.inquiry.judged}."
        )

    def figures(self) -> Sequence[str]:
        return Paper.figures(self)


class MatrixPaper(OneFitPaper[Mistakes]):
    def statement(self) -> Iterator[Block]:
        positive, threshold = self.inquiry.tags[self.problem.plus], self.inquiry.threshold
        yield from self.judged(f"scores for {positive}" if threshold else "predicted classes")
        rule = ""
        if threshold:
            rule = f" A row is predicted {positive} if its score is {threshold.text} or more."
        yield Note(
            f"Take {positive} as positive.{rule} Find the confusion matrix, with a row for each "
            "true class; the accuracy, which is the share of rows that are right; and:"
        )
        yield formula(MEASURES)
        yield self.further_measure()

    def further_measure(self) -> Block:
        return formula(KAPPA)

    def is_update(self, step: Step[Any]) -> bool:
        return isinstance(step, Tallied)

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        assert isinstance(step, Tallied)
        test, tags, plus = self.inquiry.test, self.inquiry.tags, self.problem.plus
        truth, predicted = int(test.y[step.i]), int(step.predicted[step.i])
        outcome = "right" if truth == predicted else "wrong"
        return {
            "point": self.point(test.rows[step.i]),
            "true": tags[truth],
            "predicted": tags[predicted],
            "outcome": OUTCOMES[truth == plus][predicted == plus] if len(tags) == 2 else outcome,
        }

    def in_full(self) -> Sequence[Recorded]:
        """The class that is worked out is the positive one."""
        positive = (
            kept
            for kept in self.run.trace.kept
            if isinstance(kept.step, Singled) and kept.step.positive == self.problem.plus
        )
        others = (kept for kept in super().in_full() if not isinstance(kept.step, Singled))
        return sorted([*others, *positive], key=lambda kept: kept.number)

    def answer(self) -> Iterator[Block]:
        matrix, tags = self.inquiry.last.matrix, self.inquiry.tags
        if len(tags) <= MOST_LABELS:
            yield working.table(matrix, tags, self.inquiry.corner)
        else:
            yield Note(f"With {len(tags):,} classes, the confusion matrix is too wide to print.")
        yield working.by_class(matrix, tags)

    def basics(self) -> list[Question]:
        matrix, c = self.inquiry.last.matrix, self.problem.plus
        return [
            Quantity(
                "Count the true positives, false positives, false negatives and true negatives.",
                ["TP", "FP", "FN", "TN"],
                [int(counts[c]) for counts in (matrix.tp, matrix.fp, matrix.fn, matrix.tn)],
            ),
            Quantity("Find the accuracy, from 0 to 1.", ["accuracy"], [matrix.accuracy]),
            Quantity(
                "Find the precision, the recall and F₁.",
                ["precision", "recall", "F₁"],
                [float(values[c]) for values in (matrix.precision, matrix.recall, matrix.f1)],
            ),
        ]

    def questions(self) -> Sequence[Question]:
        matrix = self.inquiry.last.matrix
        prompt = "Find the agreement that chance would give, and Cohen's κ."
        kappa = Quantity(prompt, ["by chance", "κ"], [matrix.chance, matrix.kappa])
        return [*self.basics(), kappa] if self.is_given else ()

    def flaw(self) -> str | None:
        matrix, c = self.inquiry.last.matrix, self.problem.plus
        if not self.is_given:
            return NEEDS_A_COMPUTER
        if matrix.total > MOST_BY_HAND:
            return TOO_LONG
        if not all(counts[c] for counts in (matrix.tp, matrix.fp, matrix.fn, matrix.tn)):
            return "One of TP, FP, FN and TN is 0."
        if matrix.fp[c] == matrix.fn[c]:
            return "Precision equals recall, so swapping them would go unnoticed."
        return "The predictions are no better than chance." if matrix.kappa <= 0 else None


class RatersPaper(MatrixPaper):
    inquiry: Raters

    def statement(self) -> Iterator[Block]:
        first, second = self.inquiry.names
        yield Note(
            f"{first} and {second} each put {count(len(self.inquiry.test), 'row')} into classes. "
            "Tally the pairs in a matrix, and find how well they agree, by Cohen's κ:"
        )
        yield formula(KAPPA)

    def data(self) -> Iterator[Block]:
        if len(self.inquiry.test) <= MOST_ROWS_LISTED:
            yield self.data_table()

    def data_table(self) -> Table:
        test, labels = self.inquiry.test, self.inquiry.labels
        lines = zip(test.rows, test.y, self.inquiry.predicted, strict=True)
        rows = [[self.point(row), labels[first], labels[second]] for row, first, second in lines]
        return Table(["#", *self.inquiry.names], rows)

    def is_update(self, step: Step[Any]) -> bool:
        return False

    def in_full(self) -> Sequence[Recorded]:
        return self.run.trace.kept[-1:]

    def answer(self) -> Iterator[Block]:
        yield next(super().answer())

    def figures(self) -> Sequence[str]:
        return ()


class AmountsPaper(OneFitPaper[Amounts]):
    def statement(self) -> Iterator[Block]:
        yield from self.judged("predictions ŷ")
        yield Note("Each residual is e = y − ŷ, and ȳ is the mean of the rows that are judged.")
        yield formula(
            r"\text{MAE} = \frac{1}{n} \sum_{i} \left|e_i\right|, \quad "
            r"\text{MSE} = \frac{1}{n} \sum_{i} e_i^2, \quad "
            r"R^2 = 1 - \frac{\sum_{i} e_i^2}{\sum_{i} (y_i - \bar{y})^2}"
        )

    def is_update(self, step: Step[Any]) -> bool:
        return isinstance(step, Subtracted)

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        assert isinstance(step, Subtracted)
        residuals, i = step.residuals, step.i
        e = residuals.errors[i]
        cells = {"y": residuals.truth[i], "ŷ": residuals.predicted[i], "e": e, "e²": e**2}
        point = self.point(self.inquiry.test.rows[i])
        return {"point": point} | {name: num(value) for name, value in cells.items()}

    def in_full(self) -> Sequence[Recorded]:
        """The last step repeats the sums."""
        return [kept for kept in super().in_full() if type(kept.step) is not Summed]

    def figures(self) -> Sequence[str]:
        return ["stage" if self.inquiry.picture.draws else "answers"]
