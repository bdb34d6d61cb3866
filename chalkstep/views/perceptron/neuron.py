"""The model's picture for two classes: the neuron, and under it the sum, laid end to end."""

from functools import cache, cached_property, lru_cache
from itertools import accumulate

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.perceptron import Checked, Line, Passed, PerceptronStep, Updated
from chalkstep.vocabulary.boards import curve, fitted, line_at, lined_board, shapes, terse
from chalkstep.vocabulary.marks import (
    NEUTRAL,
    Arrow,
    Box,
    Described,
    Group,
    Mark,
    Path,
    Scatter,
    Style,
    Text,
)
from chalkstep.vocabulary.panels import Board
from chalkstep.vocabulary.text import count, subscript

from .inputs import LEFT, RAISED, Inputs
from .wording import Wording

NAME, TAB = "neuron", "Neuron"
HEADING = 0.5, line_at(0)
# The scores run across a band at the foot, with zero in the middle.
BAND_BOTTOM, HALF_WIDTH = 0.085, 0.36
# With more terms than this, the band has no room to name them.
MOST_NAMED = 3
MOST_POINTS = 400


class Neuron:
    def __init__(self, wording: Wording, final: Line) -> None:
        self.wording, self.problem, self.learner = wording, wording.problem, wording.learner
        is_small = len(self.learner.powers) + wording.settings.intercept <= MOST_NAMED
        self.band_top = 0.45 if is_small else 0.3
        self.inputs = inputs = Inputs(wording, final, 0.87, self.band_top, room=0.39)
        middle = round(float(np.mean(inputs.heights)), 3)
        self.body, self.output = (0.83, middle), (0.965, middle)
        self.sides = 1 - self.problem.plus, self.problem.plus
        self.colours = self.problem.side_colours
        w, b = wording.weight_facts(final)
        self.names = [
            *(w.names[j] for j in inputs.shown.tolist()),
            *([""] if len(inputs.rest) else []),
        ]
        self.names += b.names
        slots = len(self.names) + 1
        lanes = self.band_top - (self.band_top - BAND_BOTTOM) * (np.arange(slots) + 0.5) / slots
        terms = [f"{name}x{subscript(n)}" for n, name in enumerate(w.names, 1)] + list(b.names)
        named = zip(terms, lanes.tolist(), strict=False) if is_small else ()
        self._terms = Group([Text((0.01, lane), term, "left") for term, lane in named])
        *self._lanes, self._foot = lanes.round(3).tolist()
        answers = [
            *(shapes([self.output], [colour], 9) for colour in self.colours),
            Text(self.output, "?"),
        ]
        self._outputs = [Group([answer, self._terms]) for answer in answers]
        # Places are rounded, so that these marks recur and a film sends each of them once.
        self._wire, self._arrow = cache(self._new_wire), cache(self._new_arrow)
        self._shape = cache(self._new_shape)
        # All the checks between two updates show the same weights, which are sent once.
        self._weights = lru_cache(maxsize=2)(self._new_weights)

    def board(self) -> Board:
        minus, plus = (self.problem.tags[c] for c in self.sides)
        foot = line_at(11)
        marks = [
            Box((0, 0.5, BAND_BOTTOM, self.band_top), self.colours[0], 0.3),
            Box((0.5, 1, BAND_BOTTOM, self.band_top), self.colours[1], 0.3),
            Path(np.array([(0.5, BAND_BOTTOM), (0.5, self.band_top)])),
            Text((0.01, foot), fitted(f"← {minus}", 0.36), "left"),
            Text((0.5, foot), "score 0", style="guide"),
            Text((0.99, foot), fitted(plus, 0.36, " →"), "right"),
            Arrow(np.add(self.body, (0.025, 0)), np.add(self.output, (-0.04, 0)), "guide"),
        ]
        describes = (
            "The perceptron as a neuron. It multiplies each feature by a weight and adds them up. "
            f"A score above 0 says {plus}, and one below says {minus}."
        )
        return lined_board(NAME, TAB, marks, describes)

    def at(self, step: PerceptronStep) -> list[Mark]:
        if isinstance(step, Checked):
            return [self._weights(step.line), *self._example(step)]
        if isinstance(step, Updated):
            return [self._new_weights(step.line, "change"), *self._example(step)]
        marks = [self._weights(step.line), self.inputs.of(None)]
        if isinstance(step, Passed):
            return [*marks, self._every_point(step.line)]
        return [*marks, Text(HEADING, "Each feature times its weight, added up")]

    def _new_weights(self, line: Line, style: Style = "model") -> Group:
        wires, labels = [], []
        for row, weight in enumerate(self.inputs.weights(line.w, line.b)):
            wires.append(self._wire(row, self.inputs.thickness(weight)))
            if weight is not None:
                at = 0.45, round(self.inputs.heights[row] + RAISED, 3)
                labels.append(Text(at, f"{self.names[row]} = {terse(weight)}", "left", style))
        return Group([*wires, self._nodes, *labels])

    @cached_property
    def _nodes(self) -> Group:
        body = Scatter(np.array([self.body]), np.array([NEUTRAL]), "hollow", 17)
        return Group([*self.inputs.fixed(), body, Text(self.body, "Σ")])

    def _new_wire(self, row: int, thickness: int) -> Path:
        """A wire has the colour of the class that a larger input would favour."""
        height = self.inputs.heights[row]
        points = np.vstack([(LEFT, height), curve((0.7, height), self.body)])
        if not thickness:
            return Path(points, "guide")
        return Path(points, colour=self.colours[thickness > 0], weight=0.5 + 0.25 * abs(thickness))

    def _example(self, step: Checked | Updated) -> list[Mark]:
        """Lays the example's products end to end, and puts its shape where they finish."""
        line, x, point = step.line, self.inputs.X[step.i], self.problem.point(step.i)
        label = int(self.learner.y[step.i])
        score = float(label * step.margin if isinstance(step, Checked) else line.scores(x))
        totals = [0.0, *accumulate(self.inputs.products(line, x)[:-1]), score]
        unit = HALF_WIDTH / (max(map(abs, totals)) or 1)
        ends = [round(0.5 + unit * total, 2) for total in totals]
        marks: list[Mark] = [self.inputs.of(step.i), self._output(score)]
        marks += map(self._arrow, ends, ends[1:], self._lanes)
        marks.append(self._shape(ends[-1], self.colours[label > 0]))
        if isinstance(step, Updated):
            heading = f"Updated: {point} now scores {terse(score)}"
            return [*marks, Text(HEADING, heading, style="change"), Described(f"{heading}.")]
        verdict = "a mistake" if step.mistake else "right"
        heading = f"{point.capitalize()} scores {terse(score)}: {verdict}"
        return [*marks, Text(HEADING, heading, style="change" if step.mistake else "focus")]

    def _new_arrow(self, start: float, end: float, lane: float) -> Arrow:
        return Arrow((start, lane), (end, lane))

    def _new_shape(self, across: float, colour: int) -> Scatter:
        return shapes([(across, self._foot)], [colour], 8)

    def _output(self, score: float) -> Group:
        if score == 0:
            return self._outputs[{"negative": 0, "positive": 1, "mistake": 2}[self.learner.zero]]
        return self._outputs[score > 0]

    def _every_point(self, line: Line) -> Group:
        """Places the training points by their scores, which would answer Predict's questions."""
        scores, is_plus = line.scores(self.inputs.X), self.learner.y > 0
        rows = np.unique(np.linspace(0, len(scores) - 1, MOST_POINTS).round().astype(int))
        across = 0.5 + 0.47 * scores[rows] / (abs(scores).max() or 1)
        places = np.column_stack([across, _spread(rows, BAND_BOTTOM + 0.03, self.band_top - 0.03)])
        dots = shapes(places, np.take(self.colours, is_plus[rows]), 5 if len(rows) < 100 else 3)
        heading = "The weights, and every point's score"
        if len(rows) < len(scores):
            heading = f"The scores of {len(rows):,} of {len(scores):,} points"
        above = count(int((scores > 0).sum()), "point")
        said = f"With {self.wording.equations(line)}, the score is above 0 for {above}."
        return Group([dots, Text(HEADING, heading), Described(said)], spoiler=True)


def _spread(rows: Array, low: float, high: float) -> Array:
    """Gives each row a height of its own. Steps of the golden ratio keep neighbours apart."""
    return np.asarray(low + (high - low) * (rows * 0.618034 % 1))
