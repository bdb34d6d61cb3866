"""What a fitted model looks like on the plane."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache, partial
from typing import TypeVar

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.evaluation.judging import Predictor, Results
from chalkstep.algorithms.evaluation.metrics import consensus
from chalkstep.contract import Deferred
from chalkstep.models.knn.regions import ON_A_GRID
from chalkstep.preparing.plane import Plane
from chalkstep.vocabulary.marks import Caption, Group, Mark, Path, Raster, Rings, Style

from .boundaries import boundaries
from .exact_regions import DEPTH, HAS_EDGES, ExactRegions
from .fitting.fitted import as_fitted

FINEST, FOR_A_DRAG, COARSEST = 112, 56, 32
# These limit the nodes of all of a run's grids, and their distances to the training rows.
MOST_NODES, MOST_DISTANCES = 120_000, 20_000_000
CURVE_POINTS = 300
USUAL_SIZE, SIZE_OF_A_REPEAT = 32, 75
MOST_REMEMBERED = 64
WRONG = "predicted wrongly"
Subject = TypeVar("Subject")


class ModelPicture:
    """Draws fitted models, if the plane shows every input and they answer `everywhere` on it.
    A model without exact regions is asked on a grid, which is coarser the more `pictures` a run
    has."""

    def __init__(self, plane: Plane | None, pictures: int, everywhere: bool) -> None:
        self.plane = plane
        self.draws = bool(plane and plane.shows_every_input and everywhere)
        rows = len(plane.places) if plane else 1
        nodes = min(MOST_NODES, MOST_DISTANCES / rows) / pictures
        self.size = int(np.clip(np.sqrt(nodes), COARSEST, FINEST))
        self.answers = lru_cache(MOST_REMEMBERED)(self._answers)
        self.model = lru_cache(MOST_REMEMBERED)(lambda one: _deferred(self._model, one))
        self.ghost = lru_cache(MOST_REMEMBERED)(lambda one: _deferred(self._ghost, one))
        self._overlays = lru_cache(1)(lambda models: _deferred(self._overlay, models))
        self.exact = ExactRegions(plane, pictures) if plane and plane.problem.classes else None

    @property
    def queries(self) -> int:
        return len(self.nodes) if self.draws else 0

    @cached_property
    def nodes(self) -> Array:
        """The points at which each model is asked, in the data's units."""
        return self._grid(self.size)

    def _grid(self, size: int) -> Array:
        assert self.plane
        window, problem = self.plane.window, self.plane.problem
        if not problem.classes:
            return np.linspace(window[0, 0], window[0, 1], CURVE_POINTS)[:, None]
        x, y = np.meshgrid(*(np.linspace(low, high, size) for low, high in window))
        return np.column_stack([x.ravel(), y.ravel()])[:, : len(problem.names)]

    def shaded(self, colours: Array) -> Raster:
        return Raster(colours.astype(np.uint8), _even_depths(len(colours)))

    def outline(self, answers: Array, style: Style) -> Group:
        """Returns the boundary, or the curve, that these answers at the nodes make."""
        assert self.plane
        if not self.plane.problem.classes:
            return Group([Path(np.column_stack([self.nodes, answers]), style)])
        corner, spacing = (
            self.plane.window[:, 0],
            np.ptp(self.plane.window, axis=1) / (self.size - 1),
        )
        lines = boundaries(answers.reshape(self.size, self.size))
        return Group([Path(corner + spacing * line, style) for line in lines])

    def overlay(self, models: Sequence[Predictor]) -> list[Mark]:
        """Draws every model's boundary over their consensus, which is pale where they disagree."""
        return [self._overlays(tuple(models))] if self.draws else []

    def mistakes(self, results: Results) -> list[Mark]:
        """Returns rings round the wrong answers, or sticks to the predicted amounts."""
        examples = results.examples
        if examples.classes:
            return [Rings(results.missed, "change", WRONG)]
        return self.sticks(examples.rows, examples.y, results.predicted)

    def sticks(
        self, rows: Array, truth: Array, predicted: Array, style: Style = "change"
    ) -> list[Mark]:
        if not self.plane:
            return []
        x = self.plane.problem.points[rows, self.plane.axes[0]]
        ends = np.column_stack([x, truth, x, predicted]).reshape(-1, 2, 2)
        return [Path(stick, style, weight=0.6) for stick in ends]

    def sizes(self, drawn: Array) -> Array | None:
        """Returns a size for each point, which grows with how often it was drawn."""
        if not self.plane:
            return None
        times = np.bincount(drawn, minlength=len(self.plane.problem.points))
        sizes = np.clip(USUAL_SIZE + SIZE_OF_A_REPEAT * (times - 1), USUAL_SIZE, 255)
        return np.asarray(sizes, np.uint8)

    def caption(self, text: str, screen_only: bool = False) -> list[Mark]:
        return [Caption(text, screen_only=screen_only)] if self.plane else []

    def _answers(self, model: Predictor) -> Array:
        return model.predict(self.nodes)

    def _model(self, model: Predictor | None, is_rough: bool) -> Mark:
        if not (self.plane and self.draws and model):
            return Group([])
        if not self.exact:
            return self.outline(self.answers(model), "model")
        if exact := self.exact.shading(as_fitted(model), None, is_rough):
            return exact
        is_coarser = is_rough and self.size > FOR_A_DRAG
        answers = model.predict(self._grid(FOR_A_DRAG)) if is_coarser else self.answers(model)
        shading = self.shaded(np.array(self.plane.problem.colours)[answers])
        return Group([shading, *_grid_caption(model, is_rough)])

    def _ghost(self, model: Predictor, is_rough: bool) -> Mark:
        if not self.draws:
            return Group([])
        exact = self.exact and not is_rough and self.exact.border(as_fitted(model), None, "guide")
        return exact or self.outline(self.answers(model), "guide")

    def _overlay(self, models: Sequence[Predictor], is_rough: bool) -> Mark:
        assert self.plane
        ghosts = [self.ghost(model).draw(is_rough) for model in models]
        if (
            self.exact
            and not is_rough
            and (exact := self.exact.consensus([*map(as_fitted, models)]))
        ):
            return Group([*ghosts, exact])
        classes = len(self.plane.problem.classes)
        answers = np.array([self.answers(model) for model in models])
        centre = consensus(answers, classes)
        lines = [*ghosts, self.outline(centre, "model")]
        if not classes:
            return Group(lines)
        agreement = (answers == centre).mean(axis=0)
        return Group(
            [
                self.plane.raster(centre, 0.6 * (2 * agreement - 1)),
                *lines,
                *_grid_caption(models[0], is_rough),
            ]
        )


@cache
def _even_depths(nodes: int) -> Array:
    """Every grid of one size shares these, so that a film sends them once."""
    return np.full(nodes, round(255 * DEPTH), np.uint8)


def _grid_caption(model: Predictor, is_rough: bool) -> list[Mark]:
    """Returns a caption for a grid that stands in for edges which are usually exact."""
    return [ON_A_GRID] if isinstance(as_fitted(model).model, HAS_EDGES) and not is_rough else []


def _deferred(draw: Callable[[Subject, bool], Mark], subject: Subject) -> Deferred:
    """Frames that show the same subject then share one mark, which a film sends once."""
    return Deferred(cache(partial(draw, subject)))
