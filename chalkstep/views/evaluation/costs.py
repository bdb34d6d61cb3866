"""What does a mistake cost? A threshold, its curves, and a loss matrix."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step, Steps
from chalkstep.algorithms.evaluation import judging
from chalkstep.algorithms.evaluation.judging import Decided, Lowered, Priced, ThresholdStep
from chalkstep.algorithms.evaluation.metrics import (
    SAME_LOG_ODDS,
    least_loss_threshold,
    reaches,
    regrets,
)
from chalkstep.contract.predicting import Explanation
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Cell, Note, Offer, Table, formula
from chalkstep.vocabulary.frame import Frame, Role
from chalkstep.vocabulary.marks import NEUTRAL, Box, Dot, Handle, Mark, Path, Rings, Scatter, Text
from chalkstep.vocabulary.panels import Board, Panel
from chalkstep.vocabulary.questions import Quantity
from chalkstep.vocabulary.text import as_shown, count, factor, in_full, num

from .given_column import column_sheets
from .inquiry import OneFit, plain
from .matrix_working import numbers, two_by_two
from .picture import WRONG, Picture
from .reasons import explained
from .threshold import Threshold
from .trainer import Fitted, Trainer

UNIT = (-0.05, 1.05)
MOST_TOLD = 200


class Costs(OneFit):
    code: ClassVar[Sequence[Callable[..., Steps]]] = (judging.weigh_mistakes, judging.sweep)
    last: Decided

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        classes = len(problem.classes)
        self.positive = problem.plus
        other, self.is_binary = 1 - self.positive, classes == 2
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

    def explain_case(self, model: Any, point: Array) -> Explanation:
        """With no colour, as the threshold of the step in view may be another."""
        return Explanation(explained(model, point, self.problem, self.threshold.value).working)

    @cached_property
    def picture(self) -> Picture:
        return Picture(self.plane, max(1, len(self.test) // 3), self.answers_everywhere)

    def run(self, trainer: Trainer) -> Steps:
        rows = self.training, self.test
        return judging.weigh_mistakes(trainer.fit, *rows, self.positive, self.losses, self.own)

    def frame(self, number: int, step: Step[Any]) -> Frame:
        match step:
            case Lowered():
                frame = self._lowered(step)
            case Priced():
                frame = self._priced(step)
            case Decided():
                frame = self._decided(step)
            case _:
                return self.trained(step)
        marks, over = self._marks(step), self._over(step)
        return replace(frame, marks=marks, over=over, hollow=self.held.rows, roles=self._roles)

    @cached_property
    def _roles(self) -> list[Role]:
        if len(self.test) > MOST_TOLD:
            return self.roles
        texts = [f"{self._score(p)} for {self.tags[1]}" for p in self.last.scores]
        return [*self.roles, Role(self.test.rows, texts)]

    def _score(self, score: float) -> str:
        return f"score {num(score)}" if self.threshold.span else f"p = {num(score)}"

    def _heights(self, *shares: float) -> list[float]:
        """On the strip, as shares of the way up from the lowest possible score to the highest."""
        low, high = self.threshold.span or (0, 1)
        return [low + share * (high - low) for share in shares]

    def _lowered(self, step: Lowered) -> Frame:
        matrix = step.matrix
        (tn, fp), (fn, tp) = matrix.counts.tolist()
        sentence = (
            f"At threshold {num(step.threshold)}, the model finds {tp:,} of the {tp + fn:,} "
            f"{self.tags[1]}, with {count(fp, 'false alarm')}. Its true positive rate and false "
            "positive rate make one point of the ROC curve."
        )
        share = r"\text{%s} = \frac{@}{@ + @} = @"
        working = [
            two_by_two(matrix, self.tags),
            numbers(
                share % "TPR" + r", \quad " + share % "FPR",
                *(tp, tp, fn, matrix.recall[1], fp, fp, tn, matrix.type_one[1]),
            ),
            numbers(r"\text{precision} = @ / (@ + @) = @", tp, tp, fp, matrix.precision[1]),
        ]
        if step.model and num(step.threshold) in ("0", "1") and np.isfinite(z := self._level(step)):
            rounded = f"Here p only rounds to {num(step.threshold)}."
            working.append(Note(f"{rounded} Rows are ranked by log-odds, down to {num(z)}."))
        return Frame(sentence, working)

    @cached_property
    def _log_odds(self) -> Array:
        assert self.last.model
        return self.last.model.log_odds(self.test.X)

    def _level(self, step: Lowered) -> float:
        """Returns the step's threshold as log-odds."""
        return float(self._log_odds[step.curves.places == step.place].min())

    def _priced(self, step: Priced) -> Frame:
        alarm, miss = regrets(self.losses)
        facts = f"A false alarm costs {num(alarm)} more than the right answer; a miss, {num(miss)}."
        sentence = (
            f"{facts} So predicting {self.tags[1]} has the lower expected loss from "
            f"p = {num(step.threshold)} up."
        )
        balance = numbers(
            r"(1 - p) \cdot @ \le p \cdot @ \quad \text{when} \quad p \ge \frac{@}{@ + @} = @",
            *(alarm, miss, alarm, alarm, miss, step.threshold),
        )
        asked = f"{facts} From which probability is it cheaper to say positive?"
        worked = as_shown(alarm) / (as_shown(alarm) + as_shown(miss))
        question = Quantity(asked, ["p"], [step.threshold], [worked])
        area = Note(
            f"The ROC curve is complete. The area under it (AUC) is {num(step.curves.area)}."
        )
        return Frame(sentence, [self._loss_table, balance, area], questions=[question])

    def _decided(self, step: Decided) -> Frame:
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
        return Frame(sentence, [*working, *[self.threshold.undo] * (self.own is not None)])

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

    @cached_property
    def _field(self) -> Array:
        assert self.last.model
        return self.last.model.confidences(self.picture.nodes)[:, self.positive]

    @cached_property
    def _field_log_odds(self) -> Array:
        assert self.last.model
        return self.last.model.log_odds(self.picture.nodes)

    @cached_property
    def _even_boundary(self) -> Mark:
        return self.picture.outline(reaches(self._field, 0.5), "margin")

    def _marks(self, step: ThresholdStep) -> list[Mark]:
        if isinstance(step, Lowered):
            is_called = step.curves.places <= step.place
        else:
            is_called = reaches(step.scores, step.threshold)
        wrong = Rings(self.test.rows[is_called != self.truth], "change", WRONG)
        if not self.picture.draws:
            return [wrong]
        if isinstance(step, Lowered):
            called = self._field_log_odds >= self._level(step) - SAME_LOG_ODDS
        else:
            called = reaches(self._field, step.threshold)
        marks = [self.picture.shaded(self.colours[called.astype(int)]), wrong]
        if step.threshold != 0.5:
            marks += [self._even_boundary, *self.picture.caption("dashed: t = 0.5")]
        return marks

    def _over(self, step: ThresholdStep) -> dict[str, list[Mark]]:
        # A threshold beyond the strip stays within reach.
        (bottom, top), matrix = self._heights(*UNIT), step.matrix
        t = float(np.clip(step.threshold, bottom, top))
        strip: list[Mark] = [
            Box([*UNIT, t, top], int(self.colours[1]), 0.3),
            Path(np.column_stack([UNIT, (t, t)]), "focus"),
        ]
        if isinstance(step, Decided):
            strip.append(Handle("threshold", [t], [-1, 0], "t", height=0.5))
        recall, precision = matrix.recall[1], matrix.precision[1]
        return {
            "roc_strip": strip,
            "pr_strip": strip,
            "roc": [Dot([matrix.type_one[1], recall])],
            "pr": [] if np.isnan(precision) else [Dot([recall, precision])],
        }

    def own_panels(self) -> Iterator[Panel]:
        curves, window = self.last.curves, [UNIT, UNIT]
        roc = np.vstack([(0, 0), np.column_stack([curves.false_alarms, curves.recall])])
        marks: list[Mark] = [Path(np.array([(0.0, 0), (1, 1)]), "ghost"), Path(roc)]
        marks.append(Text((1, 0.06), f"AUC {num(curves.area)}", "right"))
        yield self._strip("roc_strip", "ROC curve")
        axes = ["false positive rate", "true positive rate"]
        yield Board("roc", "ROC curve", window, marks, axes=axes)
        # Each precision holds over the recall that it gained, as in average precision.
        recalls = np.append(0, curves.recall.repeat(2)[:-1])
        marks = [Path(np.column_stack([recalls, curves.precision.repeat(2)]))]
        marks.append(Text((0, 0.06), f"average {num(curves.average_precision)}", "left"))
        yield self._strip("pr_strip", "Precision and recall")
        yield Board("pr", "Precision and recall", window, marks, axes=["recall", "precision"])
        yield from column_sheets(self.problem, self.settings)

    def _strip(self, name: str, tab: str) -> Board:
        """Each test row at the height of its p: negatives on the left, positives on the right."""
        scatter = np.arange(len(self.test)) * 0.618 % 1
        places = np.column_stack([0.62 * self.truth + 0.38 * scatter, self.last.scores])
        points = Scatter(places, np.array(self.problem.colours)[self.test.y], "hollow", 3.5)
        label = num if self.threshold.span else self._score
        heights = (Text((-0.09, p), label(p), "right") for p in self._heights(0, 0.5, 1))
        foot, *window = self._heights(-0.16, -0.26, 1.09)
        sides = Text((0.19, foot), "negative"), Text((0.81, foot), "positive")
        marks = [Box([*UNIT, *self._heights(*UNIT)], style="guide"), points, *heights, *sides]
        return Board(name, tab, [(-0.48, 1.07), window], marks)

    def notes(self) -> Iterator[Block]:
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
        yield from super().notes()

    def outcome(self) -> str:
        last = self.last
        return (
            f"At threshold {self.threshold.text}, {last.matrix.wrong:,} wrong of {self.judged}: "
            f"the loss is {num(last.loss)}. Area under the ROC curve {num(last.curves.area)}."
        )

    def figures(self) -> dict[str, Any]:
        last, curves = self.last, self.last.curves
        return {
            "positive": self.problem.classes[self.positive],
            "threshold": last.threshold,
            "least_loss_threshold": None
            if self.threshold.span
            else least_loss_threshold(self.losses),
            "matrix": last.matrix.counts.tolist(),
            "loss": last.loss,
            "roc_area": plain(curves.area),
            "average_precision": plain(curves.average_precision),
        }
