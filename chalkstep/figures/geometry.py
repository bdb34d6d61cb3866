"""Lines and polygons, each an n × 2 array: cutting them to a box, and thinning them out."""

from typing import NamedTuple

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.preparing.outlines import needed_corners


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def outline(self) -> Array:
        left, top, right, bottom = self
        return np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])

    def holds(self, points: Array) -> Array:
        low, high = np.array(self[:2]) - 0.01, np.array(self[2:]) + 0.01
        return np.asarray(((low <= points) & (points <= high)).all(axis=-1))

    def grown(self, by: float) -> "Rect":
        return Rect(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def shaped(self, ratio: float) -> "Rect":
        """Returns the largest centred rectangle whose width is this many times its height."""
        width = min(self.width, self.height * ratio)
        return around(*self.middle, width, width / ratio)


def around(x: float, y: float, width: float, height: float) -> Rect:
    return Rect(x - width / 2, y - height / 2, x + width / 2, y + height / 2)


def cut_line(points: Array, box: Rect) -> list[Array]:
    """Returns the stretches inside the box, by Liang and Barsky's method. A NaN breaks the line."""
    if box.holds(points).all():
        return [points] if len(points) > 1 else []
    starts, moves = points[:-1], np.diff(points, axis=0)
    nudged = np.where(moves == 0, 1e-30, moves)
    edges = (np.reshape(box.grown(1e-6), (2, 1, 2)) - starts) / nudged
    enters = np.maximum(edges.min(axis=0).max(axis=1), 0)
    leaves = np.minimum(edges.max(axis=0).min(axis=1), 1)
    seen = np.flatnonzero(enters < leaves)
    firsts, lasts = (starts + share[:, None] * moves for share in (enters, leaves))
    breaks = np.flatnonzero((np.diff(seen) > 1) | (leaves[seen[:-1]] < 1)) + 1
    return [np.vstack([firsts[run[0]], lasts[run]]) for run in np.split(seen, breaks) if len(run)]


def cut_polygon(points: Array, box: Rect) -> list[Array]:
    """Returns the polygon's part inside the box, if any, by Sutherland and Hodgman's method."""
    points = points[~np.isnan(points).any(axis=1)]
    for side, edge in enumerate(box):
        depth = (points[:, side % 2] - edge) * (1 if side < 2 else -1)
        if (depth < 0).any():
            ahead = np.roll(depth, -1)
            crosses = (depth < 0) != (ahead < 0)
            share = depth / np.where(crosses, depth - ahead, 1)
            meetings = points + (share * crosses)[:, None] * (np.roll(points, -1, axis=0) - points)
            points = np.stack([points, meetings], axis=1)[np.column_stack([depth >= 0, crosses])]
    return [points] if len(points) > 2 else []


def simplified(points: Array, tolerance: float = 0.12) -> Array:
    """Drops the corners that move the line by less than the tolerance."""
    if len(points) < 6:
        return points
    is_end = np.isin(range(len(points)), [0, len(points) - 1])
    return np.asarray(
        points[needed_corners(points @ (1, 1j), is_end, np.full(len(points), tolerance))]
    )


def hatching(polygons: list[Array], angle: float, spacing: float) -> list[Array]:
    """Returns parallel strokes that fill the polygons, and line up with those of any others."""
    turn = np.exp(1j * np.radians(angle))
    turned = [polygon @ (1, 1j) / turn for polygon in polygons]
    starts, ends = np.concatenate(turned), np.concatenate([np.roll(one, -1) for one in turned])
    strokes: list[Array] = []
    for height in spacing * np.arange(starts.imag.min() // spacing, starts.imag.max() / spacing):
        crossing = (starts.imag <= height) != (ends.imag <= height)
        a, b = starts[crossing], ends[crossing]
        meetings = np.sort(a + (b - a) * (height - a.imag) / (b - a).imag) * turn
        strokes += list(np.column_stack([meetings.real, meetings.imag]).reshape(-1, 2, 2))
    return strokes
