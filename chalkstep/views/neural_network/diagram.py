"""The network between epochs. Where the inputs make a plane, each unit's box holds a small
picture of its output. Otherwise it is shaded by its output at the point that is followed."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.preparing.plane import Plane
from chalkstep.vocabulary.marks import (
    NEUTRAL,
    SOLID,
    Box,
    Curve,
    Group,
    Inset,
    Mark,
    Polynomial,
    Regions,
    Score,
    Text,
    described_as_spoiler,
)
from chalkstep.vocabulary.panels import Board, padded
from chalkstep.vocabulary.text import GLYPHS, count, listed, num, subscript

from .picture import NetworkPicture, powers_on
from .setup import Setup
from .wiring import HEAVY_WEIGHT, SIGNS, WINDOW, Wiring, key

LARGEST_PICTURE = 0.26
PLAIN_BOX = 0.08
# The output's name stands this far above its box.
ABOVE = 0.07
DEPTH = 2.6
FAINTEST = 0.02
STEEPNESS = {"sigmoid": 5.0, "tanh": 3.0, "relu": 1.5}


class Diagram:
    def __init__(self, setup: Setup, plane: Plane | None) -> None:
        self.setup, self.plane, self.network = setup, plane, setup.network
        side = LARGEST_PICTURE if plane else PLAIN_BOX
        names = [] if plane else setup.features_from(list(setup.problem.names))
        self.wiring = Wiring(setup, side, side, is_square=True, names=names)
        self.boxes = self.wiring.boxes

    def board(self) -> Board:
        inputs, *hidden, outputs = self.network.widths
        layers = [f"a hidden layer of {count(units, 'unit')}" for units in hidden]
        parts = listed([count(inputs, "input"), *layers, count(outputs, "output")])
        words = f"The network has {parts}. Each line is a weight."
        title = "" if self.plane else f"Network, lit by {self.setup.problem.point(self.setup.row)}"
        return Board(
            "network",
            "Network",
            WINDOW,
            title=title,
            equal=True,
            poses=True,
            grows=True,
            describes=words,
        )

    def at_rest(self, theta: Array, picture: NetworkPicture | None) -> list[Mark]:
        weights = [W for _, W in self.network.layers(theta)]
        lines = [
            line
            for layer, W in enumerate(weights, 1)
            for line in self.wiring.lines(layer, W / HEAVY_WEIGHT)
        ]
        units = self._units(picture) if picture else self._activations(theta)
        return [*lines, *units, self._fixtures, self._heaviest(weights)]

    def _heaviest(self, weights: list[Array]) -> Mark:
        """Describes the thickest line into each layer."""
        heaviest = [num(W.flat[abs(W).argmax()]) for W in weights]
        # It has more digits than the thickness of a line can show.
        return described_as_spoiler(f"Heaviest weights, by layer: {listed(heaviest)}.")

    def _activations(self, theta: Array) -> list[Mark]:
        """Shades each unit by its output, as a share of the largest in its layer. Classes are
        shaded by their probabilities."""
        setup, x = self.setup, self.setup.problem.X[[self.setup.row]]
        with np.errstate(all="ignore"):
            layers = [outputs.ravel() for outputs in setup.learner.outputs(theta, x)]
            layers = [outputs / (abs(outputs).max() or 1) for outputs in layers]
            if (shares := setup.learner.probabilities(theta, x)) is not None:
                layers[-1] = shares[0, [setup.learner.pair[1]]] if setup.learner.pair else shares[0]
        shades = [
            Box(box, SIGNS[share > 0], round(SOLID * abs(share), 1))
            for boxes, outputs in zip(self.boxes, layers, strict=True)
            for box, share in zip(boxes, np.nan_to_num(outputs).tolist(), strict=False)
            if abs(share) > FAINTEST
        ]
        return [Group(shades, spoiler=True), self._plain_units]

    def _units(self, picture: NetworkPicture) -> Iterator[Mark]:
        activation = self.network.activation.name
        # A sigmoid's neutral output is a half.
        level = 0.5 if activation == "sigmoid" else 0.0
        plane, heights = picture.plane, self._heights(picture)
        for layer in range(1, self.network.depth):
            for unit, box in enumerate(self.boxes[layer]):
                score = picture.unit(layer, unit)
                steepness = STEEPNESS[activation]
                yield _inset(
                    plane, box, score, steepness, level, heights[layer], self.wiring.across
                )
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
            above = self.wiring.xs[-1], self.boxes[-1][0][3] + ABOVE
            names = [Text(above, f"p({shapes[pair[1]]})" if pair else "ŷ")]
        elif self.setup.further:
            names += self.wiring.beside(
                -1, [f"ŷ{subscript(n)}" for n, _ in enumerate(self.boxes[-1], 1)]
            )
        else:
            names += self.wiring.beside(-1, shapes)
        return Group(
            [
                *self._features,
                *self.wiring.input_names(),
                *names,
                *self.wiring.steppers(),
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
    widest: float = 0.0,
) -> Inset:
    window = plane.window.tolist()
    if plane.has_two_inputs:
        return Inset(box, window, [Regions([score], SIGNS, steepness, level, DEPTH)], widest=widest)
    return Inset(box, [window[0], heights], [Curve(score)], widest=widest)
