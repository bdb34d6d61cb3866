"""What does a mistake cost? A threshold, its curves, and a loss matrix."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from chalkstep.algorithms.core.steps import Array, Steps
from chalkstep.algorithms.evaluation import judging
from chalkstep.algorithms.evaluation.judging import Decided, Lowered, Priced, ThresholdStep, Trained
from chalkstep.algorithms.evaluation.metrics import least_loss_threshold, reaches, regrets
from chalkstep.contract import Explanation, Fact, Facts, Moment, ask, tells, unexported
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.vocabulary.blocks import Block, Cell, Note, Offer, Table, formula
from chalkstep.vocabulary.frame import Frame, Role
from chalkstep.vocabulary.marks import NEUTRAL, Mark, Rings
from chalkstep.vocabulary.panels import Panel
from chalkstep.vocabulary.text import as_shown, count, factor, in_full, num

from ..columns.judged import column_sheets
from ..fitting.fitted import Fitted
from ..fitting.reasons import explained
from ..fitting.trainer import Trainer
from ..inquiry.facts import for_json
from ..inquiry.one_fit import OneFit
from ..picture import WRONG, ModelPicture
from ..rules import FPR, TPR, numbers, with_blanks
from ..scripts import programs
from ..settings import EvaluationSettings
from ..threshold import Threshold
from .matrix_working import two_by_two
from .threshold_panels import ThresholdPanels
from .threshold_regions import ThresholdRegions

CostStep = Trained | ThresholdStep
MOST_SCORES_IN_TIPS = 200
RATES = rf"{with_blanks(TPR)}, \quad {with_blanks(FPR)}"


class Costs(OneFit[CostStep]):
    """Its `tags` and `colours` are those of the negative side, and then of the positive class."""

    code: ClassVar[Sequence[Callable[..., Any]]] = (
        judging.weigh_mistakes,
        judging.sweep,
        least_loss_threshold,
    )
    last: Decided

    def __init__(self, problem: Problem, settings: EvaluationSettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.positive, self.is_binary = problem.plus, len(problem.classes) == 2
        other = 1 - self.positive
        self.tags = problem.tags[other] if self.is_binary else "other", problem.tags[self.positive]
        self.colours = np.array(
            [problem.colours[other] if self.is_binary else NEUTRAL, problem.colours[self.positive]]
        )
        self.truth = self.test.y == self.positive
        if self.truth.all() or not self.truth.any():
            raise Refusal(
                f"The curves need test rows both in and out of {self.tags[1]}.",
                Offer("Judge on the training rows", {"holdout": "0"}),
            )
        self.losses, self.own = self.threshold.losses, self.threshold.own

    @cached_property
    def threshold(self) -> Threshold:
        return Threshold.read(self.settings)

    @cached_property
    def picture(self) -> ModelPicture:
        return ModelPicture(self.plane, max(1, len(self.test) // 3), self.answers_everywhere)

    def run(self, trainer: Trainer) -> Steps:
        rows = self.training, self.test
        return judging.weigh_mistakes(trainer.fit, *rows, self.positive, self.losses, self.own)

    def facts(self, step: CostStep) -> Facts:
        if not isinstance(step, ThresholdStep):
            return {}
        matrix, loss = step.matrix, {}
        if isinstance(step, Decided):
            loss = {"loss": Fact(step.loss, ["loss"])}
        return {
            "threshold": Fact(step.threshold, ["p"], num),
            **loss,
            "matrix": Fact(matrix.counts),
        } | unexported(
            tp=Fact(matrix.tp[1], ["TP"], num),
            fp=Fact(matrix.fp[1], ["FP"], num),
            fn=Fact(matrix.fn[1], ["FN"], num),
            tpr=Fact(matrix.recall[1], ["TPR"]),
            fpr=Fact(matrix.type_one[1], ["FPR"]),
            precision=Fact(matrix.precision[1], ["precision"]),
        )

    def complete(self, frame: Frame, moment: Moment[EvaluationSettings, CostStep]) -> Frame:
        step, held = moment.step, self.held.rows
        if not isinstance(step, ThresholdStep):
            marks = [self.picture.model(step.model)]
            return replace(frame, marks=marks, hollow=held, roles=self.roles)
        over, roles = self._panels.marks_at(step), self._roles_and_scores
        return replace(frame, marks=self._marks(step), over=over, hollow=held, roles=roles)

    def _marks(self, step: ThresholdStep) -> list[Mark]:
        if isinstance(step, Lowered):
            is_called = step.curves.reaching(step.place)
        else:
            is_called = reaches(step.scores, step.threshold)
        wrong = Rings(self.test.rows[is_called != self.truth], "change", WRONG)
        if not (self.picture.draws and self._regions):
            return [wrong]
        even = [] if step.threshold == 0.5 else self._regions.even_boundary
        return [self._regions.shading(step), wrong, *even]

    @cached_property
    def _regions(self) -> ThresholdRegions | None:
        if not (model := self.last.model):
            return None
        return ThresholdRegions(model, self.test.X, self.picture, self.positive, self.colours)

    @cached_property
    def _panels(self) -> ThresholdPanels:
        colours = np.array(self.problem.colours)[self.test.y]
        return ThresholdPanels(self.truth, colours, int(self.colours[1]), self.threshold.span)

    @cached_property
    def _roles_and_scores(self) -> list[Role]:
        if len(self.test) > MOST_SCORES_IN_TIPS:
            return self.roles
        lead = "score" if self.threshold.span else "p ="
        texts = [f"{lead} {num(score)} for {self.tags[1]}" for score in self.last.scores]
        return [*self.roles, Role(self.test.rows, texts)]

    @tells
    def lowered(self, step: Lowered) -> Frame:
        facts, ((tn, fp), (fn, tp)) = self.facts(step), step.matrix.counts.tolist()
        t = facts["threshold"].text
        sentence = (
            f"At threshold {t}, the model finds {tp:,} of the {tp + fn:,} "
            f"{self.tags[1]}, with {count(fp, 'false alarm')}. Its true positive rate and false "
            "positive rate make one point of the ROC curve."
        )
        working = [
            two_by_two(step.matrix, self.tags),
            numbers(RATES, tp, tp, fn, facts["tpr"].value, fp, fp, tn, facts["fpr"].value),
            numbers(r"\text{precision} = @ / (@ + @) = @", tp, tp, fp, facts["precision"].value),
        ]
        if t in ("0", "1") and self._regions and np.isfinite(z := self._regions.log_odds_at(step)):
            working.append(
                Note(f"Here p only rounds to {t}. Rows are ranked by log-odds, down to {num(z)}.")
            )
        return Frame(sentence, working)

    @tells
    def priced(self, step: Priced) -> Frame:
        alarm, miss = regrets(self.losses)
        given = f"A false alarm costs {num(alarm)} more than the right answer; a miss, {num(miss)}."
        sentence = (
            f"{given} So predicting {self.tags[1]} has the lower expected loss from "
            f"p = {num(step.threshold)} up."
        )
        balance = numbers(
            r"(1 - p) \cdot @ \le p \cdot @ \quad \text{when} \quad p \ge \frac{@}{@ + @} = @",
            *(alarm, miss, alarm, alarm, miss, step.threshold),
        )
        prompt = f"{given} From which probability is it cheaper to say positive?"
        by_hand = as_shown(alarm) / (as_shown(alarm) + as_shown(miss))
        question = ask(prompt, self.facts(step)["threshold"], worked=[by_hand])
        area = Note(
            f"The ROC curve is complete. The area under it (AUC) is {num(step.curves.area)}."
        )
        return Frame(sentence, [self._loss_table, balance, area], questions=[question])

    @tells
    def decided(self, step: Decided) -> Frame:
        (_, fp), (fn, _) = step.matrix.counts.tolist()
        measure = "score" if self.threshold.span else "probability"
        sentence = (
            f"The model predicts {self.tags[1]} where its {measure} reaches "
            f"{self.threshold.text}, {self.threshold.source}. That makes "
            f"{count(fp, 'false alarm')} (FP) and {count(fn, 'miss', 'misses')} (FN)."
        )
        pairs = zip(step.matrix.counts.ravel(), self.losses.ravel(), strict=True)
        total = formula(
            r"\text{loss} = @ \cdot @ + @ \cdot @ + @ \cdot @ + @ \cdot @ = @",
            *(factor(number) for pair in pairs for number in pair),
            num(step.loss),
        )
        working = [two_by_two(step.matrix, self.tags), self._loss_table, total]
        return Frame(sentence, working if self.own is None else [*working, self.threshold.undo])

    @cached_property
    def _loss_table(self) -> Table:
        names = "a true negative", "a false alarm", "a miss", "a true positive"
        values = self.losses.ravel().tolist()
        cells = [
            Cell(n // 2, 1 + n % 2, f"Loss of {name}", setting="losses", values=values, slot=n)
            for n, name in enumerate(names)
        ]
        rows = [[tag, *map(in_full, row)] for tag, row in zip(self.tags, self.losses, strict=True)]
        return Table(["loss of each outcome", *self.tags], rows, cells=cells)

    def explain_case(self, model: Any, point: Array) -> Explanation:
        """The answer has no colour, as the step in view may have another threshold."""
        return Explanation(explained(model, point, self.problem, self.threshold.value).working)

    def own_panels(self) -> Iterator[Panel]:
        yield from self._panels.boards(self.last)
        yield from column_sheets(self.problem, self.settings)

    def threshold_notes(self) -> Iterator[Block]:
        yield from self.threshold.remarks(self.tags[1])
        if not self.is_binary:
            yield Note(f"{self.tags[1]} is the positive class, against all the others.")
        else:
            yield Note(f"{self.tags[1]} is the positive class.")
            yield Offer("Swap them", {"positive": "first" if self.problem.plus else "last"})
        if isinstance(self.last.model, Fitted) and not self.last.model.gives_probabilities:
            yield Note(
                f"{self.classifier.title} gives scores, here squashed into 0 to 1. They are not "
                "probabilities, so the threshold from the losses is only a guide."
            )

    def outcome(self) -> str:
        last = self.last
        return (
            f"At threshold {self.threshold.text}, {last.matrix.wrong:,} wrong of {self.judged}: "
            f"the loss is {num(last.loss)}. Area under the ROC curve {num(last.curves.area)}."
        )

    def findings(self) -> dict[str, Any]:
        last, curves = self.last, self.last.curves
        cheapest = None if self.threshold.span else least_loss_threshold(self.losses)
        return {
            "positive": self.problem.classes[self.positive],
            "threshold": last.threshold,
            "least_loss_threshold": cheapest,
            "matrix": last.matrix.counts.tolist(),
            "loss": last.loss,
            "roc_area": for_json(curves.area),
            "average_precision": for_json(curves.average_precision),
        }

    def program(self) -> programs.Program:
        return programs.costs(self.trial, self.threshold, self.classifier)
