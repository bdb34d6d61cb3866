"""Where a grid of values crosses zero, by marching squares.

A grid's rows run from the bottom up. Lines are in shares of its width and height, from 0 to 1.
"""

import numpy as np

from chalkstep.algorithms.core.steps import Array

HUGE = 1e150
Node = tuple[int, int]
# A side of a cell, from its node above zero to the other.
Crossing = tuple[Node, Node]


def level_lines(values: Array) -> list[Array]:
    return [line / (np.array(values.shape[::-1]) - 1) for line in _traced(values)]


def outlines(values: Array) -> list[Array]:
    """Returns closed loops round all that is above zero."""
    size = np.array(values.shape[::-1]) - 1
    loops = _traced(np.pad(values, 1, constant_values=-np.inf))
    return [((loop - 1) / size).clip(0, 1) for loop in loops]


def softened(inside: Array) -> Array:
    """Values for a grid of yes and no. A little of each neighbour rounds off its stairs."""
    wider = np.pad(inside.astype(float), 1, mode="edge")
    beside = wider[:-2, 1:-1] + wider[2:, 1:-1] + wider[1:-1, :-2] + wider[1:-1, 2:]
    return np.asarray(0.4 * inside + 0.15 * beside - 0.5)


def smoothed(line: Array, passes: int = 5) -> Array:
    """Moves each corner towards its neighbours, unless it is an end or on the grid's edge."""
    line, is_free = line.copy(), abs(line[1:-1] - 0.5).max(axis=1, keepdims=True) < 0.5
    # A small island would shrink away.
    for _ in range(min(passes, len(line) // 8)):
        line[1:-1] += is_free * (line[:-2] + line[2:] - 2 * line[1:-1]) / 4
    return line


def _traced(values: Array) -> list[Array]:
    values = np.nan_to_num(values, nan=-HUGE).clip(-HUGE, HUGE)
    onward, lines = _links(values > 0), []
    # Lines that come in from the edge are followed first, so all that then remain are loops.
    for start in [*sorted(onward.keys() - onward.values()), *onward]:
        chain = [start]
        while chain[-1] in onward:
            chain.append(onward.pop(chain[-1]))
        if len(chain) > 1:
            inner, outer = np.array(chain).transpose(1, 0, 2)
            high, low = values[*inner.T], values[*outer.T]
            lines.append((inner + (high / (high - low))[:, None] * (outer - inner))[:, ::-1])
    return lines


def _links(above: Array) -> dict[Crossing, Crossing]:
    """Returns, for each side by which a line enters a cell, the side by which it leaves."""
    corners = np.stack([above[:-1, :-1], above[:-1, 1:], above[1:, 1:], above[1:, :-1]], axis=-1)
    is_crossed = corners.any(axis=-1) & ~corners.all(axis=-1)
    links = {}
    cells = zip(np.argwhere(is_crossed).tolist(), corners[is_crossed].tolist(), strict=True)
    for (row, column), is_above in cells:
        nodes = (row, column), (row, column + 1), (row + 1, column + 1), (row + 1, column)
        for first in range(4):
            if is_above[first] and not is_above[first - 1]:
                last = next(n % 4 for n in range(first, 8) if not is_above[(n + 1) % 4])
                links[nodes[first], nodes[first - 1]] = nodes[last], nodes[(last + 1) % 4]
    return links
