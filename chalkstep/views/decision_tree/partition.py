"""A tree on the plane: the boxes that it cuts, and gain against threshold along a box's sides."""

from functools import cache

import numpy as np

from chalkstep.algorithms.decision_tree.id3 import Node, Path
from chalkstep.algorithms.decision_tree.splitting import Candidate, Test
from chalkstep.models.trees.tiles import cut_across, narrowed
from chalkstep.preparing.plane import Plane
from chalkstep.vocabulary import marks
from chalkstep.vocabulary.marks import Box, Group, Mark

# The height of a curve that gains all of the node's impurity, as a share of the stage.
CURVE_HEIGHT = 0.3


class Partition:
    def __init__(self, plane: Plane) -> None:
        self.plane = plane
        self.edges: dict[Path, list[float]] = {(): plane.far_edges}
        self.picture = cache(self._picture)
        self.outline = cache(self._outline)
        self.gain_curve = cache(self._gain_curve)

    def divide(self, node: Node) -> None:
        """Notes the boxes of a node's children."""
        assert node.test
        for branch, child in enumerate(node.children):
            self.edges[child.path] = narrowed(self.edges[node.path], node.test, branch)

    def _picture(self, node: Node) -> Mark:
        """Returns a subtree's boxes and cuts. It is cached, so that steps share most marks."""
        edges, problem = self.edges[node.path], self.plane.problem
        if node.test:
            cut = self.cut(node, node.test, "model" if problem.classes else "guide")
            return Group([*map(self.picture, node.children), cut])
        if not problem.classes:
            return marks.Path(np.array([[edges[0], node.answer], [edges[1], node.answer]]))
        lead = (node.counts.max() / len(node.rows) - 0.5) * 2
        depth = max(0.0, lead) * (1 if node.reason else 0.35)
        return Box(edges, problem.colours[int(node.answer)], float(depth))

    def _outline(self, path: Path) -> Box:
        return Box(self.edges[path], style="focus")

    def cut(self, node: Node, test: Test, style: marks.Style) -> Mark:
        return marks.Path(cut_across(self.edges[node.path], test), style)

    def _gain_curve(self, node: Node, candidate: Candidate, style: marks.Style) -> Group:
        """Returns a curve of gain against threshold, which rises from the stage's edge."""
        along, window = candidate.test.feature, self.plane.window
        base, span = window[1 - along, 0], np.ptp(window[1 - along])
        heights = base + CURVE_HEIGHT * span * candidate.tried_gains / node.impurity
        thresholds = candidate.tried
        outline = np.column_stack(
            [[thresholds[0], *thresholds, thresholds[-1]], [base, *heights, base]]
        )
        peak = np.array([candidate.test.values[0], heights.max()])
        if along == 1:
            outline, peak = outline[:, ::-1], peak[::-1]
        return Group([marks.Path(outline, style, filled=True), marks.Dot(peak, style)])
