"""How wrong is it? On paper: the confusion matrix and its measures, or the residuals."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, TypeVar

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.evaluation.judging import Singled, Subtracted, Summed, Tallied
from chalkstep.contract import ask
from chalkstep.paper.paper import MOST_ROWS_LISTED, Paper
from chalkstep.vocabulary.blocks import Block, Note, Table
from chalkstep.vocabulary.questions import Question
from chalkstep.vocabulary.text import count

from ..columns.judged import MOST_LABELS
from ..inquiry.one_fit import OneFit
from ..inquiry.parts import MOST_BY_HAND
from ..questions import matrix_working
from ..questions.amounts import Amounts
from ..questions.mistakes import Mistakes
from ..questions.raters import Raters
from ..rules import F1, KAPPA, MAE, MSE, PRECISION, R_SQUARED, RECALL, stated
from .inquiry import NEEDS_A_COMPUTER, TOO_LONG, InquiryPaper

V = TypeVar("V", bound=OneFit[Any])
AGREEMENT = stated(
    r"p_o = \frac{\text{diagonal}}{n}",
    r"p_e = \sum \frac{\text{row total} \cdot \text{column total}}{n^2}",
    KAPPA,
)


class OneFitPaper(InquiryPaper[V]):
    @property
    def is_given(self) -> bool:
        return self.settings.is_given

    def parts(self) -> Mapping[str, Array]:
        return self.view.parts

    def judged(self, answers: str) -> Iterator[Block]:
        """Says where the answers come from."""
        if self.is_given:
            column, target = self.problem.columns[0], self.problem.plan.target
            yield Note(
                f"The column “{column}” holds a model's {answers}, and “{target}” the truth."
            )
            return
        yield self.model()
        yield from self.split()
        yield Note(f"Fit it to the training rows, and judge its {answers} on {self.view.judged}.")

    def figures(self) -> Sequence[str]:
        return Paper.figures(self)


class MatrixPaper(OneFitPaper[Mistakes]):
    tabulated: ClassVar[tuple[type[Step[Any]], ...]] = (Tallied,)

    def statement(self) -> Iterator[Block]:
        positive, threshold = self.view.tags[self.problem.plus], self.view.threshold
        yield from self.judged(f"scores for {positive}" if threshold else "predicted classes")
        rule = ""
        if threshold:
            rule = f" A row is predicted {positive} if its score is {threshold.text} or more."
        yield Note(
            f"Take {positive} as positive.{rule} Find the confusion matrix, with a row for each "
            "true class; the accuracy, which is the share of rows that are right; and:"
        )
        yield stated(PRECISION, RECALL, F1)
        yield self.further_measure()

    def further_measure(self) -> Block:
        return AGREEMENT

    def columns(self) -> Mapping[str, str]:
        return {
            "row": "point",
            "score": "score",
            "true": "true",
            "predicted": "predicted",
            "outcome": "outcome",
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
        yield self.matrix()
        yield matrix_working.by_class(self.view.last.matrix, self.view.tags)

    def matrix(self) -> Block:
        tags = self.view.tags
        if len(tags) > MOST_LABELS:
            return Note(f"With {len(tags):,} classes, the confusion matrix is too wide to print.")
        return matrix_working.table(self.view.last.matrix, tags, self.view.corner)

    def basics(self) -> list[Question]:
        positive = self.view.facts(self.view.by_class[self.problem.plus])
        accuracy = self.view.facts(self.view.last)["accuracy"]
        return [
            ask(
                "Count the true positives, false positives, false negatives and true negatives.",
                *(positive[name] for name in ("tp", "fp", "fn", "tn")),
            ),
            ask("Find the accuracy, from 0 to 1.", accuracy),
            ask(
                "Find the precision, the recall and F₁.",
                *(positive[name] for name in ("precision", "recall", "f1")),
            ),
        ]

    def questions(self) -> Sequence[Question]:
        if not self.is_given:
            return ()
        facts = self.view.facts(self.view.last)
        prompt = "Find the agreement that chance would give, and Cohen's κ."
        return [*self.basics(), ask(prompt, facts["chance"], facts["kappa"])]

    def flaw(self) -> str | None:
        matrix, c = self.view.last.matrix, self.problem.plus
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
    view: Raters
    tabulated = ()

    def statement(self) -> Iterator[Block]:
        first, second = self.view.names
        yield Note(
            f"{first} and {second} each put {count(len(self.view.test), 'row')} into classes. "
            "Tally the pairs in a matrix, and find how well they agree, by Cohen's κ:"
        )
        yield AGREEMENT

    def data(self) -> Iterator[Block]:
        if len(self.view.test) <= MOST_ROWS_LISTED:
            yield self.data_table()

    def data_table(self) -> Table:
        test, labels = self.view.test, self.view.labels
        lines = zip(test.rows, test.y, self.view.predicted, strict=True)
        rows = [
            [self.problem.point(row, ""), labels[first], labels[second]]
            for row, first, second in lines
        ]
        return Table(["#", *self.view.names], rows)

    def in_full(self) -> Sequence[Recorded]:
        return self.run.trace.kept[-1:]

    def answer(self) -> Iterator[Block]:
        yield self.matrix()

    def figures(self) -> Sequence[str]:
        return ()


class AmountsPaper(OneFitPaper[Amounts]):
    tabulated = (Subtracted,)

    def statement(self) -> Iterator[Block]:
        yield from self.judged("predictions ŷ")
        yield Note("Each residual is e = y − ŷ, and ȳ is the mean of the rows that are judged.")
        yield stated(MAE, MSE, R_SQUARED)

    def columns(self) -> Mapping[str, str]:
        return {"row": "point", "y": "y", "predicted": "ŷ", "residual": "e", "squared": "e²"}

    def in_full(self) -> Sequence[Recorded]:
        """The last step repeats the sums."""
        return [kept for kept in super().in_full() if type(kept.step) is not Summed]

    def figures(self) -> Sequence[str]:
        return ["stage" if self.view.picture.draws else "answers"]
