"""The network as a drawing: a box for each unit, and a line for each weight.

Where the inputs make a plane, each box holds a small picture of its unit's output.
"""

from collections.abc import Iterator
from functools import cache, cached_property

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.neural_network import Differentiated, Fed, LayerStep, PassedBack, Scored

from ..core.marks import (
    NEUTRAL,
    Box,
    Curve,
    Group,
    Inset,
    Mark,
    Path,
    Polynomial,
    Regions,
    Score,
    Text,
)
from ..core.panels import Board, padded
from ..core.plane import Plane
from .passes import MOST_TERMS, short
from .picture import Picture, powers_on
from .setup import Setup

# The board is one unit high. Its foot holds the key.
WIDTH = 2.4
MARGIN = 0.48
FOOT = 0.1
LARGEST_PICTURE = 0.3
PLAIN_BOX = 0.08
LONGEST_NAME = 9
NEGATIVE, POSITIVE = SIGNS = (0, 1)
# Lines come in a few thicknesses, so that frames can share them.
THICKNESSES = 8
HEAVY_WEIGHT = 3.0
DEPTH = 2.6
STEEPNESS = {"sigmoid": 5.0, "tanh": 3.0, "relu": 1.5}


class Diagram:
    def __init__(self, setup: Setup, plane: Plane | None) -> None:
        self.setup, self.plane, self.network = setup, plane, setup.network
        # Only the first few of many inputs are drawn.
        self.inputs = min(self.network.widths[0], MOST_TERMS)
        self.widths = self.inputs, *self.network.widths[1:]
        self.names = setup.feature_names[: self.inputs]
        self.xs = np.linspace(MARGIN, WIDTH - MARGIN, self.network.depth + 1).tolist()
        self.boxes = [self._boxes(layer) for layer in range(self.network.depth + 1)]
        self._curve, self._line = cache(self._new_curve), cache(self._new_line)

    def board(self) -> Board:
        return Board("network", "Network", [[0, WIDTH], [0, 1]], equal=True, presents=True)

    def at_rest(self, theta: Array, picture: Picture | None) -> list[Mark]:
        lines = [
            line
            for layer, (_, W) in enumerate(self.network.layers(theta), 1)
            for line in self._lines(layer, W / HEAVY_WEIGHT)
        ]
        return [*lines, *self._units(picture), self._fixtures]

    def at_work(self, step: LayerStep, picture: Picture | None) -> list[Mark]:
        """One layer's lines, with the numbers at both their ends."""
        layer, names = step.layer, self.names
        sizes, meaning = self.network.layers(step.model)[layer - 1][1] / HEAVY_WEIGHT, "weight"
        if isinstance(step, Differentiated):
            gradient = step.gradient[:, 1:]
            sizes, meaning = 1.5 * gradient / (abs(gradient).max() or 1), "gradient"
        (before, left), (after, right) = self._ends(step)
        marks = [*self._faint_lines(layer), *self._lines(layer, sizes), *self._units(picture)]
        if layer == 1:
            names = [
                f"{name}: {value}"
                for name, value in zip(names, _short(left[: self.inputs]), strict=True)
            ]
        else:
            marks += self._beside(layer - 1, _short(left), -1)
        marks += [*self._beside(0, names, -1), *self._beside(layer, _short(right), 1)]
        worked = layer - isinstance(step, PassedBack)
        outline = Box(self.boxes[worked][self.setup.worked_unit(worked)], style="focus")
        ends = f"numbers: {after}" if before == after else f"{before} left, {after} right"
        return [*marks, *self._features, outline, *_key(meaning, ends)]

    def _ends(self, step: LayerStep) -> tuple[tuple[str, Array], tuple[str, Array]]:
        """The symbol and the numbers to write at each end of the layer's lines."""
        inputs = "x" if step.layer == 1 else "a", step.inputs
        if isinstance(step, Fed):
            return inputs, ("z" if step.layer == self.network.depth else "a", step.outputs)
        if isinstance(step, PassedBack):
            return ("δ", step.earlier), ("δ", step.deltas)
        assert isinstance(step, Scored | Differentiated)
        return inputs, ("δ", step.deltas)

    def _boxes(self, layer: int) -> list[list[float]]:
        """Hidden layers share one size, so the player works out all their pictures in one pass."""
        widths = self.widths
        crowd = widths[layer] if layer in (0, self.network.depth) else max(widths[1:-1])
        # The count of the inputs that are not drawn takes a place under the rest.
        spare = int(layer == 0 and self.inputs < self.network.widths[0])
        pitch = (1 - FOOT) / (crowd + spare)
        gap = self.xs[1] - self.xs[0]
        largest = LARGEST_PICTURE if self.plane else PLAIN_BOX
        half, x = min(0.86 * pitch, largest, 0.45 * gap) / 2, self.xs[layer]
        ys = (1 + FOOT) / 2 + pitch * ((widths[layer] + spare - 1) / 2 - np.arange(widths[layer]))
        return [np.round([x - half, x + half, y - half, y + half], 3).tolist() for y in ys]

    def _new_curve(self, layer: int, unit: int, source: int) -> Array:
        (_, x0, *from_ys), (x1, _, *to_ys) = self.boxes[layer - 1][source], self.boxes[layer][unit]
        t, y0, y1 = np.linspace(0, 1, 17), sum(from_ys) / 2, sum(to_ys) / 2
        points = np.column_stack([x0 + (x1 - x0) * t, y0 + (y1 - y0) * t**2 * (3 - 2 * t)])
        return points.astype(np.float32)

    def _new_line(self, layer: int, unit: int, source: int, level: int) -> Path:
        colour, weight = SIGNS[level > 0], round(0.2 * abs(level), 1)
        return Path(self._curve(layer, unit, source), colour=colour, weight=weight)

    def _lines(self, layer: int, sizes: Array) -> Iterator[Mark]:
        """A size of exactly zero has no line."""
        sizes = sizes[:, : self.widths[layer - 1]]
        levels = (np.sign(sizes) * np.ceil(THICKNESSES * np.tanh(abs(sizes)))).astype(int)
        for unit, row in enumerate(levels.tolist()):
            for source, level in enumerate(row):
                if level:
                    yield self._line(layer, unit, source, level)

    def _faint_lines(self, but: int) -> Iterator[Mark]:
        for layer in range(1, self.network.depth + 1):
            if layer != but:
                for unit, source in np.ndindex(len(self.boxes[layer]), len(self.boxes[layer - 1])):
                    yield Path(self._curve(layer, unit, source), "guide", weight=0.12)

    def _units(self, picture: Picture | None) -> Iterator[Mark]:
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
            mark: Mark = Curve(picture.scores[0])
            if len(colours) > 2:
                own = [colour if n == unit else NEUTRAL for n, colour in enumerate(colours)]
                mark = Regions(picture.scores, own, depth=DEPTH / 2)
            elif colours:
                mark = Regions(picture.scores, colours, depth=DEPTH)
            yield Inset(box, plane.window.tolist(), [mark])

    def _heights(self, picture: Picture) -> list[list[float]]:
        """With one input, units are drawn as curves. This is each layer's vertical range."""
        if picture.plane.has_two_inputs:
            return [[]] * self.network.depth
        outputs = self.setup.outputs(picture.theta, self.setup.problem.X)
        return [list(padded(layer.ravel(), 0.15, floor=0)) for layer in outputs]

    @cached_property
    def _plain_units(self) -> Group:
        return Group([Box(box, style="guide") for layer in self.boxes[1:] for box in layer])

    @cached_property
    def _features(self) -> list[Mark]:
        if self.plane is None:
            marks: list[Mark] = [Box(box, style="guide") for box in self.boxes[0]]
            if hidden := self.network.widths[0] - self.inputs:
                marks.append(
                    Text([0.05, 1.5 * FOOT], f"and {hidden:,} more inputs", "left", "guide")
                )
            return marks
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
        classes, pair = list(map(_clipped, self.setup.problem.classes)), self.setup.pair
        outputs = [f"p({classes[pair[1]]})"] if pair else classes or ["ŷ"]
        names = *self._beside(0, self.names, -1), *self._beside(-1, outputs, 1)
        return Group([*self._features, *names, *_key("weight", "thicker is larger")])

    def _beside(self, layer: int, texts: list[str], side: int) -> Iterator[Mark]:
        for (left, right, bottom, top), text in zip(self.boxes[layer], texts, strict=True):
            at = [right + 0.02 if side > 0 else left - 0.02, (bottom + top) / 2]
            yield Text(at, text, "left" if side > 0 else "right")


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


def _key(meaning: str, remark: str) -> Iterator[Mark]:
    y = FOOT / 2
    for x, colour, text in (0.05, POSITIVE, f"{meaning} > 0"), (0.66, NEGATIVE, "< 0"):
        yield Path(np.array([[x, y], [x + 0.1, y]]), colour=colour, weight=1.4)
        yield Text([x + 0.13, y], text, "left", "guide")
    yield Text([WIDTH - 0.03, y], remark, "right", "guide")


def _short(values: Array) -> list[str]:
    return [short(value, 2 if abs(value) < 1 else 3) for value in values.ravel()]


def _clipped(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"
