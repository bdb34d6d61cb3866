"""How the distances to kNN's rows vary across convex pieces of the plane.

Two rows change places only where the difference of their distances' p-th powers is zero. That
difference is greatest and least at the corners of any upright box, so a piece's corners tell which
rows can be neighbours within it. For the Euclidean distance it is also linear, and for the
Manhattan distance it is linear between the rows' own coordinates, so those cuts are exact. Curved
borders are cut straight across small boxes.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.knn import Neighbours
from chalkstep.algorithms.numerics.rounding import TIE_TOLERANCE
from chalkstep.preparing.outlines import Tolerance
from chalkstep.preparing.pieces import Pieces, deepest_cut
from chalkstep.vocabulary.areas import REACH

# These are shares of the window. At the greatest zoom, a pixel is about 1e-5.
STRAIGHT_TOLERANCE, CURVED_TOLERANCE, COARSEST_TOLERANCE = 2e-7, 1e-5, 3e-4
# Beyond the window, a curve's boxes and its errors may be these shares of their distance from it.
FAR_BOX, FAR_TOLERANCE = 0.03, 3e-4
# A box in which only the shade changes may be this many times as wide.
TONE_BOX = 6
ROUNDING = 1e-13
# One more row, which is this far away, pads the lists of rows.
NOWHERE = 1e12
# A place is a complex number, and these give its coordinates.
PARTS: tuple[Callable[[Array], Array], ...] = np.real, np.imag


class Batch(NamedTuple):
    """Pieces, each with the `rows` that may be neighbours within it. Distances are taken to be
    linear across a piece's box, which has a corner in `lows` and the opposite one in `highs`.
    The box follows the piece for as long as that `is_whole`, and has not been cut across."""

    pieces: Pieces
    rows: Array
    lows: Array
    highs: Array
    is_whole: Array

    def taking(self, which: Array) -> "Batch":
        return Batch(self.pieces.taking(which), *(part[which] for part in self[1:]))


class Distances:
    """Works in the model's units, moved and scaled so that the window's longer side is about 1."""

    def __init__(self, model: Neighbours, window: Array) -> None:
        inputs = model.X.shape[1]
        self.model, self.parts = model, PARTS[:inputs]
        # Along one input, every distance is the Euclidean.
        p = model.p if inputs == 2 else 2
        # Chebyshev's distance is the Manhattan distance, turned by 45°.
        self.p, self.turn = (1.0, 1 + 1j) if p == np.inf else (p, 1 + 0j)
        spans = np.ptp(window[:inputs], axis=1)
        self.spans = [*spans / spans.max(), 1.0][:2]
        places = (model.X - window[:inputs].mean(axis=1)) / spans.max() @ (1, 1j)[:inputs]
        self.places = np.append(places * self.turn, NOWHERE)
        self.is_linear = self.p in (1, 2)
        # Distances may differ by about the tolerance over a wide area. That happens with a high
        # power, and for the Manhattan distance between rows that are almost on one diagonal.
        steps = np.diff(np.sort(np.outer([1 + 1j, 1 - 1j], self.places).real))
        is_close = (steps > 10 * ROUNDING) & (steps < 10 * TIE_TOLERANCE)
        self.ties_fade = not self.is_linear or (self.p == 1 and is_close.any())
        self.is_curved = model.weighted or not self.is_linear
        self.tolerance = CURVED_TOLERANCE * min(self.spans)

    def whole_plane(self) -> Batch:
        reach = complex(*self.spans) if self.turn == 1 else sum(self.spans) * (1 + 1j)
        high, rows = np.array([(REACH + 0.5) * reach]), np.arange(len(self.model.X))[None]
        return Batch(Pieces.box(-high[0], high[0]), rows, -high, high, np.array([True]))

    def coarsen(self) -> None:
        """Lets curves stray further from now on."""
        self.tolerance = min(2 * self.tolerance, COARSEST_TOLERANCE * min(self.spans))

    @property
    def accuracy(self) -> Tolerance:
        """How closely the cuts have followed the borders."""
        if not self.is_curved:
            return Tolerance(STRAIGHT_TOLERANCE)
        # Along one input, all the corners are far above and below the window.
        further = FAR_TOLERANCE if len(self.parts) == 2 else 0
        return Tolerance(self.tolerance / min(self.spans), further)

    def shares(self, points: Array) -> Array:
        """Returns points as shares of the window."""
        points = points / self.turn
        return np.asarray(
            points.real / self.spans[0] + 1j * points.imag / self.spans[1] + 0.5 + 0.5j
        )

    def powers(self, batch: Batch) -> Array:
        """Returns the distances' p-th powers, by corner, piece and row."""
        places, corners = self.places[batch.rows], batch.pieces.corners[..., None]
        total = np.zeros((len(corners), *places.shape))
        for part in self.parts:
            if self.is_linear:
                offsets = part(corners) - np.ascontiguousarray(part(places))
                total += offsets * offsets if self.p == 2 else abs(offsets)
                continue
            low, high = part(batch.lows)[:, None], part(batch.highs)[:, None]
            share = (part(corners) - low) / (high - low)
            total += (1 - share) * abs(low - part(places)) ** self.p
            total += share * abs(high - part(places)) ** self.p
        return total

    def gaps(self, powers: Array, own: Array) -> Array:
        """Returns how much further each row is than one row of each piece, by corner. A tie is
        exactly 0. Where a tie may begin within the piece, it returns bounds that allow for one."""
        base = powers[:, np.arange(len(own)), own, None]
        gaps, slack = powers - base, self.p * TIE_TOLERANCE * base
        if not self.ties_fade:
            # Rows that tie only far from the window must not be taken to tie near it.
            gaps *= abs(gaps) > np.minimum(slack, 4 * TIE_TOLERANCE) + ROUNDING * base.max(axis=0)
            return np.asarray(gaps)
        allowance = slack.max(axis=0) * gaps.any(axis=0)
        return np.array([gaps.min(axis=0) - allowance, gaps.max(axis=0) + allowance])

    def changes(self, powers: Array, own: Array, matters: Array) -> Array:
        """Returns functions that are zero where a row that `matters` may change places with one row
        of each piece."""
        if not self.ties_fade:
            return np.asarray(self.gaps(powers, own) * matters)
        # A tie covers an area, which has an edge on each side.
        base = powers[:, np.arange(len(own)), own, None]
        gaps, slack = (powers - base) * matters, self.p * TIE_TOLERANCE * base
        edges = np.concatenate([gaps - slack, gaps + slack], axis=2)
        return np.asarray(edges * (abs(edges) > slack.max(axis=0) / 100))

    def swap(
        self, batch: Batch, powers: Array, gaps: Array, kth: Array, may_count: Array
    ) -> tuple[Array, Array]:
        """Returns a cut along which the k-th row changes places with another, and whether there is
        one."""
        if self.ties_fade:
            return deepest_cut(self.changes(powers, kth, may_count))
        pieces, places = np.arange(len(kth)), self.places[batch.rows]
        apart = abs(places - places[pieces, kth, None]) + ROUNDING
        depths = np.minimum(gaps.max(axis=0), -gaps.min(axis=0)) * may_count / apart
        best = depths.argmax(axis=1)
        return gaps[:, pieces, best], depths[pieces, best] > 0

    def straightening(
        self, batch: Batch, may_count: Array, kth: Array, is_safe: Array
    ) -> tuple[Array, Array, Array]:
        """Returns an upright cut for each box in which borders may bend. It marks those boxes, and
        those of them in which a tie might end unseen by the corners."""
        corners = batch.pieces.corners
        heights, (is_bent, is_unsure) = np.zeros(corners.shape), np.zeros((2, len(kth)), bool)
        if self.is_curved:
            nearest, _ = self.bounds(batch)
            radius = (
                nearest.min(axis=1) if self.model.weighted else nearest[np.arange(len(kth)), kth]
            )
            middles, diagonals = (batch.lows + batch.highs) / 2, batch.highs - batch.lows
            sizes = np.array([part(diagonals) for part in self.parts])
            allowed = np.sqrt(16 * self.tolerance * (radius + self.tolerance) / self.p)
            allowed *= np.where(is_safe, TONE_BOX, 1)
            outside = abs(middles) - abs(diagonals) / 2 - abs(self.turn)
            is_bent = sizes.max(axis=0) > np.maximum(allowed, FAR_BOX * outside)
            is_unsure = is_bent & batch.is_whole & (sizes.max(axis=0) > radius / 4)
            offsets = corners - middles
            heights = np.where(sizes.argmax(axis=0), offsets.imag, offsets.real)
        if self.p == 1:
            # A Manhattan distance bends where it passes its row's own coordinates.
            places = self.places[batch.rows]
            below, above = places - batch.lows[:, None], batch.highs[:, None] - places
            depths = np.hstack(
                [np.minimum(part(below), part(above)) * may_count for part in self.parts]
            )
            pieces, (axis, row) = (
                np.arange(len(kth)),
                np.divmod(depths.argmax(axis=1), places.shape[1]),
            )
            offsets = corners - places[pieces, row]
            heights = np.where(is_bent, heights, np.where(axis, offsets.imag, offsets.real))
            has_kink = depths.max(axis=1) > ROUNDING
            is_bent, is_unsure = is_bent | has_kink, is_unsure | (has_kink & batch.is_whole)
        return heights, is_bent & batch.is_whole, is_unsure

    def inverses(self, batch: Batch, rows: Array) -> Array:
        """Returns 1/d by corner, piece and row, from the plane that best fits it over the box."""
        lows, highs, places = batch.lows[:, None], batch.highs[:, None], self.places[rows]
        ends = np.array([lows - places, highs - places])
        offsets = [ends.real[:, None], ends.imag[None]][: len(self.parts)]
        at_box = np.broadcast_to(1 / self._length(offsets), (2, 2, *rows.shape))
        inverses = at_box.mean(axis=(0, 1))
        from_middle = batch.pieces.corners[..., None] - (lows + highs) / 2
        for axis, part in enumerate(self.parts):
            low, high = at_box.mean(axis=1 - axis)
            inverses = inverses + (high - low) * (part(from_middle) / part(highs - lows))
        return np.asarray(inverses)

    def bounds(self, batch: Batch) -> tuple[Array, Array]:
        """Returns each row's least and greatest distance from its piece's box."""
        places = self.places[batch.rows]
        below, above = batch.lows[:, None] - places, places - batch.highs[:, None]
        nearest = [np.maximum(np.maximum(part(below), part(above)), 0) for part in self.parts]
        furthest = [np.minimum(part(below), part(above)) for part in self.parts]
        return self._length(nearest), self._length(furthest)

    def _length(self, offsets: Sequence[Array]) -> Array:
        """Returns distances from the offsets along each axis. None is so small that 1/d is huge."""
        lengths = sum(abs(offset) ** self.p for offset in offsets) ** (1 / self.p)
        return np.asarray(np.maximum(lengths, STRAIGHT_TOLERANCE * min(self.spans)))
