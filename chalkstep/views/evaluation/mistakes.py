"""How wrong is it? A classifier's confusion matrix."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, ClassVar

import numpy as np

from chalkstep.algorithms.core.steps import Step, Steps
from chalkstep.algorithms.evaluation import judging
from chalkstep.algorithms.evaluation.judging import Averaged, MatrixStep, Singled, Tallied, Totalled
from chalkstep.algorithms.evaluation.metrics import Confusion, mean_of_defined
from chalkstep.inputs.dataset import excerpt
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Cell, Note, Offer
from chalkstep.vocabulary.frame import Frame, Role
from chalkstep.vocabulary.marks import Mark, Rings
from chalkstep.vocabulary.panels import Panel, Sheet
from chalkstep.vocabulary.questions import Quantity, Slip
from chalkstep.vocabulary.text import count, num, percent

from . import matrix_working as working
from .given_column import MOST_LABELS, column_sheets
from .inquiry import OneFit, plain
from .picture import WRONG
from .threshold import OWN_RULE, Threshold, is_moved
from .trainer import Trainer

SWAPPED = "Those are swapped: precision divides by TP + FP, and recall by TP + FN."


class Mistakes(OneFit):
    code: ClassVar[Sequence[Callable[..., Steps]]] = (judging.count_mistakes, judging.tally)
    last: MatrixStep
    corner = working.CORNER
    share_name, ringed = "accuracy", WRONG
    baseline_rows = "in training"

    @cached_property
    def tags(self) -> Sequence[str]:
        return self.problem.tags

    @cached_property
    def labels(self) -> Sequence[str]:
        return self.problem.classes

    @cached_property
    def threshold(self) -> Threshold | None:
        applies = self.examples.classes == 2 and is_moved(self.settings)
        return Threshold.read(self.settings) if applies else None

    def run(self, trainer: Trainer) -> Steps:
        return judging.count_mistakes(
            lambda rows: self.deciding(trainer.fit(rows)), self.training, self.test
        )

    def notes(self) -> Iterator[Block]:
        if threshold := self.threshold:
            tag = self.tags[self.problem.plus]
            yield from threshold.remarks(tag)
            yield from (Note(f"The prediction is {tag} where p ≥ {threshold.text}."), OWN_RULE)
        yield from super().notes()

    def watch(self, number: int, step: Step[Any]) -> str | None:
        is_wrong = isinstance(step, Tallied) and step.predicted[step.i] != self.test.y[step.i]
        return "mistake" if is_wrong else None

    def format_1_step(self) -> int:
        return self.trace.count - len(self.tags) - 3

    def frame(self, number: int, step: Step[Any]) -> Frame:
        if not isinstance(step, MatrixStep):
            return self.trained(step)
        counted = step.matrix.total
        wrong = self.test.rows[:counted][(step.predicted != self.test.y)[:counted]]
        marks: list[Mark] = [self.picture.model(step.model), Rings(wrong, "change", self.ringed)]
        if isinstance(step, Tallied):
            marks.append(Rings([self.test.rows[step.i]], role="counted in this step"))
        marks += self._key
        frame = replace(self._told(step), marks=marks, hollow=self.held.rows, roles=self._answers)
        if self.plane or not isinstance(step, Tallied):
            return frame
        return replace(frame, focus=self.test.rows[[step.i]])

    @cached_property
    def _answers(self) -> list[Role]:
        said = self.last.predicted
        answers = (Role(self.test.rows[said == c], [self.answer(c)]) for c in np.unique(said))
        return [*self.roles, *answers]

    def answer(self, c: int) -> str:
        return f"predicted {self.tags[c]}"

    @cached_property
    def _key(self) -> list[Mark]:
        key = "hollow: test · " * bool(len(self.held)) + "red ring: wrong"
        return self.picture.caption(key, screen_only=True)

    def _told(self, step: MatrixStep) -> Frame:
        matrix = step.matrix
        match step:
            case Tallied():
                so_far = working.share_right(matrix, rf"\text{{{self.share_name} so far}}")
                row, predicted = self.test.rows[step.i], step.predicted[step.i]
                truth = self.test.y[step.i]
                now = matrix.counts[truth, predicted]
                cell = f"({self.tags[truth]}, {self.tags[predicted]})"
                blocks: list[Block] = [
                    Note(f"The matrix's cell {cell} goes from {now - 1:,} to {now:,}."),
                    so_far,
                ]
                # Predict mode and exports show no panels, so the full matrix is written out once.
                if matrix.total == len(self.test):
                    blocks = [working.table(matrix, self.tags, self.corner)]
                return Frame(self.verdict(row, truth, predicted), blocks)
            case Totalled():
                asked = f"The matrix is complete. What is the {self.share_name}?"
                question = Quantity(asked, [self.share_name], [matrix.accuracy])
                return replace(self.totalled(matrix), questions=[question])
            case Singled():
                return self._singled(matrix, step.positive)
            case Averaged():
                sentence = (
                    "A macro average gives every class the same weight. A micro average pools the "
                    "counts, so every row has the same weight."
                )
                return Frame(sentence, working.averages(matrix))
        return self._discounted(matrix)

    def verdict(self, row: int, truth: int, predicted: int) -> str:
        point = f"Point {self.problem.number(row)} is {self.tags[truth]}"
        if truth == predicted:
            return f"{point}, and the model predicts that. It counts on the matrix's diagonal."
        return (
            f"{point}, but the model predicts {self.tags[predicted]}. It counts off the diagonal."
        )

    @cached_property
    def majority(self) -> int:
        return int(np.bincount(self.training.y).argmax())

    def totalled(self, matrix: Confusion) -> Frame:
        tag, right = self.tags[self.majority], matrix.actual[self.majority]
        sizes = np.bincount(self.training.y)
        rank = "the commonest class" if (sizes == sizes.max()).sum() == 1 else "as common as any"
        sentence = (
            f"Accuracy is the simplest performance measure: {matrix.right:,} of {self.judged} are "
            f"right. Always predicting {tag}, {rank} {self.baseline_rows}, would get {right:,}."
        )
        baseline = r"\text{majority-class baseline} = \frac{@}{@} = @"
        blocks = working.accuracy(matrix, "accuracy")
        blocks.append(working.numbers(baseline, right, matrix.total, right / matrix.total))
        return Frame(sentence, blocks)

    def _singled(self, matrix: Confusion, c: int) -> Frame:
        tag, tp, fp, fn = self.tags[c], matrix.tp[c], matrix.fp[c], matrix.fn[c]
        sentence = (
            f"Take {tag} as the positive class: {count(tp, 'true positive')} (TP), "
            f"{count(fp, 'false positive')} (FP), {count(fn, 'false negative')} (FN) and "
            f"{count(matrix.tn[c], 'true negative')} (TN)."
        )
        asked = f"For {tag}, TP = {tp}, FP = {fp} and FN = {fn}. What are precision and recall?"
        answers = [matrix.precision[c], matrix.recall[c]]
        slips = [Slip(answers[::-1], SWAPPED)] * bool(tp and fp != fn)
        questions = [Quantity(asked, ["precision", "recall"], answers, slips=slips)]
        is_defined = not np.isnan(answers).any()
        return Frame(sentence, working.one_class(matrix, c), questions=questions * is_defined)

    def summary(self, matrix: Confusion) -> str:
        mistakes = count(matrix.wrong, "mistake")
        shown = "ringed, and " * bool(self.plane)
        where = f"Its {mistakes} {'is' if matrix.wrong == 1 else 'are'} {shown}off"
        return (
            f"The model gets {matrix.right:,} of {self.judged} right: an accuracy of "
            f"{percent(matrix.accuracy)}. {where if matrix.wrong else 'All are on'} the diagonal "
            "of the confusion matrix."
        )

    def basics(self, matrix: Confusion) -> list[Block]:
        """What a newcomer needs of the result, before κ."""
        tag, right = self.tags[self.majority], matrix.actual[self.majority]
        return [
            working.share_right(matrix, r"\text{accuracy} \; p_o"),
            working.numbers(
                r"\text{error rate} = \frac{@}{@} = @", matrix.wrong, matrix.total, matrix.error
            ),
            Note(
                f"Baseline to beat: always predicting {tag} gets {percent(right / matrix.total)}."
            ),
        ]

    def _discounted(self, matrix: Confusion) -> Frame:
        remark = (
            f"Cohen's kappa takes luck out of the {self.share_name}: 0 is chance, 1 is perfect."
        )
        if np.isnan(matrix.kappa):
            remark = "Only one class appears, so chance agrees every time, and κ is undefined."
        frame = Frame(
            self.summary(matrix),
            [*self.basics(matrix), Note(remark), *working.kappa(matrix, self.tags)],
        )
        if np.isnan(matrix.kappa):
            return frame
        asked = (
            f"{matrix.right} of {matrix.total} agree. The row totals are {matrix.actual.tolist()} "
            f"and the column totals {matrix.called.tolist()}. What is Cohen's κ?"
        )
        question = Quantity(asked, ["κ"], [matrix.kappa])
        return replace(frame, questions=[question])

    def decorate(self, frame: Frame, step: Step[Any], settings: Settings) -> Frame:
        """Adds the matrix, and lights the points of the cell that has been clicked."""
        classes = len(self.tags)
        if classes > MOST_LABELS or not isinstance(step, MatrixStep):
            return frame
        cells = {(truth, predicted) for truth in range(classes) for predicted in range(classes)}
        chosen = tuple(settings.get("cell", ()))
        lit = self._lit(step, cells)
        if chosen in cells:
            counted, lit = step.matrix.total, frozenset([chosen])
            inside = (self.test.y == chosen[0]) & (step.predicted == chosen[1])
            rows = self.test.rows[:counted][inside[:counted]]
            marks = [mark for mark in frame.marks if not isinstance(mark, Rings)]
            rings = Rings(
                rows, "focus" if chosen[0] == chosen[1] else "change", "in the chosen cell"
            )
            frame = replace(frame, focus=rows, marks=[*marks, rings])
        table = working.table(step.matrix, self.tags, self.corner, _cells(classes, lit, chosen))
        return replace(frame, over={"matrix": [table, self._hint]})

    def _lit(self, step: MatrixStep, cells: set[tuple[int, int]]) -> frozenset[tuple[Any, ...]]:
        if isinstance(step, Tallied):
            return frozenset([(int(self.test.y[step.i]), int(step.predicted[step.i]))])
        if isinstance(step, Singled):
            return frozenset(cell for cell in cells if step.positive in cell)
        return frozenset(cell for cell in cells if cell[0] == cell[1])

    @cached_property
    def _hint(self) -> Note:
        return Note("Click a cell to light its points, and again to let go.", screen_only=True)

    def own_panels(self) -> Iterator[Panel]:
        empty = Confusion(np.zeros_like(self.last.matrix.counts))
        blank = working.table(empty, self.tags, self.corner)
        yield Sheet("matrix", "Confusion matrix", [blank], presents=True)
        yield Sheet("classes", "By class", [working.by_class(self.last.matrix, self.tags)])
        if offers := list(self.other_raters()):
            lead = Note("These columns use the target's labels. Does one agree with it?")
            yield Sheet("raters", "Two raters", [lead, *offers])
        yield from column_sheets(self.problem, self.settings)

    def other_raters(self) -> Iterator[Offer]:
        for number, column in enumerate(self.problem.table.columns, 1):
            if column.name != self.problem.plan.target and len(column.distinct) <= MOST_LABELS:
                labels = {column.text(value) for value in column.distinct}
                if len(labels & set(self.problem.classes)) >= 2:
                    yield Offer(f"κ with {excerpt(column.name)}", {"rater": str(number)})

    def outcome(self) -> str:
        matrix = self.last.matrix
        at = f"At threshold {self.threshold.text}, " if self.threshold else ""
        return (
            f"{at}{matrix.wrong:,} wrong of {self.judged} is {percent(matrix.error)}. "
            f"Macro F1 {num(mean_of_defined(matrix.f1))}, κ {num(matrix.kappa)}."
        )

    def figures(self) -> dict[str, Any]:
        matrix = self.last.matrix
        by_class = {"precision": matrix.precision, "recall": matrix.recall, "f1": matrix.f1}
        return {
            "classes": self.labels,
            **({"threshold": self.threshold.value} if self.threshold else {}),
            "matrix": matrix.counts.tolist(),
            "accuracy": matrix.accuracy,
            **{name: plain(values) for name, values in by_class.items()},
            "macro": {name: plain(mean_of_defined(values)) for name, values in by_class.items()},
            "kappa": plain(matrix.kappa),
        }


@lru_cache(maxsize=64)
def _cells(classes: int, lit: frozenset[tuple[Any, ...]], chosen: tuple[Any, ...]) -> list[Cell]:
    return [
        Cell(
            truth,
            predicted + 1,
            "Light these points",
            (truth, predicted) in lit,
            {"cell": "" if (truth, predicted) == chosen else f"{truth},{predicted}"},
        )
        for truth in range(classes)
        for predicted in range(classes)
    ]
