"""The model on the stage."""

from functools import cached_property

import numpy as np

from chalkstep.algorithms.core.steps import Array, Stop
from chalkstep.algorithms.gradient_descent.descent import DescentStep, Stopped, Updated
from chalkstep.algorithms.preparation.polynomials import Basis
from chalkstep.models.descent.learner import Optimum
from chalkstep.preparing.plane import Plane
from chalkstep.vocabulary.marks import (
    AxisLine,
    Box,
    Caption,
    Contour,
    Curve,
    Group,
    Label,
    Mark,
    Polynomial,
    Regions,
    Style,
)

from .setup import Setup
from .starting_line import handles_of

PLACES_TRIED = 100


class FitPicture:
    """Draws the fitted curve or regions, and the best fit behind them."""

    def __init__(self, setup: Setup, plane: Plane, optimum: Optimum | None) -> None:
        self.setup, self.plane, self.optimum = setup, plane, optimum
        self.powers = [[*row, 0][:2] for row in setup.basis.powers.tolist()]

    @property
    def legend(self) -> str:
        """A sentence that says how to read the picture."""
        if self.setup.kind == "linear":
            return "Each stick is one point's error."
        if self.setup.has_sigmoid and not self.plane.has_two_inputs:
            return f"Its height is the probability of {self.setup.problem.tags[1]}."
        return "Shading shows the predicted class."

    def of(self, step: DescentStep) -> list[Mark]:
        has_arrived = isinstance(step, Stopped) and step.reason is Stop.CONVERGED
        marks = self._model(step.model, is_best=has_arrived)
        if isinstance(step, Updated):
            return [*self._outline(self.setup.basis, step.measured.model, "ghost"), *marks]
        return marks

    def _model(self, theta: Array, is_best: bool) -> list[Mark]:
        setup, colours = self.setup, self.setup.problem.colours
        scores = self._scores(setup.basis, theta)
        behind = [self._backdrop, self._start, *([] if is_best else [self._best])]
        if setup.kind == "linear":
            return [*behind, Curve(scores[0], residuals=True), *self._whereabouts(theta)]
        if setup.kind == "softmax":
            return [*behind, Regions(scores, colours)]
        marks = [*behind, Regions(scores, setup.problem.side_colours, level=setup.settings.cutoff)]
        if setup.is_hinge:
            marks += [Contour(scores[0], "margin", side) for side in (-1, 1)]
        if self.plane.has_two_inputs or setup.is_hinge:
            return [*marks, Contour(scores[0], "model", setup.settings.cutoff)]
        marks.append(Contour(scores[0], "margin", setup.settings.cutoff))
        return [*marks, *self._outline(setup.basis, theta, "model")]

    def _outline(self, basis: Basis, theta: Array, style: Style) -> list[Mark]:
        setup = self.setup
        if setup.kind == "softmax":
            return []
        if self.plane.has_two_inputs or setup.is_hinge:
            return [Contour(self._scores(basis, theta)[0], style, setup.settings.cutoff)]
        logistic = setup.kind == "logistic"
        # The sigmoid always rises towards the class that is drawn on top.
        (score,) = self._scores(basis, -theta if logistic and not setup.problem.plus else theta)
        return [Curve(score, style, sigmoid=logistic)]

    def _scores(self, basis: Basis, theta: Array) -> list[Polynomial]:
        shift, scale = [*basis.shift.tolist(), 0.0][:2], [*basis.scale.tolist(), 1.0][:2]
        rows = basis.in_powers_of_z(theta)
        return [Polynomial(shift, scale, self.powers, row[1:], float(row[0])) for row in rows]

    def _whereabouts(self, theta: Array) -> list[Mark]:
        """Says where a line has gone, if none of it is in view."""
        with np.errstate(over="ignore", invalid="ignore"):
            heights = self.setup.objective.scores(theta, self._features_across)
        bottom, top = self.plane.window[1]
        side = "below" if heights.max() < bottom else "above" if heights.min() > top else ""
        text = f"the {self.setup.shape_name} is {side} the picture"
        return [Caption(text, "change")] if side else []

    @cached_property
    def _features_across(self) -> Array:
        left, right = self.plane.window[0]
        return self.setup.basis.features(np.linspace(left, right, PLACES_TRIED)[:, None])

    @cached_property
    def _best(self) -> Group:
        optimum = self.optimum
        if optimum and (best := self._outline(optimum.basis, optimum.weights, "target")):
            caption = Caption("dotted: the best fit", "target", screen_only=True)
            return Group([*best, caption], spoiler=True)
        return Group([])

    @cached_property
    def _start(self) -> Group:
        """A faint copy of the starting model, if it has handles."""
        if not (handles := handles_of(self.setup, self.plane)):
            return Group([])
        line = self._outline(self.setup.basis, self.setup.learner.start, "guide")
        return Group([*line, *handles])

    @cached_property
    def _backdrop(self) -> Group:
        setup, marks = self.setup, list[Mark]()
        if setup.has_sigmoid and not self.plane.has_two_inputs:
            threshold = setup.settings.threshold
            marks.append(
                AxisLine(y=threshold if setup.problem.plus else 1 - threshold, style="margin")
            )
            right, plus = self.plane.window[0, 1], setup.problem.plus
            marks += [
                Label([right, y], f"{setup.output_name} = {y if plus else 1 - y}", "guide")
                for y in (0, 1)
            ]
        if setup.kind == "linear" and setup.settings.degree > 1:
            marks += self._extrapolation()
        return Group(marks)

    def _extrapolation(self) -> list[Mark]:
        low, high = float(self.setup.points.min()), float(self.setup.points.max())
        (left, right), (_, top) = self.plane.window.tolist()
        sides = (-np.inf, low), (high, np.inf)
        wider = (left + low) / 2 if low - left > right - high else (high + right) / 2
        return [
            *(Box(self.plane.clipped([*side, -np.inf, np.inf]), depth=0.3) for side in sides),
            Label([wider, top], "extrapolation", "guide"),
        ]
