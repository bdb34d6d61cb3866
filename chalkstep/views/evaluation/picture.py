"""What a fitted model looks like on the plane."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.evaluation.judging import Predictor, Results
from chalkstep.algorithms.evaluation.metrics import consensus
from chalkstep.preparing.plane import Plane
from chalkstep.vocabulary.marks import Caption, Group, Mark, Path, Raster, Rings, Style

from .boundaries import boundaries

FINEST, COARSEST = 112, 32
# These limit the nodes of all of a run's grids, and their distances to the training rows.
MOST_NODES, MOST_DISTANCES = 120_000, 20_000_000
CURVE_POINTS = 300
DEPTH = 100
USUAL_SIZE, SIZE_OF_A_REPEAT = 32, 75
MOST_REMEMBERED = 64
WRONG = "predicted wrongly"


class ModelPicture:
    """Draws fitted models, if the plane shows every input and they answer `everywhere` on it.
    The more `pictures` a run has, the coarser each is."""

    def __init__(self, plane: Plane | None, pictures: int, everywhere: bool) -> None:
        self.plane = plane
        self.draws = bool(plane and plane.shows_every_input and everywhere)
        rows = len(plane.places) if plane else 1
        nodes = min(MOST_NODES, MOST_DISTANCES / rows) / pictures
        self.size = int(np.clip(np.sqrt(nodes), COARSEST, FINEST))
        self.answers = lru_cache(MOST_REMEMBERED)(self._answers)
        self.model = lru_cache(MOST_REMEMBERED)(self._model)
        self.ghost = lru_cache(MOST_REMEMBERED)(self._ghost)

    @property
    def queries(self) -> int:
        return len(self.nodes) if self.draws else 0

    @cached_property
    def nodes(self) -> Array:
        """The points at which each model is asked, in the data's units."""
        assert self.plane
        window, problem = self.plane.window, self.plane.problem
        if not problem.classes:
            return np.linspace(window[0, 0], window[0, 1], CURVE_POINTS)[:, None]
        x, y = np.meshgrid(*(np.linspace(low, high, self.size) for low, high in window))
        return np.column_stack([x.ravel(), y.ravel()])[:, : len(problem.names)]

    @cached_property
    def _depths(self) -> Array:
        return np.full(self.size**2, DEPTH, np.uint8)

    def shaded(self, colours: Array) -> Raster:
        return Raster(colours.astype(np.uint8), self._depths)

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
        if not (self.plane and self.draws):
            return []
        classes = len(self.plane.problem.classes)
        answers = np.array([self.answers(model) for model in models])
        centre = consensus(answers, classes)
        marks = [*(self.ghost(model) for model in models), self.outline(centre, "model")]
        if not classes:
            return list(marks)
        agreement = (answers == centre).mean(axis=0)
        return [self.plane.raster(centre, 0.6 * (2 * agreement - 1)), *marks]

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

    def _model(self, model: Predictor | None) -> Group:
        if not (self.plane and self.draws and model):
            return Group([])
        if not self.plane.problem.classes:
            return self.outline(self.answers(model), "model")
        return Group([self.shaded(np.array(self.plane.problem.colours)[self.answers(model)])])

    def _ghost(self, model: Predictor) -> Group:
        return self.outline(self.answers(model), "guide") if self.draws else Group([])
