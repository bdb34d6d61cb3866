"""The marks for a model: its line, its shading, its centres and its clusters."""

from collections.abc import Callable
from functools import cache

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.contract import Deferred
from chalkstep.preparing.plane import RASTER_SIZE, Plane
from chalkstep.vocabulary.marks import (
    NEUTRAL,
    Caption,
    Contour,
    Curve,
    Dot,
    Label,
    Mark,
    Path,
    Raster,
    Regions,
    Scatter,
    Spokes,
)
from chalkstep.vocabulary.text import subscript

from .colouring import Palette, coloured
from .model import LARGEST, Model

# A film's shading takes this many predictions in all, unless its grids would be too coarse.
MOST_PREDICTIONS = 2_000_000
COARSEST, FOR_A_DRAG, POINTS_ON_A_CURVE = 24, 48, 200
# A function that takes one point at a time is about this many times slower.
ONE_AT_A_TIME = 30
MOST_SPOKES = 400
DEPTH = 102


class ModelPicture:
    def __init__(
        self, plane: Plane, predict: Callable[[Model, Array], Array], has_target: bool
    ) -> None:
        self.plane, self.problem = plane, plane.problem
        self.predict, self.has_target = predict, has_target

    def marks(self, model: Model, palette: Palette, shadings: int) -> list[Mark]:
        """Returns the model's marks. Its shading is one of so many `shadings` in the film."""
        if not model.is_finite:
            return [Caption("the numbers are too large to draw", "change")]
        marks: list[Mark] = []
        if self.plane.shows_every_input and model.rule:
            cost = shadings * (ONE_AT_A_TIME if model.rule.one_at_a_time else 1)
            size = int(np.clip(np.sqrt(MOST_PREDICTIONS / cost), COARSEST, RASTER_SIZE))
            draw = cache(lambda size: self._predicted(model, palette, size))
            marks.append(Deferred(lambda rough: draw(min(size, FOR_A_DRAG) if rough else size)))
        elif self.plane.shows_every_input and self.has_target:
            marks += self._line(model)
        marks += self._centres(model, palette)
        if model.clusters is not None:
            marks += self._spokes(model.clusters)
        return marks

    def _line(self, model: Model) -> list[Mark]:
        if not (line := model.line(self.problem)):
            return []
        w, b = (one.astype(float) for one in line)
        scores = [*map(self.plane.polynomial, np.atleast_2d(w), np.atleast_1d(b))]
        if not self.problem.classes:
            return [Curve(scores[0], residuals=True)]
        spread = float(abs(self.problem.X @ w.T + b).mean())
        steepness = 2 / spread if spread > 1 / LARGEST else 1.0
        if len(scores) > 1:
            return [Regions(scores, self.problem.colours, steepness)]
        return [Regions(scores, self.problem.side_colours, steepness), Contour(scores[0])]

    def _predicted(self, model: Model, palette: Palette, size: int) -> Mark:
        if self.has_target and not self.problem.classes:
            left, right = self.plane.window[0]
            across = np.linspace(left, right, POINTS_ON_A_CURVE)
            heights = self.predict(model, self.problem.to_model(across[:, None]))
            bottom, top = self.plane.far_edges[2:]
            return Path(np.column_stack([across, heights.clip(bottom, top)])[~np.isnan(heights)])
        answers = self.predict(model, self.plane.grid(size))
        colours = coloured(
            answers, dict(enumerate(self.problem.colours)) if self.has_target else palette
        )
        return Raster(colours, np.where(colours == NEUTRAL, 0, DEPTH).astype(np.uint8))

    def _centres(self, model: Model, palette: Palette) -> list[Mark]:
        numbers, centres = model.numbered_centres(len(self.problem.names))
        if not len(centres):
            return []
        places = np.array([self.plane.place(centre) for centre in centres])
        marks: list[Mark] = [Scatter(places, coloured(numbers, palette), "hollow", size=12)]
        for number, place in zip(numbers[:NEUTRAL], places, strict=False):
            marks += [Dot(place, "model"), Label(place, f"μ{subscript(number)}")]
        return marks

    def _spokes(self, clusters: Array) -> list[Mark]:
        """Where the colours have run out, lines show which points belong together."""
        names = np.unique(clusters[clusters >= 0])
        if len(names) <= NEUTRAL or len(clusters) > MOST_SPOKES:
            return []
        members = (np.flatnonzero(clusters == name) for name in names)
        return [
            Spokes(self.plane.place(self.problem.X[rows].mean(axis=0)), self.problem.train[rows])
            for rows in members
            if len(rows) > 1
        ]
