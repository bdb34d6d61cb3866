"""The stage of a comparison: a small picture of each model, with its accuracy."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.evaluation.judging import ContestStep
from chalkstep.contract import Deferred
from chalkstep.preparing.plane import Plane
from chalkstep.vocabulary.marks import Inset, Mark, Scatter, Text
from chalkstep.vocabulary.panels import Board
from chalkstep.vocabulary.text import percent

from ..picture import ModelPicture

COLUMNS = 4
# A picture is one unit wide, and has two lines of text above it.
LINE, ROW_HEIGHT = 0.19, 1.45
CROWDED = 300


class Gallery:
    """The models go by name. The `pair` stand out, and those that are `shaded` show regions."""

    def __init__(
        self,
        plane: Plane,
        picture: ModelPicture,
        titles: Mapping[str, str],
        pair: Sequence[str],
        shaded: Collection[str],
    ) -> None:
        self.plane, self.picture, self.titles = plane, picture, titles
        self.pair, self.shaded = pair, shaded
        self.width = min(COLUMNS, len(titles))
        self.height = ROW_HEIGHT * math.ceil(len(titles) / COLUMNS)

    def board(self) -> Board:
        window = [(0, self.width), (-self.height - LINE, 1.3 * LINE)]
        words = "Each model has a small picture of its regions, under its name and accuracy."
        return Board("stage", "Classifiers", window, equal=True, describes=words)

    def marks(
        self, step: ContestStep, rows: Array, span: str, disputed: Array | None = None
    ) -> list[Mark]:
        """Draws the step's models with these `rows`, which are those of a `span` of folds."""
        plane, problem, middle = self.plane, self.plane.problem, self.width / 2
        size = 2.8 if len(rows) <= CROWDED else 1.5
        colours = np.array(problem.colours)[problem.answers[rows]]
        points = Scatter(plane.places[rows], colours, size=size)
        marks: list[Mark] = [Text((middle, 0.6 * LINE), f"Accuracy on {span}")]
        rings: list[Mark] = []
        if disputed is not None and len(disputed):
            rings.append(Scatter(plane.places[disputed], look="hollow", size=3 * size))
            foot = middle, -self.height - 0.5 * LINE
            marks.append(Text(foot, "ringed: only A or only B is right", style="guide"))
        for place, (name, model) in enumerate(step.model.items()):
            left, top = place % COLUMNS, -ROW_HEIGHT * (place // COLUMNS) - 0.48
            edges = [left + 0.03, left + 0.97, top - 0.94, top]
            regions = self.picture.model(model if name in self.shaded else None)
            if name in self.pair:
                inset = Inset(edges, plane.window.tolist(), [*rings, points], "focus")
            else:
                inset = Inset(edges, plane.window.tolist(), [points], "guide")
            marks += [
                _shaded(inset, regions),
                Text((left + 0.5, top + 1.6 * LINE), self.titles[name]),
                Text((left + 0.5, top + 0.6 * LINE), percent(step.right[name][rows].mean())),
            ]
        return marks


def _shaded(inset: Inset, regions: Deferred) -> Deferred:
    return Deferred(lambda is_rough: replace(inset, marks=[regions.draw(is_rough), *inset.marks]))
