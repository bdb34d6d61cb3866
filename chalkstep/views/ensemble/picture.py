"""One tree, and the ensemble so far: on the stage, and side by side."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.decision_tree.id3 import Node
from chalkstep.algorithms.ensemble.members import Ensemble
from chalkstep.preparing.plane import HAND_SIZED, RASTER_SIZE, Plane
from chalkstep.vocabulary.marks import Box, Group, Inset, Label, Mark, Path, Scatter, Style, Text
from chalkstep.vocabulary.panels import Board, padded
from chalkstep.vocabulary.precision import Precision

from .running import RunningTotals

MOST_BOXES, MOST_LABELLED, CROWDED = 100, 12, 300
# A long run has many pictures, so each is coarser.
MOST_FINE, COARSE_SIZE = 50, 80
TREE_DEPTH, HEADING = 0.5, 0.16
Edges = list[float]


def regions(node: Node, edges: Edges) -> Iterator[tuple[Node, Edges]]:
    """Yields every node, with its box's left, right, bottom and top."""
    yield node, edges
    for branch, child in enumerate(node.children):
        assert node.test
        narrowed = list(edges)
        narrowed[2 * node.test.feature + 1 - branch] = node.test.values[0]
        yield from regions(child, narrowed)


class EnsemblePicture:
    def __init__(self, plane: Plane, final: Ensemble) -> None:
        self.plane, self.problem, self.final = plane, plane.problem, final
        self.edges = plane.clipped([-np.inf, np.inf] * 2)
        self.size = RASTER_SIZE if len(final.members) <= MOST_FINE else COARSE_SIZE
        self.tree, self.whole = cache(self._tree), cache(self._whole)
        if self.problem.classes:
            self._running = RunningTotals(self._on_the_grid, self.size**2)
        else:
            # A point on a threshold goes left, so each stretch is asked at its right end.
            self._running = RunningTotals.at(self._ends[1:, None])

    @cached_property
    def _ends(self) -> Array:
        """The ends of the stretches of x on which every tree is level."""
        nodes = (node for member in self.final.members for node in member.tree.walk())
        return np.unique([*self.edges[:2], *(node.test.values[0] for node in nodes if node.test)])

    @cached_property
    def _grid_lines(self) -> list[Array]:
        return [np.linspace(low, high, self.size) for low, high in self.plane.window]

    def _on_the_grid(self, tree: Node) -> Array:
        """Returns a tree's class at each point of the grid. Filling each leaf's box is far quicker
        than sending every point down the tree."""
        (across, up), answers = self._grid_lines, np.zeros((self.size, self.size), int)
        for node, edges in regions(tree, self.edges):
            if not node.test:
                left, right = across.searchsorted(edges[:2], "right")
                bottom, top = up.searchsorted(edges[2:], "right")
                answers[bottom:top, left:right] = node.answer
        return answers.ravel()

    def _tree(self, tree: Node, style: Style = "model") -> Mark:
        parts = list(regions(tree, self.edges))
        leaves = [(node, edges) for node, edges in parts if not node.test]
        if not self.problem.classes:
            corners = [(x, node.answer) for node, edges in leaves for x in edges[:2]]
            return Path(np.array(corners), style)
        if len(leaves) > MOST_BOXES:
            return self.plane.raster(self._on_the_grid(tree), np.full(self.size**2, TREE_DEPTH))
        colours = self.problem.colours
        marks: list[Mark] = [Box(box, colours[int(n.answer)], TREE_DEPTH) for n, box in leaves]
        for node, edges in parts:
            if node.test:
                ends = np.array(edges).reshape(2, 2).T.copy()
                ends[:, node.test.feature] = node.test.values[0]
                marks.append(Path(ends, style, weight=1.0 if len(leaves) <= 4 else 0.6))
        return Group(marks)

    def _whole(self, model: Ensemble) -> Mark:
        """Returns the ensemble's picture. The shading is as deep as the winner's lead in the
        vote."""
        if not _has_answers(model):
            return Group([])
        if not model.classes:
            return self._stairs(model)
        totals = self._running.totals(model)
        answers = model.decide(totals)
        ranked = np.sort(totals, axis=1)
        lead = ranked[:, -1] - (ranked[:, -2] if model.classes > 1 else 0)
        return self.plane.raster(answers, lead / sum(one.weight for one in model.members))

    def _stairs(self, model: Ensemble) -> Path:
        """Returns a regression's answer along x."""
        answers = self._running.answers(model)
        return Path(
            _compact_if_crowded(np.column_stack([self._ends.repeat(2)[1:-1], answers.repeat(2)]))
        )

    def sticks(self, model: Ensemble, predictions: Array) -> Path:
        """Returns the residuals as one line, which runs from the staircase to each point and back.
        The staircase covers the rest of it."""
        stairs, x = self._stairs(model), self.problem.X[:, 0]
        heights = np.column_stack([predictions, self.problem.y, predictions])
        points = np.vstack([np.column_stack([x.repeat(3), heights.ravel()]), stairs.points])
        return Path(
            _compact_if_crowded(points[np.argsort(points[:, 0], kind="stable")]),
            "change",
            weight=0.6,
        )

    def labels(self, texts: Sequence[str]) -> list[Mark]:
        """Returns a label for each training point whose text is not empty."""
        places = self.plane.places[self.problem.train].tolist()
        return [Label(at, text, "guide") for at, text in zip(places, texts, strict=True) if text]

    def points(self, rows: Array | None = None) -> Scatter:
        """Returns some training points, or all of them, for a small picture."""
        if rows is None:
            return self._every_point
        problem = self.problem
        colours = np.array(problem.colours)[problem.y[rows]] if problem.classes else None
        places = _compact_if_crowded(self.plane.places[problem.train[rows]])
        return Scatter(places, colours, size=self._dot)

    @property
    def _dot(self) -> float:
        points = len(self.problem.y)
        return 5.0 if points <= HAND_SIZED else 3.4 if points <= CROWDED else 1.5

    @cached_property
    def _every_point(self) -> Scatter:
        return self.points(np.arange(len(self.problem.y)))

    def left(self, title: str, marks: Sequence[Mark]) -> list[Mark]:
        return _framed(0, title, self.plane.window.tolist(), marks)

    def right(self, title: str, model: Ensemble) -> list[Mark]:
        marks = [self.whole(model), self.points()] if _has_answers(model) else []
        return _framed(1, title, self.plane.window.tolist(), marks)

    def residuals(self, title: str, residuals: Array, tree: Node | None = None) -> list[Mark]:
        """Returns a plot of the residuals. It keeps the first round's scale, so that they are seen
        to shrink."""
        reach = max(abs(self.problem.y - self.final.start).max(), abs(residuals).max())
        window = [self.plane.window[0].tolist(), padded([-reach, reach], 0.1)]
        marks = [
            Path(np.array([[self.edges[0], 0], [self.edges[1], 0]]), "guide"),
            Scatter(
                _compact_if_crowded(np.column_stack([self.problem.X[:, 0], residuals])),
                size=self._dot,
            ),
            *([self.tree(tree, "change")] if tree else []),
        ]
        return _framed(0, title, window, marks)


def board(tab: str) -> Board:
    return Board("pair", tab, [(0, 2), (0, 1 + HEADING)], presents=True)


def _has_answers(model: Ensemble) -> bool:
    """Says whether it can predict. Only gradient boosting can before its first tree."""
    return bool(model.members) or not (model.classes or model.averages)


def _framed(
    side: int, title: str, window: Sequence[Sequence[float]], marks: Sequence[Mark]
) -> list[Mark]:
    heading = Text((side + 0.5, 1 + HEADING / 2), title)
    return [Inset([side + 0.02, side + 0.98, 0.01, 1], window, marks), heading]


def _compact_if_crowded(points: Array) -> Array:
    """Returns many points in the least precision that their own extent needs."""
    if len(points) <= CROWDED:
        return points
    return Precision(np.column_stack([points.min(axis=0), points.max(axis=0)])).compact(points)
