"""The ROC and precision-recall curves, each beside a strip of the scores and their threshold."""

from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.evaluation.judging import Decided, ThresholdStep
from chalkstep.settings import Extent
from chalkstep.vocabulary.marks import (
    Box,
    Dot,
    Handle,
    Mark,
    Path,
    Scatter,
    Text,
    described_as_spoiler,
)
from chalkstep.vocabulary.panels import Board, Panel
from chalkstep.vocabulary.text import count, num

UNIT = (-0.05, 1.05)
# Steps of this size spread the points evenly across their side of the strip.
GOLDEN_RATIO = 0.618


class ThresholdPanels:
    """`is_positive` and `colours` are those of the test rows. Scores that are not probabilities
    have a `span`."""

    def __init__(
        self, is_positive: Array, colours: Array, positive_colour: int, span: Extent | None
    ) -> None:
        self.is_positive, self.colours = is_positive, colours
        self.positive_colour, self.span = positive_colour, span

    def boards(self, last: Decided) -> Iterator[Panel]:
        curves, window = last.curves, [UNIT, UNIT]
        roc = np.vstack([(0, 0), np.column_stack([curves.false_alarms, curves.recall])])
        marks: list[Mark] = [Path(np.array([(0.0, 0), (1, 1)]), "ghost"), Path(roc)]
        marks.append(Text((1, 0.06), f"AUC {num(curves.area)}", "right"))
        marks.append(described_as_spoiler(f"The area under it is {num(curves.area)}."))
        yield self._strip("roc_strip", "ROC curve", last.scores)
        axes = ["false positive rate", "true positive rate"]
        words = "The curve has the true against the false positive rate, at every threshold."
        yield Board("roc", "ROC curve", window, marks, axes=axes, describes=words)
        # Each precision holds over the recall that it gained, as in average precision.
        recalls = np.append(0, curves.recall.repeat(2)[:-1])
        marks = [Path(np.column_stack([recalls, curves.precision.repeat(2)]))]
        marks.append(Text((0, 0.06), f"average {num(curves.average_precision)}", "left"))
        marks.append(
            described_as_spoiler(f"The average precision is {num(curves.average_precision)}.")
        )
        words = "The curve has precision against recall, at every threshold."
        yield self._strip("pr_strip", "Precision and recall", last.scores)
        yield Board(
            "pr",
            "Precision and recall",
            window,
            marks,
            axes=["recall", "precision"],
            describes=words,
        )

    def marks_at(self, step: ThresholdStep) -> dict[str, list[Mark]]:
        """Returns what each panel shows of this step's threshold."""
        (bottom, top), matrix = self._heights(*UNIT), step.matrix
        # A threshold beyond the strip is drawn at its edge, so that it can be dragged back.
        t = float(np.clip(step.threshold, bottom, top))
        strip: list[Mark] = [
            Box([*UNIT, t, top], self.positive_colour, 0.3),
            Path(np.column_stack([UNIT, (t, t)]), "focus"),
            described_as_spoiler(f"The threshold is {num(step.threshold)}."),
        ]
        if isinstance(step, Decided):
            strip.append(
                Handle(
                    "threshold",
                    [t],
                    [-1, 0],
                    "t",
                    height=0.5,
                    name="The threshold t",
                    prompt="Drag the threshold",
                )
            )
        recall, precision = matrix.recall[1], matrix.precision[1]
        false_alarms = matrix.type_one[1]
        on_roc = f"Here, the true positive rate is {num(recall)} and the false {num(false_alarms)}."
        on_pr = f"Here, precision is {num(precision)} and recall {num(recall)}."
        return {
            "roc_strip": strip,
            "pr_strip": strip,
            "roc": [Dot([false_alarms, recall]), described_as_spoiler(on_roc)],
            "pr": []
            if np.isnan(precision)
            else [Dot([recall, precision]), described_as_spoiler(on_pr)],
        }

    def _strip(self, name: str, tab: str, scores: Array) -> Board:
        """Puts each test row at its score's height: negatives left, and positives right."""
        spread = np.arange(len(scores)) * GOLDEN_RATIO % 1
        places = np.column_stack([np.where(self.is_positive, 0.62, 0) + 0.38 * spread, scores])
        points = Scatter(places, self.colours, "hollow", 3.5)
        heights = (
            Text((-0.09, p), num(p) if self.span else f"p = {num(p)}", "right")
            for p in self._heights(0, 0.5, 1)
        )
        foot, *window = self._heights(-0.16, -0.26, 1.09)
        sides = Text((0.19, foot), "negative"), Text((0.81, foot), "positive")
        marks = [Box([*UNIT, *self._heights(*UNIT)], style="guide"), points, *heights, *sides]
        for side, own in ("negative", ~self.is_positive), ("positive", self.is_positive):
            if own.any():
                reach = f"from {num(scores[own].min())} to {num(scores[own].max())}"
                marks.append(
                    described_as_spoiler(
                        f"The scores of {count(int(own.sum()), side)} run {reach}."
                    )
                )
        words = "Each test row is drawn at the height of its score."
        return Board(name, tab, [(-0.48, 1.07), window], marks, describes=words)

    def _heights(self, *shares: float) -> list[float]:
        """Returns the scores that lie these shares of the way from the lowest to the highest."""
        low, high = self.span or (0, 1)
        return [low + share * (high - low) for share in shares]
