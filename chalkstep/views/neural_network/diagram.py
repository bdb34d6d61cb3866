"""The network between epochs. Where the inputs make a plane, each unit's box holds a small
picture of its output."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.preparing.plane import Plane
from chalkstep.vocabulary.marks import (
    NEUTRAL,
    Box,
    Curve,
    Group,
    Inset,
    Mark,
    Polynomial,
    Regions,
    Score,
    Text,
)
from chalkstep.vocabulary.panels import Board, padded
from chalkstep.vocabulary.text import GLYPHS, subscript

from .picture import NetworkPicture, powers_on
from .setup import Setup
from .tables import MOST_TERMS
from .wiring import HEAD, HEAVY_WEIGHT, SIGNS, WIDTH, Wiring, key

LARGEST_PICTURE = 0.26
PLAIN_BOX = 0.08
DEPTH = 2.6
STEEPNESS = {"sigmoid": 5.0, "tanh": 3.0, "relu": 1.5}


class Diagram:
    def __init__(self, setup: Setup, plane: Plane | None) -> None:
        self.setup, self.plane, self.network = setup, plane, setup.network
        side = LARGEST_PICTURE if plane else PLAIN_BOX
        self.wiring = Wiring(setup, side, side, is_square=True)
        self.boxes = self.wiring.boxes

    def board(self) -> Board:
        return Board("network", "Network", [[0, WIDTH], [0, 1]], equal=True, poses=True)

    def at_rest(self, theta: Array, picture: NetworkPicture | None) -> list[Mark]:
        lines = [
            line
            for layer, (_, W) in enumerate(self.network.layers(theta), 1)
            for line in self.wiring.lines(layer, W / HEAVY_WEIGHT)
        ]
        return [*lines, *self._units(picture), self._fixtures]

    def _units(self, picture: NetworkPicture | None) -> Iterator[Mark]:
        if picture is None:
            yield self._plain_units
            return
        activation = self.network.activation.name
        # A sigmoid's neutral output is a half.
        level = 0.5 if activation == "sigmoid" else 0.0
        plane, heights = picture.plane, self._heights(picture)
        for layer in range(1, self.network.depth):
            for unit, box in enumerate(self.boxes[layer]):
                score = picture.unit(layer, unit)
                yield _inset(plane, box, score, STEEPNESS[activation], level, heights[layer])
        colours = picture.colours
        for unit, box in enumerate(self.boxes[-1]):
            mark: Mark = Curve(picture.scores[unit], sigmoid=self.setup.learner.squashes_amounts)
            if len(colours) > 2:
                own = [colour if n == unit else NEUTRAL for n, colour in enumerate(colours)]
                mark = Regions(picture.scores, own, depth=DEPTH / 2)
            elif colours:
                mark = Regions(picture.scores, colours, depth=DEPTH)
            yield Inset(box, plane.window.tolist(), [mark])

    def _heights(self, picture: NetworkPicture) -> list[list[float]]:
        """Returns each layer's vertical range, for units that are drawn as curves."""
        if picture.plane.has_two_inputs:
            return [[]] * self.network.depth
        outputs = self.setup.learner.outputs(picture.theta, self.setup.problem.X)
        return [list(padded(layer.ravel(), 0.15, floor=0)) for layer in outputs]

    @cached_property
    def _plain_units(self) -> Group:
        return Group([Box(box, style="guide") for layer in self.boxes[1:] for box in layer])

    @cached_property
    def _features(self) -> list[Mark]:
        if self.plane is None:
            return [Box(box, style="guide") for box in self.boxes[0]]
        rows = zip(self.boxes[0], powers_on(self.setup), self.setup.training.features, strict=True)
        return [
            _inset(
                self.plane,
                box,
                Polynomial(*self.plane.units, [powers], np.ones(1), 0.0),
                3 / max(float(abs(values).max()), 1e-100),
                0.0,
                list(padded(values, 0.15)),
            )
            for box, powers, values in rows
        ]

    @cached_property
    def _fixtures(self) -> Group:
        problem, pair = self.setup.problem, self.setup.learner.pair
        shapes = [GLYPHS[colour] for colour in problem.colours]
        names: list[Mark] = []
        if len(self.boxes[-1]) == 1:
            above = self.wiring.xs[-1], self.boxes[-1][0][3] + HEAD
            names = [Text(above, f"p({shapes[pair[1]]})" if pair else "ŷ")]
        elif self.setup.further:
            names += self.wiring.beside(
                -1, [f"ŷ{subscript(n)}" for n, _ in enumerate(self.boxes[-1], 1)]
            )
        elif len(shapes) <= MOST_TERMS:
            names += self.wiring.beside(-1, shapes)
        return Group(
            [
                *self._features,
                *self.wiring.input_names(),
                *names,
                *key(self.setup.notation.text("$w")),
            ]
        )


def _inset(
    plane: Plane,
    box: list[float],
    score: Score,
    steepness: float,
    level: float,
    heights: list[float],
) -> Inset:
    window = plane.window.tolist()
    if plane.has_two_inputs:
        return Inset(box, window, [Regions([score], SIGNS, steepness, level, DEPTH)])
    return Inset(box, [window[0], heights], [Curve(score)])
