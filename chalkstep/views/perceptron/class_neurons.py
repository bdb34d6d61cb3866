"""The model's picture for several classes: a neuron for each, with a bar for its score."""

from functools import cache, lru_cache

import numpy as np

from chalkstep.algorithms.perceptron import Checked, Line, PerceptronStep, Updated
from chalkstep.models.boards import UNIT_SQUARE, curve, fitted, line_at, shapes, terse
from chalkstep.vocabulary.marks import PALE, SOLID, Box, Group, Mark, Path, Style, Text
from chalkstep.vocabulary.panels import Board

from .inputs import LEFT, RAISED, Inputs
from .neuron import HEADING, NAME, TAB
from .wording import Wording

MOST_CLASSES = 6
TOP, BOTTOM = 0.9, 0.07
BODIES, ZERO, HALF_WIDTH = 0.59, 0.81, 0.18


class ClassNeurons:
    def __init__(self, wording: Wording, final: Line) -> None:
        self.problem, self.learner = wording.problem, wording.learner
        self.inputs = Inputs(wording, final, TOP, BOTTOM, room=0.37)
        self.first = tuple(range(min(len(self.problem.classes), MOST_CLASSES)))
        pitch = (TOP - BOTTOM) / len(self.first)
        self.heights = [round(TOP - pitch * (n + 0.5), 3) for n in self.first]
        # Places are rounded, so that these marks recur and a film sends each of them once.
        self._bar, self._heading = cache(self._new_bar), cache(self._new_heading)
        self._wire, self._nodes = cache(self._new_wire), cache(self._new_nodes)
        # All the checks between two updates show the same weights, which are sent once.
        self._wiring = lru_cache(maxsize=2)(self._new_wiring)

    def board(self) -> Board:
        hidden = len(self.problem.classes) - len(self.first)
        key = f"and {hidden:,} more classes" if hidden else "thick: a large weight; dashed: below 0"
        describes = "A neuron for each class, with weights of its own. The highest score wins."
        marks = [Text((0.5, line_at(11)), key, style="guide")]
        return Board(NAME, TAB, UNIT_SQUARE, marks, describes=describes)

    def at(self, step: PerceptronStep) -> list[Mark]:
        if isinstance(step, Checked | Updated):
            return self._example(step)
        heading = Text(HEADING, "One neuron for each class")
        return [self._wiring(step.line, self.first), self.inputs.of(None), heading]

    def _example(self, step: Checked | Updated) -> list[Mark]:
        """Shows the example's scores. Those of its own class and its closest rival are written."""
        own = int(self.learner.y[step.i])
        rival = self.learner.rival(step.before if isinstance(step, Updated) else step.line, step.i)
        others = [c for c in self.first if c not in (own, rival)]
        shown = tuple(sorted([own, rival, *others][:MOST_CLASSES]))
        scores = step.line.scores(self.inputs.X[step.i])[list(shown)].tolist()
        unit = HALF_WIDTH / (max(map(abs, scores)) or 1)
        style: Style = "focus" if isinstance(step, Checked) and not step.mistake else "change"
        marks: list[Mark] = [self._wiring(step.line, shown), self.inputs.of(step.i)]
        for c, score, height in zip(shown, scores, self.heights, strict=True):
            marks.append(self._bar(c, round(ZERO + unit * score, 2), height, c in (own, rival)))
            if c in (own, rival):
                at = 0.99, round(height + RAISED, 3)
                marks.append(Text(at, terse(score), "right", style if c == own else "model"))
        verdict = ": updated"
        if isinstance(step, Checked):
            verdict = ": a mistake" if step.mistake else ": right"
        return [*marks, self._heading(step.i, verdict, style)]

    def _new_bar(self, c: int, end: float, height: float, is_solid: bool) -> Box:
        edges = ZERO, end, height - 0.04, height + 0.005
        return Box(edges, self.problem.colours[c], SOLID if is_solid else PALE)

    def _new_heading(self, i: int, verdict: str, style: Style) -> Text:
        point, tag = self.problem.point(i), self.problem.tags[self.learner.y[i]]
        return Text(HEADING, fitted(f"Scores of {point}, {tag}", 1, verdict), style=style)

    def _new_wiring(self, line: Line, shown: tuple[int, ...]) -> Group:
        wires = [
            self._wire(row, place, self.problem.colours[c], self.inputs.thickness(weight))
            for place, c in enumerate(shown)
            for row, weight in enumerate(self.inputs.weights(line.w[c], line.b[c]))
        ]
        return Group([*wires, self._nodes(shown)])

    def _new_wire(self, row: int, place: int, colour: int, thickness: int) -> Path:
        points = curve((0.39, self.inputs.heights[row]), (BODIES, self.heights[place]))
        if not thickness:
            return Path(points, "guide", weight=0.5)
        style: Style = "model" if thickness > 0 else "ghost"
        return Path(points, style, colour=colour, weight=0.2 + 0.22 * abs(thickness))

    def _new_nodes(self, shown: tuple[int, ...]) -> Group:
        leads = [Path(np.array([(LEFT, y), (0.39, y)]), "guide") for y in self.inputs.heights]
        places = [(BODIES, height) for height in self.heights]
        bodies = shapes(places, [self.problem.colours[c] for c in shown], 10)
        names = [
            Text((BODIES + 0.03, y + RAISED), fitted(self.problem.classes[c], 0.16), "left")
            for c, y in zip(shown, self.heights, strict=True)
        ]
        leads += [
            Path(np.array([(ZERO, y - 0.05), (ZERO, y + 0.015)]), "guide") for y in self.heights
        ]
        return Group([*leads, *self.inputs.fixed(), bodies, *names])
