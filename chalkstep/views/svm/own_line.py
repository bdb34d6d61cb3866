"""A line that the user drags, and its margin beside the widest possible."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from chalkstep.algorithms.core.recorder import final_model
from chalkstep.algorithms.core.settings import Numbers, write_number
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.numerics.separability import is_separable
from chalkstep.algorithms.svm.finishing import WorkLimit
from chalkstep.algorithms.svm.machine import SMO_NOISE, Machine
from chalkstep.algorithms.svm.multiclass import train
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import Block, Note, Offer, formula
from chalkstep.vocabulary.marks import Caption, Contour, Group, Handle, Mark, Path, Rings
from chalkstep.vocabulary.panels import Sheet
from chalkstep.vocabulary.prose import FromPoint, point, say
from chalkstep.vocabulary.text import count, in_full, num, percent

from .rules import PLAIN
from .wording import row_number, violators

SETTING = "line"
# The run that finds the widest margin is not shown, so it hands over after few pairs.
PAIRS = 100
PUT_AWAY = Offer("Put my line away", {SETTING: ""})


class Placed(NamedTuple):
    """A line through `start`, in the model's units. Each training point's distance from it is
    above 0 on the side of its own class."""

    start: Array
    normal: Array
    distances: Array


def placed(line: Numbers, problem: Problem, y: Array) -> Placed | None:
    """Returns the line through two points, or nothing if they coincide."""
    start, end = problem.to_model(np.reshape(line, (2, 2)))
    length = float(np.hypot(*(end - start)))
    if length == 0:
        return None
    normal = np.array([start[1] - end[1], end[0] - start[0]]) / length
    distances = y * ((problem.X - start) @ normal)
    distances[abs(distances) < SMO_NOISE * length] = 0
    # Either side may be the positive one: take whichever gets more points right.
    if (distances < 0).sum() > (distances > 0).sum():
        distances = -distances
    return Placed(start, normal, distances)


class OwnLine:
    def __init__(self, plane: Plane, final: Machine, limit: WorkLimit) -> None:
        self.plane, self.problem = plane, plane.problem
        self.final, self.limit = final, limit
        self.judged = lru_cache(maxsize=2)(self._judged)

    def sheet(self) -> Sheet:
        invitation = Note("Can you find the widest margin by eye? Drag a line by its two handles.")
        offer = Offer("Drag your own line", {SETTING: ",".join(map(write_number, self._start()))})
        return Sheet(SETTING, "Your line", [invitation, offer])

    def _start(self) -> list[float]:
        """Returns the ends of a vertical line between the middles of the two classes."""
        points, y = self.problem.points[self.problem.train], self.problem.y
        x = (points[y == 0, 0].mean() + points[y == 1, 0].mean()) / 2
        bottom, top = self.plane.window[1] @ np.array([(0.8, 0.2), (0.2, 0.8)])
        ends = np.array([(x, bottom), (x, top)])
        return [
            float(f"{v:.12g}") for v in (np.round(ends / self.plane.grain) * self.plane.grain).flat
        ]

    def _judged(self, line: Numbers) -> tuple[Group, list[Block]]:
        if len(line) != 4:
            return Group([]), [Note("A line needs four numbers: x and y of two points."), PUT_AWAY]
        handles = [
            Handle(SETTING, line, slots, name=f"End {end} of your line", prompt="Drag your line")
            for end, slots in enumerate([(0, 1), (2, 3)], 1)
        ]
        if not (found := placed(line, self.problem, self.final.problem.y)):
            return Group(handles), [Note("Pull the two handles apart to make a line."), PUT_AWAY]
        start, normal, distances = found
        score = self.plane.polynomial(normal, float(-normal @ start))
        wrong, nearest = np.flatnonzero(distances <= 0), int(distances.argmin())
        marks: list[Mark] = [Contour(score, "focus")]
        if len(wrong):
            verdict = f"Your line has {count(len(wrong), 'point')} on the wrong side or on it"
            working: list[Block] = [Note(f"{verdict}, so it has no margin.")]
            marks.append(Rings(self.problem.train[wrong], role="not on its own side of your line"))
        else:
            reach = float(distances[nearest])
            verdict = f"Your margin is {num(2 * reach)}{self._share(2 * reach)}"
            number = row_number(self.problem, self.final.problem, nearest)
            working = [
                formula(
                    r"\text{your margin} = 2 \cdot @ = @",
                    FromPoint(num(reach), number),
                    num(2 * reach),
                ),
                Note(say("No point is nearer than ", point(number), f". {verdict}.")),
            ]
            ring = Rings([self.problem.train[nearest]], role="no point is nearer to your line")
            marks += [self._band(start, normal, reach), ring]
        marks += [Caption(verdict.lower()), *handles]
        return Group(marks), [*working, *self._optimum(), PUT_AWAY]

    def _band(self, start: Array, normal: Array, reach: float) -> Path:
        corners = self.problem.to_model(self.plane.window.T)
        along = 2 * np.linalg.norm(corners - start, axis=1).max() * normal[::-1] * (1, -1)
        turns = np.array([(1, 1), (1, -1), (-1, -1), (-1, 1), (1, 1)])
        outline = start + turns @ np.array([along, reach * normal])
        return Path(self.problem.to_data(outline), "target", filled=True)

    def _share(self, width: float) -> str:
        if not (self._widest and self._widest.is_exact):
            return ""
        return f", {percent(width / self._widest.width)} of the widest"

    def _optimum(self) -> Iterator[Block]:
        if self._widest is None:
            yield Note("No line separates these classes, so every line has some point wrong.")
        elif self._widest.is_exact:
            yield PLAIN.formula(r"\text{widest possible} = $width = @", num(self._widest.width))
        else:
            yield Note("The widest possible margin is too thin to compute.")
        if np.isfinite(self.final.problem.C) and (inside := len(violators(self.final))):
            C, width = in_full(self.final.problem.C), self.final.width
            margin = f"margin is {num(width)} wide" if np.isfinite(width) else "w is 0"
            slack = f"it accepts slack at {count(inside, 'point')}"
            yield Note(f"At C = {C} the SVM's {margin}, and {slack}.")

    @cached_property
    def _widest(self) -> Machine | None:
        """The hard-margin optimum, if there is one."""
        binary = self.final.problem
        if self.final.is_exact and self.final.alpha.max() < binary.C:
            return self.final
        if is_separable(binary.X, binary.y) is False:
            return None
        machine: Machine = final_model(train([replace(binary, C=np.inf)], 2, PAIRS, self.limit))
        return machine
