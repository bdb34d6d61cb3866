"""One tree, the ensemble so far and its latest members: on the stage, and on a board."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.decision_tree.id3 import Node
from chalkstep.algorithms.ensemble.members import Ensemble
from chalkstep.models.trees.tiles import boxes, cut_across, leaf_boxes
from chalkstep.preparing.plane import HAND_SIZED, Plane
from chalkstep.vocabulary.areas import Mosaic, Tiles
from chalkstep.vocabulary.boards import UNIT_SQUARE
from chalkstep.vocabulary.marks import Group, Inset, Label, Mark, Path, Scatter, Style, Text
from chalkstep.vocabulary.panels import Board, padded
from chalkstep.vocabulary.precision import Precision

from .running import RunningTotals

MOST_SPLITS_DRAWN, MOST_LABELLED, CROWDED = 100, 12, 300
TREE_DEPTH = 0.5
# The board is a unit square. Two large plots lie above rows of small ones, and each has a heading.
COLUMNS, ROWS = 5, 2
HEADING, SMALL_HEIGHT, GAP = 0.085, 0.16, 0.008
SMALL_TOP = ROWS * SMALL_HEIGHT
Window = Sequence[Sequence[float]]


class EnsemblePicture:
    def __init__(self, plane: Plane, final: Ensemble) -> None:
        self.plane, self.problem, self.final = plane, plane.problem, final
        self.window, self.edges = plane.window.tolist(), plane.far_edges
        self.tree, self.whole = cache(self._tree), cache(self._whole)
        self._alone, self._tiles = cache(self._shape_of), cache(self._tiles_of)
        self._leaves, self.latest = cache(self._leaves_of), cache(self._latest)

    @cached_property
    def _running(self) -> RunningTotals:
        # A point on a threshold goes left, so each stretch is asked at its right end.
        return RunningTotals(self._ends[1:, None])

    @cached_property
    def _ends(self) -> Array:
        """The ends of the stretches of x on which every tree is level."""
        nodes = (node for member in self.final.members for node in member.tree.walk())
        return np.unique([*self.edges[:2], *(node.test.values[0] for node in nodes if node.test)])

    def _leaves_of(self, tree: Node) -> tuple[Array, Array]:
        edges, answers = leaf_boxes(tree, self.plane)
        return edges, np.take(self.problem.colours, answers)

    def _tiles_of(self, tree: Node, weight: float) -> Tiles:
        return Tiles(*self._leaves(tree), weight)

    def _mosaic(self, layers: Sequence[Tiles], depths: tuple[float, float]) -> Mosaic:
        order = np.take(self.problem.colours, self.final.class_order).tolist()
        return Mosaic(self.window, layers, order, depths)

    def _shape_of(self, tree: Node, style: Style) -> Mark:
        """Returns a tree's regions, or its steps."""
        if self.problem.classes:
            return self._mosaic([self._tiles(tree, 1.0)], (TREE_DEPTH, TREE_DEPTH))
        leaves = [(node, edges) for node, edges in boxes(tree, self.edges) if not node.test]
        return Path(
            np.array([(x, node.answer) for node, edges in leaves for x in edges[:2]]), style
        )

    def _tree(self, tree: Node, style: Style = "model") -> Mark:
        """Returns a tree's picture, with a line for each split if they are few."""
        splits = [(node.test, edges) for node, edges in boxes(tree, self.edges) if node.test]
        if not self.problem.classes or len(splits) >= MOST_SPLITS_DRAWN:
            return self._alone(tree, style)
        weight = 1.0 if len(splits) < 4 else 0.6
        cuts = [Path(cut_across(edges, test), style, weight=weight) for test, edges in splits]
        return Group([self._alone(tree, style), *cuts])

    def _whole(self, model: Ensemble) -> Mark:
        """Returns the ensemble's picture. The shading is as deep as the winner's lead in the
        vote."""
        if not _has_answers(model):
            return Group([])
        if not model.classes:
            return self._stairs(model)
        return self._mosaic([self._tiles(one.tree, one.weight) for one in model.members], (0, 1))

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
        return _framed(0, title, self.window, marks)

    def right(self, title: str, model: Ensemble) -> list[Mark]:
        marks = [self.whole(model), self.points()] if _has_answers(model) else []
        return _framed(1, title, self.window, marks)

    def _latest(self, members: int, kind: str) -> Group:
        """Returns small pictures of the last of this many members, and frames for those to come."""
        first, is_a_sum = max(0, members - COLUMNS * ROWS), _is_a_sum(self.final)
        window = self._window_of_residuals(np.zeros(1)) if is_a_sum else self.window
        style: Style = "change" if is_a_sum else "model"
        shown = self.final.members[first:members]
        title = f"{kind}s {first + 1:,} to {members:,}" if members > 1 else f"the {kind}s so far"
        marks: list[Mark] = [Text((0.5, SMALL_TOP + HEADING / 2.2), title)]
        for place in range(min(COLUMNS * ROWS, len(self.final.members))):
            row, column = divmod(place, COLUMNS)
            left, top = column / COLUMNS, SMALL_TOP - row * SMALL_HEIGHT
            edges = [left + GAP, left + 1 / COLUMNS - GAP, top - SMALL_HEIGHT + GAP, top - GAP]
            own = [self._alone(one.tree, style) for one in shown[place : place + 1]]
            marks.append(Inset(edges, window, own, "guide" if own else "ghost"))
        return Group(marks)

    def _window_of_residuals(self, residuals: Array) -> Window:
        """It keeps the first round's scale, so that they are seen to shrink."""
        reach = max(abs(self.problem.y - self.final.start).max(), abs(residuals).max())
        return [self.window[0], padded([-reach, reach], 0.1)]

    def residuals(self, title: str, residuals: Array, tree: Node | None = None) -> list[Mark]:
        marks = [
            Path(np.array([[self.edges[0], 0], [self.edges[1], 0]]), "guide"),
            Scatter(
                _compact_if_crowded(np.column_stack([self.problem.X[:, 0], residuals])),
                size=self._dot,
            ),
            *([self.tree(tree, "change")] if tree else []),
        ]
        return _framed(0, title, self._window_of_residuals(residuals), marks)


def board(tab: str) -> Board:
    return Board("pair", tab, UNIT_SQUARE, presents=True)


def _has_answers(model: Ensemble) -> bool:
    """Says whether it can predict. Only gradient boosting can before its first tree."""
    return bool(model.members) or _is_a_sum(model)


def _is_a_sum(model: Ensemble) -> bool:
    return not (model.classes or model.averages)


def _framed(side: int, title: str, window: Window, marks: Sequence[Mark]) -> list[Mark]:
    edges = [side / 2 + GAP, (side + 1) / 2 - GAP, SMALL_TOP + HEADING, 1 - HEADING]
    return [Inset(edges, window, marks), Text((side / 2 + 0.25, 1 - HEADING / 1.9), title)]


def _compact_if_crowded(points: Array) -> Array:
    """Returns many points in the least precision that their own extent needs. A line's two ends
    may lie far beyond the window, so they are not counted."""
    if len(points) <= CROWDED:
        return points
    inner = points[1:-1]
    return Precision(np.column_stack([inner.min(axis=0), inner.max(axis=0)])).compact(points)
