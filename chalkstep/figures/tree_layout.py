"""Where the nodes of a tree go, and which of them a page has room for."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from chalkstep.vocabulary.panels import Branch

BETWEEN, INDENT = 8.0, 20.0
# Above and below an edge's label: room for the line to fan out, and to reach its node.
FAN, STUB = 20.0, 6.0

Children = Mapping[int, Sequence[int]]


class Size(NamedTuple):
    """The size of a node's box, and of the label on the edge that leads to it."""

    width: float
    height: float
    edge_width: float
    edge_height: float


class Layout(NamedTuple):
    """A laid-out tree. `places` has the middle of the top of each node's box."""

    places: dict[int, tuple[float, float]]
    width: float
    height: float


def children_of(branches: Sequence[Branch], present: Iterable[int]) -> Children:
    children = defaultdict(list)
    for node in present:
        children[branches[node].parent].append(node)
    return dict(children)


def downwards(children: Children, size: Callable[[int], Size]) -> Layout:
    """Subtrees stand as close as their outlines allow, with each parent over its children."""

    def packed(node: int) -> list[dict[int, float]]:
        """Returns how far each node is to the right of this one, level by level."""
        levels: list[dict[int, float]] = []
        for child in children.get(node, ()):
            below = packed(child)
            overlaps = (
                _extent(ours, size)[1] - _extent(theirs, size)[0]
                for ours, theirs in zip(levels, below, strict=False)
            )
            shift = max(overlaps, default=0) + BETWEEN
            levels += [{} for _ in below[len(levels) :]]
            for ours, theirs in zip(levels, below, strict=False):
                ours.update({one: x + shift for one, x in theirs.items()})
        middle = (min(levels[0].values()) + max(levels[0].values())) / 2 if levels else 0
        return [{node: 0}, *({one: x - middle for one, x in level.items()} for level in levels)]

    levels, places, bottom = packed(0), dict[int, tuple[float, float]](), 0.0
    lefts, rights = zip(*(_extent(level, size) for level in levels), strict=True)
    for depth, level in enumerate(levels):
        edges = FAN + max(size(node).edge_height for node in level) + STUB
        top = bottom + edges if depth else bottom
        places |= {node: (x - min(lefts), top) for node, x in level.items()}
        bottom = top + max(size(node).height for node in level)
    return Layout(places, max(rights) - min(lefts), bottom)


def _extent(level: dict[int, float], size: Callable[[int], Size]) -> tuple[float, float]:
    halves = [(x, max(size(node).width, size(node).edge_width) / 2) for node, x in level.items()]
    return min(x - half for x, half in halves), max(x + half for x, half in halves)


def indented(children: Children, size: Callable[[int], Size]) -> Layout:
    """Lays a tree out with a line for each node, which suits one with many branches at a node."""
    places, width, top, waiting = {}, 0.0, 0.0, [(0, 0.0)]
    while waiting:
        node, indent = waiting.pop()
        own = size(node)
        left = indent + (own.edge_width + BETWEEN if node else 0)
        places[node] = left + own.width / 2, top
        width, top = max(width, left + own.width), top + max(own.height, own.edge_height) + 4
        waiting += [(child, left + INDENT) for child in reversed(children.get(node, ()))]
    return Layout(places, width, top - 4)


def unfolded(
    branches: Sequence[Branch], children: Children, fits: Callable[[Children], bool]
) -> Children:
    """Opens as much of the tree as fits, starting with the nodes that hold the most rows."""
    opened, waiting = dict[int, Sequence[int]](), [(0, 0)]
    while waiting:
        _, node = heappop(waiting)
        if node in children and fits(opened | {node: children[node]}):
            opened[node] = children[node]
            for child in children[node]:
                heappush(waiting, (-len(branches[child].rows), child))
    return opened
