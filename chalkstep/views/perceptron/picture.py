"""The line, its regions and its arrows, on the plane."""

from functools import cache

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.perceptron import Line
from chalkstep.preparing.plane import Plane
from chalkstep.vocabulary.marks import Arrow, Caption, Contour, Group, Mark, Polynomial, Regions
from chalkstep.vocabulary.text import num

from .wording import Wording


class LinePicture:
    def __init__(self, plane: Plane, wording: Wording, reach: Array) -> None:
        """`reach` is how far w goes below and above 0 on each axis: it sets the arrows' scale."""
        self.plane, self.learner, self.spelt = plane, wording.learner, wording.notation.text
        self.has_arrows = plane.has_two_inputs and len(self.learner.powers) == 2 and reach.any()
        if self.has_arrows:
            self.origin, self.shrink = self._arrow_frame(reach)
        self.of = cache(self._of)

    def _of(self, model: Line, line: Line) -> Group:
        """The model is shaded. It differs from the working line in the pocket and averaged runs."""
        colours = self.plane.problem.colours
        spread = float(np.abs(model.scores(self.learner.X)).mean())
        steepness = 2 / spread if spread else 1.0
        if not self.learner.is_binary:
            scores = [self._score(Line(w, b)) for w, b in zip(model.w, model.b, strict=True)]
            return Group([Regions(scores, colours, steepness)])
        score, sides = self._score(model), self.plane.problem.side_colours
        marks: list[Mark] = [Regions([score], sides, steepness)]
        if model is line:
            marks.append(Contour(score))
        else:
            marks += [Contour(score, "target"), Contour(self._score(line))]
        if self.has_arrows:
            marks.append(Arrow(self._tip(0 * line.w), self._tip(line.w), "model", self.spelt("$w")))
        if line.w.any():
            marks += self._arrow_scale()
        return Group(marks)

    def _arrow_scale(self) -> list[Mark]:
        if not self.has_arrows:
            return []
        scale = f" at {num(self.shrink)} × their length" if self.shrink != 1 else ""
        start = " from the middle" if self.origin.any() else ""
        return [Caption(f"arrows{start}{scale}")] if start or scale else []

    def update(self, before: Line, after: Line) -> list[Mark]:
        """The old line as a ghost, and the step from the old w to the new."""
        marks: list[Mark] = [Contour(self._score(before), "ghost")]
        if self.has_arrows:
            start, old, new = (self._tip(w) for w in (0 * after.w, before.w, after.w))
            marks += [
                Arrow(start, old, "ghost"),
                Arrow(old, new, "change", self.spelt("${rate}yx")),
            ]
        return marks if after.w.any() else [*marks, *self._arrow_scale()]

    def _score(self, line: Line) -> Polynomial:
        return self.plane.polynomial(line.w, float(line.b), self.learner.powers)

    def _tip(self, w: Array) -> list[float]:
        return self.plane.place(self.origin + self.shrink * w)

    def _arrow_frame(self, reach: Array) -> tuple[Array, float]:
        """Where arrows start (the middle, if the origin leaves them no room), and their scale."""
        low, high = self.plane.problem.to_model(self.plane.window.T)

        def fit_from(start: Array) -> float:
            room = np.array([start - low, high - start])
            return 0.95 / float((reach / room).max()) if room.min() > 0 else 0.0

        middle = (low + high) / 2
        origin = np.zeros(2) if fit_from(np.zeros(2)) > fit_from(middle) / 4 else middle
        fit = fit_from(origin)
        if 0.95 <= fit <= 8:
            return origin, 1.0
        decade = 10 ** np.floor(np.log10(fit))
        return origin, float(max(m * decade for m in (1, 2, 2.5, 5) if m * decade <= fit * 1.001))
