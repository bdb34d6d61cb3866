"""A tree's leaves as rectangles of the plane."""

from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.decision_tree.id3 import Node
from chalkstep.vocabulary.areas import REACH

Edges = list[float]


def far_edges(window: Array) -> Edges:
    """Returns the left, right, bottom and top of all that is shaded around a window."""
    return list((window + np.outer(np.ptp(window, axis=1), [-REACH, REACH])).ravel().tolist())


def boxes(node: Node, edges: Edges) -> Iterator[tuple[Node, Edges]]:
    """Yields every node, with its box's left, right, bottom and top."""
    waiting = [(node, edges)]
    while waiting:
        yield (last := waiting.pop())
        node, edges = last
        for branch, child in reversed(list(enumerate(node.children))):
            assert node.test
            narrowed = list(edges)
            narrowed[2 * node.test.feature + 1 - branch] = node.test.values[0]
            waiting.append((child, narrowed))


def leaf_boxes(tree: Node, window: Array) -> tuple[Array, Array]:
    """Returns each leaf's edges, as the shares of the window that `Tiles` need, and its class."""
    leaves = [(node, edges) for node, edges in boxes(tree, far_edges(window)) if not node.test]
    edges = np.array([edges for _, edges in leaves])
    shares = (edges - window[:, 0].repeat(2)) / np.ptp(window, axis=1).repeat(2)
    return shares.astype(np.float32), np.array([leaf.answer for leaf, _ in leaves], int)
