"""Cuts the plane into convex pieces, many at a time, and finds the edges round some of them.

A point is a complex number.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.vocabulary.areas import Area

from .outlines import Tolerance, outline_of


class Pieces(NamedTuple):
    """Convex polygons, with a column of `corners` for each. One that has few repeats its last.
    `cuts` numbers the cut that made the side which starts at each corner."""

    corners: Array
    cuts: Array

    @classmethod
    def box(cls, low: complex, high: complex) -> "Pieces":
        corners = [low, complex(high.real, low.imag), high, complex(low.real, high.imag)]
        return cls(np.array(corners)[:, None], np.arange(-4, 0)[:, None])

    @property
    def total(self) -> int:
        return int(self.corners.shape[1])

    def taking(self, which: Array) -> "Pieces":
        return Pieces(self.corners[:, which], self.cuts[:, which])

    def cut(self, heights: Array, first_number: int) -> "Pieces":
        """Cuts each piece where a linear function is zero, given its `heights` at the corners.
        Returns all the parts above zero, and then all those below."""
        corners, cuts = self
        ahead, is_above = _next(heights), heights > 0
        crosses = is_above != (ahead > 0)
        share = np.divide(heights, heights - ahead, out=np.zeros(heights.shape), where=crosses)
        meetings = corners * (1 - share) + _next(corners) * share
        numbers = first_number + np.arange(self.total)
        sides = is_above, ~is_above
        return _packed(
            np.tile(_interleaved(corners, meetings), 2),
            np.hstack([_interleaved(cuts, np.where(side, numbers, cuts)) for side in sides]),
            np.hstack(
                [_interleaved(side & (corners != _next(corners)), crosses) for side in sides]
            ),
        )


def _next(table: Array) -> Array:
    return np.concatenate([table[1:], table[:1]])


def _interleaved(even: Array, odd: Array) -> Array:
    return np.stack([even, odd], axis=1).reshape(2 * len(even), -1)


def _packed(corners: Array, cuts: Array, is_used: Array) -> Pieces:
    sizes = is_used.sum(axis=0)
    places = np.cumsum(sizes) - sizes + np.minimum(np.arange(sizes.max())[:, None], sizes - 1)
    return Pieces(corners.T[is_used.T][places], cuts.T[is_used.T][places])


def deepest_cut(heights: Array) -> tuple[Array, Array]:
    """Chooses, for each piece, the function that goes furthest on both sides of zero. `heights` are
    by corner, piece and function. Returns its heights, and whether it changes sign at all."""
    depths = np.minimum(heights.max(axis=0), -heights.min(axis=0))
    pieces, best = np.arange(len(depths)), depths.argmax(axis=1)
    return heights[:, pieces, best], depths[pieces, best] > 0


def areas_of_pieces(
    batches: Sequence[Pieces], colours: Array, levels: Array, cores: int, tolerance: Tolerance
) -> list[Area]:
    """Returns the region of each colour, given pieces that fill a box. A piece's level is the
    number of its region's `cores` that it is in."""
    areas, stops = [], np.cumsum([batch.total for batch in batches])
    # The sides take many times the pieces' memory, so they are found a colour at a time.
    for colour in np.unique(colours).tolist():
        is_own = colours == colour
        sides = _Sides(list(map(Pieces.taking, batches, np.split(is_own, stops))))
        insides = (levels[is_own] >= level for level in range(cores + 1))
        outline, *within = (outline_of(*sides.around(one), tolerance) for one in insides)
        areas.append(Area(colour, outline, within))
    return areas


class _Sides:
    """The ends of some pieces' sides, in order along each cut."""

    def __init__(self, batches: Sequence[Pieces]) -> None:
        starts, ends, cuts, pieces = map(np.concatenate, zip(*_each_side(batches), strict=True))
        cuts -= cuts.min(initial=0)
        is_flat = np.bincount(cuts, abs(ends.real - starts.real) - abs(ends.imag - starts.imag)) > 0
        points, cuts = np.concatenate([starts, ends]), np.tile(cuts, 2)
        del starts, ends
        order = np.lexsort((np.where(is_flat[cuts], points.real, points.imag), cuts))
        self.points, self.pieces = points[order], np.tile(pieces, 2)[order]
        self.signs = np.where(order < len(pieces), np.int8(1), np.int8(-1))

    def around(self, is_inside: Array) -> tuple[Array, Array]:
        """Returns the starts and ends of the edges round some of the pieces. Two of them that touch
        run opposite ways along their cut, so what they share cancels out."""
        own = is_inside[self.pieces]
        points, flow = self.points[own], np.cumsum(self.signs[own])[:-1]
        at = np.flatnonzero((flow != 0) & (points[:-1] != points[1:]))
        at = at.repeat(abs(flow[at]).astype(int))
        return points[at + (flow[at] < 0)], points[at + (flow[at] > 0)]


def _each_side(batches: Sequence[Pieces]) -> Iterator[tuple[Array, ...]]:
    """Yields each batch's sides: their starts, their ends, their cuts and their pieces' numbers."""
    earlier = 0
    for batch in batches:
        starts, ends = batch.corners.T, _next(batch.corners).T
        is_real = starts != ends
        cuts, pieces = batch.cuts.T[is_real], earlier + np.nonzero(is_real)[0]
        yield starts[is_real], ends[is_real], cuts.astype(np.int32), pieces.astype(np.int32)
        earlier += batch.total
