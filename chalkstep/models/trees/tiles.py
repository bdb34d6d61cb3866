"""A tree's leaves as rectangles of the plane."""

from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.decision_tree.id3 import Node
from chalkstep.algorithms.decision_tree.splitting import Test
from chalkstep.preparing.plane import Plane

Edges = list[float]


def narrowed(edges: Edges, test: Test, branch: int) -> Edges:
    """Returns the part of a box that takes one branch. On the plane, every test is a threshold."""
    part = list(edges)
    part[2 * test.feature + 1 - branch] = test.values[0]
    return part


def cut_across(edges: Edges, test: Test) -> Array:
    """Returns the two ends of the line along which a test cuts a box."""
    ends = np.array(edges).reshape(2, 2).T.copy()
    ends[:, test.feature] = test.values[0]
    return ends


def boxes(node: Node, edges: Edges) -> Iterator[tuple[Node, Edges]]:
    """Yields every node, with its box's left, right, bottom and top."""
    waiting = [(node, edges)]
    while waiting:
        yield (last := waiting.pop())
        node, edges = last
        for branch, child in reversed(list(enumerate(node.children))):
            assert node.test
            waiting.append((child, narrowed(edges, node.test, branch)))


def leaf_boxes(tree: Node, plane: Plane) -> tuple[Array, Array]:
    """Returns each leaf's edges, as the shares of the window that `Tiles` need, and its class."""
    leaves = [(node, edges) for node, edges in boxes(tree, plane.far_edges) if not node.test]
    edges, window = np.array([edges for _, edges in leaves]), plane.window
    shares = (edges - window[:, 0].repeat(2)) / np.ptp(window, axis=1).repeat(2)
    return shares.astype(np.float32), np.array([leaf.answer for leaf, _ in leaves], int)
