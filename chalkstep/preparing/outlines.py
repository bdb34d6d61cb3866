"""Joins the edges of a region into loops, and thins out their corners. A point is a complex
number."""

from typing import NamedTuple

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.vocabulary.areas import Outline


class Tolerance(NamedTuple):
    """How far an outline may be moved: by `least` within the window, and `further` for each
    window's width beyond it. Both are shares of the window."""

    least: float
    further: float = 0.0

    def at(self, points: Array) -> Array:
        beyond = np.maximum(abs(points.real - 0.5), abs(points.imag - 0.5)) - 0.5
        return np.asarray(self.least + self.further * np.maximum(beyond, 0))


def outline_of(starts: Array, ends: Array, tolerance: Tolerance) -> Outline:
    """Returns the loops that these edges make. As many edges must start at a point as end there.
    Whatever is smaller than the `tolerance` is left out."""
    order, sizes = _loops(starts, ends)
    points, lasts = starts[order], np.cumsum(sizes) - 1
    is_end = np.zeros(len(points), bool)
    is_end[lasts] = is_end[lasts + 1 - sizes] = True
    is_kept = needed_corners(points, is_end, tolerance.at(points))
    is_kept[lasts] = False
    loop = np.repeat(np.arange(len(sizes)), sizes)
    sizes = np.bincount(loop[is_kept], minlength=len(sizes))
    corners = points[is_kept & (sizes > 2)[loop]].astype(np.complex64)
    return Outline(corners.view(np.float32).reshape(-1, 2), np.cumsum(sizes[sizes > 2]))


def loops_of(outline: Outline) -> list[Array]:
    """Returns each loop's corners (n × 2), with the first again at the end."""
    loops = np.split(outline.corners.astype(float), outline.ends)[:-1]
    return [np.vstack([loop, loop[:1]]) for loop in loops]


def _loops(starts: Array, ends: Array) -> tuple[Array, Array]:
    """Returns the edges loop by loop, with each loop's first again at its end, and the loops'
    sizes."""
    successors = np.empty(len(starts), int)
    successors[np.argsort(ends)] = np.argsort(starts)
    onward: list[int] = successors.tolist()
    order: list[int] = []
    stops = [0]
    for edge in range(len(onward)):
        if onward[edge] < 0:
            continue
        while (following := onward[edge]) >= 0:
            order.append(edge)
            onward[edge], edge = -1, following
        order.append(edge)
        stops.append(len(order))
    return np.array(order, int), np.diff(stops)


def needed_corners(points: Array, is_end: Array, tolerances: Array) -> Array:
    """Marks the ends of some lines, and the corners without which a line would move by more than
    their tolerances (Douglas and Peucker). Every stretch is halved at once."""
    is_kept, undecided = is_end.copy(), np.flatnonzero(~is_end)
    while len(undecided):
        kept = np.flatnonzero(is_kept)
        stretch = np.searchsorted(kept, undecided)
        first = points[kept[stretch - 1]]
        offsets, chords = points[undecided] - first, points[kept[stretch]] - first
        along = (offsets / np.where(abs(chords) > 1e-12, chords, 1e30)).real.clip(0, 1)
        gaps = abs(offsets - along * chords) / tolerances[undecided]
        opens = np.diff(stretch, prepend=-1) > 0
        group = np.cumsum(opens) - 1
        widest = np.maximum.reduceat(gaps, np.flatnonzero(opens))[group]
        is_bent = widest > 1
        worst = np.flatnonzero(is_bent & (gaps == widest))
        worst = worst[np.diff(group[worst], prepend=-1) > 0]
        is_kept[undecided[worst]], is_bent[worst] = True, False
        undecided = undecided[is_bent]
    return is_kept
