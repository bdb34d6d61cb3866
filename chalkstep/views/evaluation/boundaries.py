"""The lines between a grid's classes, for laying several models' boundaries over one another."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.core.steps import Array

Place = tuple[float, float]


def boundaries(grid: Array) -> Iterator[Array]:
    """Yields lines through (column, row) places, midway between nodes of different classes."""
    links = _links(grid)
    # Lines that have ends are walked first, so that only loops start in the middle.
    for start in sorted(links, key=lambda place: len(links[place]) == 2):
        while links[start]:
            line = [start]
            while links[line[-1]]:
                following = links[line[-1]].pop()
                links[following].remove(line[-1])
                line.append(following)
            yield _smoothed(np.array(line))


def _links(grid: Array) -> dict[Place, list[Place]]:
    """Returns the places that each place is joined to, by marching squares. Where more than two
    boundaries enter a square, they meet at its centre."""
    across, up = grid[:, 1:] != grid[:, :-1], grid[1:] != grid[:-1]
    crossed = np.stack([across[:-1], across[1:], up[:, :-1], up[:, 1:]], axis=-1)
    links: dict[Place, list[Place]] = defaultdict(list)
    for y, x in np.argwhere(crossed.any(axis=-1)).tolist():
        sides = (x + 0.5, y), (x + 0.5, y + 1), (x, y + 0.5), (x + 1, y + 0.5)
        ends = [side for side, crosses in zip(sides, crossed[y, x], strict=True) if crosses]
        hub = ends.pop() if len(ends) == 2 else (x + 0.5, y + 0.5)
        for end in ends:
            links[hub].append(end)
            links[end].append(hub)
    return links


def _smoothed(line: Array) -> Array:
    for _ in range(2):
        line[1:-1] = (line[:-2] + 2 * line[1:-1] + line[2:]) / 4
    return line
