"""The mean, the axes and the points' projections, on the plane."""

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.pca import Components
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.marks import (
    Arrow,
    AxisLine,
    Described,
    Dot,
    Group,
    Label,
    Mark,
    Path,
    Scatter,
    Style,
    described_as_spoiler,
)
from chalkstep.vocabulary.text import fixed, listed, num, vec


def pair_of(problem: Problem) -> list[int]:
    """Returns the two inputs between which an axis is turned: those drawn, or else the first."""
    return list(dict.fromkeys([*problem.plan.axes, 0, 1]))[:2]


class AxesPicture:
    def __init__(
        self, problem: Problem, plane: Plane | None, model: Components, colours: Array
    ) -> None:
        self.problem, self.plane, self.model, self.colours = problem, plane, model, colours
        self.mean, self.width = model.mean, len(model.mean)

    def places(self, X: Array) -> Array:
        """Returns where one point, or each of many, is drawn."""
        height = self.plane.window[1].mean() if self.plane else 0.0
        points = self.plane.project(X) if self.plane else X[..., :1]
        return points if points.shape[-1] == 2 else np.insert(points, 1, height, axis=-1)

    def cross(self) -> list[Mark]:
        x, y = self.places(self.mean)
        return [AxisLine(x=x, style="margin"), AxisLine(y=y, style="margin")]

    def line(self, u: Array, style: Style) -> Path:
        scale = self.problem.scale[pair_of(self.problem)[0]]
        reach = np.ptp(self.plane.window[0]) / scale if self.plane else 1
        return Path(self.places(self.mean + np.outer([-2 * reach, 2 * reach], u)), style)

    def kept_line(self) -> list[Mark]:
        return [self.line(self.model.directions[0], "margin")] if self.model.kept == 1 else []

    def arrows(self, number: int) -> list[Mark]:
        """Returns arrows for the first two and the last of this many components. Each is one
        standard deviation long."""
        tips = (
            self.mean
            + np.sqrt(self.model.variances)[:number, None] * self.model.directions[:number]
        )
        hub = self.places(self.mean)
        # On the plane of the first two, any other component points straight out of the screen.
        last = len(tips) - 1 if self.plane and self.plane.draws_columns else 0
        shown = sorted({*range(min(2, len(tips))), last})
        ends = [f"PC{j + 1} ends at {vec(self.places(tips[j]))}" for j in shown]
        words = f"From the mean at {vec(hub)}, {listed(ends)}."
        return [described_as_spoiler(words)] + [
            mark
            for j in shown
            for mark in (
                Arrow(hub, self.places(tips[j])),
                Label(self.places(tips[j]), f"PC{j + 1}"),
            )
        ]

    def projections(self, projections: Array, style: Style = "guide") -> list[Mark]:
        """Returns a hollow point for each projection, with a line to it from its own point."""
        if not self.plane:
            return []
        places = self.places(projections)
        if not self.plane.draws_columns and np.allclose(places, self.plane.places):
            return []
        weight = (0.5 if style == "change" else 0.8) / (1 if len(places) <= 120 else 2)
        sticks = [
            Path(pair, style, weight=weight)
            for pair in np.stack([self.plane.places, places], axis=1)
        ]
        return [Group(sticks), Scatter(places, self.colours, "hollow", 3)]

    def on_angle_chart(self, j: int) -> dict[str, list[Mark]] | None:
        """Returns component j's dot for the chart of variance by angle, if there is one."""
        if self.width != 2:
            return None
        across, up = self.model.directions[j]
        return at_angle(np.degrees(np.arctan2(up, across)) % 180, self.model.variances[j])


def at_angle(angle: float, variance: float) -> dict[str, list[Mark]]:
    """Returns an axis's dot on the chart of variance by angle."""
    words = Described(f"This axis is at {fixed(angle, 0)}°, with variance {num(variance)}.")
    return {"turning": [Dot([angle, variance]), words]}
