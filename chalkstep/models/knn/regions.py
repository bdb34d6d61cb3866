"""kNN's regions as polygons.

The plane is cut into convex pieces until each has one answer. Two rows change places only where
the difference of their distances' p-th powers is zero. That difference is greatest and least at the
corners of any upright box, so a piece's corners tell which rows can be neighbours within it. For
the Euclidean distance it is also linear, and for the Manhattan distance it is linear between the
rows' own coordinates, so those cuts are exact. Curved borders are cut straight across small boxes.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from chalkstep.algorithms import knn
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.knn import Neighbours
from chalkstep.algorithms.numerics.rounding import TIE_TOLERANCE
from chalkstep.algorithms.numerics.search import rank
from chalkstep.preparing.outlines import Tolerance
from chalkstep.preparing.pieces import Pieces, Sides, deepest_cut
from chalkstep.progress import report_progress
from chalkstep.vocabulary.areas import REACH, Area

# These are shares of the window. At the greatest zoom, a pixel is about 1e-5.
STRAIGHT_TOLERANCE, CURVED_TOLERANCE, COARSEST_TOLERANCE = 2e-7, 1e-5, 3e-4
# Beyond the window, a curve's boxes and its errors may be these shares of their distance from it.
FAR_BOX, FAR_TOLERANCE = 0.03, 3e-4
# A box in which only the shade changes may be this many times as wide.
TONE_BOX = 6
# Curves become coarser once a round has this many pairs of a piece and a row.
MOST_PAIRS = 200_000
SMALL_BATCH, LARGE_BATCH = 8_000, 60_000
# Work is counted in such pairs. This much takes a few seconds.
MOST_WORK, WORK_OF_A_BATCH = 20_000_000, 3_000
ROUNDING, TINY = 1e-13, 1e-300
# A row that is this far away pads the lists of rows.
NOWHERE = 1e12
# A place is a complex number, and these give its coordinates.
PARTS: tuple[Callable[[Array], Array], ...] = np.real, np.imag


class TooIntricate(Exception):
    """The regions would take too long to find."""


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


def knn_areas(
    model: Neighbours,
    window: Array,
    colours: Sequence[int],
    tones: Sequence[float] = (),
    worths: Array | None = None,
) -> list[Area]:
    """Returns each class's region, in a `window` that has the model's units. It has a core where
    its share of the vote exceeds each of the `tones`. `worths` multiply the classes' votes."""
    cutter = _Cutter(model, window, tones, np.ones(model.classes) if worths is None else worths)
    pieces, winners, levels = cutter.finish()
    sides = Sides([Pieces(cutter.shares(one.corners), one.cuts) for one in pieces])
    tolerance = Tolerance(STRAIGHT_TOLERANCE)
    if cutter.is_curved:
        tolerance = Tolerance(cutter.tolerance / min(cutter.spans), FAR_TOLERANCE)
    return sides.areas(np.take(colours, winners), levels, len(tones), tolerance)


class _Cutter:
    """Works in the model's units, moved and scaled so that the window's longer side is about 1."""

    def __init__(
        self, model: Neighbours, window: Array, tones: Sequence[float], worths: Array
    ) -> None:
        self.model, self.tones, self.worths = model, np.array(tones), worths
        inputs = model.X.shape[1]
        spans = np.ptp(window[:inputs], axis=1)
        self.parts = PARTS[:inputs]
        self.p: float = model.p if inputs == 2 else 2
        # Chebyshev's distance is the Manhattan distance, turned by 45°.
        self.p, self.turn = (1, 1 + 1j) if self.p == np.inf else (self.p, 1 + 0j)
        self.spans = [*spans / spans.max(), 1.0][:2]
        places = (model.X - window[:inputs].mean(axis=1)) / spans.max() @ (1, 1j)[:inputs]
        self.places = np.append(places * self.turn, NOWHERE)
        self.labels = np.append(model.y, 0)
        self.is_linear = self.p in (1, 2)
        self.is_curved = model.weighted or not self.is_linear
        self.tolerance = CURVED_TOLERANCE * min(self.spans)
        self.cuts = 0
        self.done: list[tuple[Pieces, Array, Array]] = []

    def shares(self, points: Array) -> Array:
        """Returns points as shares of the window."""
        points = points / self.turn
        return np.asarray(
            points.real / self.spans[0] + 1j * points.imag / self.spans[1] + 0.5 + 0.5j
        )

    def finish(self) -> tuple[Sequence[Pieces], Array, Array]:
        """Returns the pieces, with each one's winner and the number of tones that it exceeds."""
        reach = complex(*self.spans) if self.turn == 1 else sum(self.spans) * (1 + 1j)
        high = np.array([(REACH + 0.5) * reach])
        rows = np.arange(len(self.model.X))[None]
        batches = [Batch(Pieces.box(-high[0], high[0]), rows, -high, high, np.array([True]))]
        work = 0
        while batches:
            report_progress()
            pairs = sum(batch.rows.size for batch in batches)
            work += pairs + WORK_OF_A_BATCH * len(batches)
            if work > MOST_WORK:
                raise TooIntricate
            if pairs > MOST_PAIRS:
                self.tolerance = min(2 * self.tolerance, COARSEST_TOLERANCE * min(self.spans))
            batches = [part for batch in batches for part in self._advance(batch)]
        pieces, winners, levels = zip(*self.done, strict=True)
        return pieces, np.concatenate(winners), np.concatenate(levels)

    def _advance(self, batch: Batch) -> Iterator[Batch]:
        """Sets aside the pieces that have one answer, and cuts each of the others in two."""
        k, powers = self.model.k, self._powers(batch)
        kth = np.argpartition(powers.sum(axis=0), k - 1)[:, k - 1]
        gaps = self._gaps(powers, kth)
        least, most = gaps.min(axis=0), gaps.max(axis=0)
        must_count, may_count = self._candidates(least, most, kth)
        winners, levels, is_safe, is_done = self._certain(batch, must_count, may_count)

        if self.is_linear:
            heights, is_crossed = self._swap(batch, gaps, least, most, kth, may_count)
        else:
            heights, is_crossed = deepest_cut(self._changes(powers, kth, may_count))
        upright, is_bent, is_unsure = self._straightening(batch, may_count, kth, is_safe)
        # Equal votes cannot change within a box unless they change at its corners.
        is_settled = ~(is_done | is_crossed | (is_bent if self.model.weighted else is_unsure))
        if len(settled := np.flatnonzero(is_settled)):
            vote = self._vote(batch.taking(settled), powers[:, settled])
            winners[settled], levels[settled], heights[:, settled], is_split = vote
            is_done[settled] = ~is_split
        heights = np.where(is_bent, upright, heights)
        self.done.append((batch.pieces.taking(is_done), winners[is_done], levels[is_done]))
        if len(left := np.flatnonzero(~is_done)):
            halves = self._cut(batch.taking(left), heights[:, left], may_count[left], is_bent[left])
            yield from self._regrouped(halves)

    def _candidates(self, least: Array, most: Array, kth: Array) -> tuple[Array, Array]:
        """Marks the rows that must be neighbours throughout each piece, and those that may be,
        given how much further each is than the `kth`, at least and at most."""
        k, width = self.model.k, least.shape[1]
        keeps_ties = self.model.keeps_ties
        if not keeps_ties:
            # Of rows that tie, the earlier is nearer.
            lateness = (np.arange(width) - kth[:, None]) * TINY
            least, most = least + lateness, most + lateness
        may_count = least <= _smallest(k, most)
        if width == k:
            return may_count, may_count
        return most <= _smallest(k, least) if keeps_ties else most < _smallest(
            k + 1, least
        ), may_count

    def _powers(self, batch: Batch) -> Array:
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

    def _gaps(self, powers: Array, own: Array) -> Array:
        """Returns how much further each row is than one row of each piece, by corner. A tie is
        exactly 0. Where a tie may begin within the piece, it returns bounds that allow for one."""
        base = powers[:, np.arange(len(own)), own, None]
        gaps, slack = powers - base, self.p * TIE_TOLERANCE * base
        if self.is_linear:
            # Rows that tie only far from the window must not be taken to tie near it.
            gaps *= abs(gaps) > np.minimum(slack, 4 * TIE_TOLERANCE) + ROUNDING * base.max(axis=0)
            return np.asarray(gaps)
        allowance = slack.max(axis=0) * gaps.any(axis=0)
        return np.array([gaps.min(axis=0) - allowance, gaps.max(axis=0) + allowance])

    def _changes(self, powers: Array, own: Array, matters: Array) -> Array:
        """Returns functions that are zero where a row that `matters` may change places with one row
        of each piece."""
        if self.is_linear:
            return np.asarray(self._gaps(powers, own) * matters)
        # With a high power, rows that share a coordinate tie over a wide area, which has two edges.
        base = powers[:, np.arange(len(own)), own, None]
        gaps, slack = (powers - base) * matters, self.p * TIE_TOLERANCE * base
        edges = np.concatenate([gaps - slack, gaps + slack], axis=2)
        return np.asarray(edges * (abs(edges) > slack.max(axis=0) / 100))

    def _length(self, offsets: Sequence[Array]) -> Array:
        """Returns distances from the offsets along each axis. None is so small that 1/d is huge."""
        lengths = sum(abs(offset) ** self.p for offset in offsets) ** (1 / self.p)
        return np.asarray(np.maximum(lengths, STRAIGHT_TOLERANCE * min(self.spans)))

    def _distance_bounds(self, batch: Batch) -> tuple[Array, Array]:
        """Returns each row's least and greatest distance from its piece's box."""
        places = self.places[batch.rows]
        below, above = batch.lows[:, None] - places, places - batch.highs[:, None]
        nearest = [np.maximum(np.maximum(part(below), part(above)), 0) for part in self.parts]
        furthest = [np.minimum(part(below), part(above)) for part in self.parts]
        return self._length(nearest), self._length(furthest)

    def _tally(self, rows: Array, weights: Array) -> Array:
        """Returns the votes by piece and class."""
        bins = self.labels[rows] + self.model.classes * np.arange(len(rows))[:, None]
        votes = np.bincount(bins.ravel(), weights.ravel(), len(rows) * self.model.classes)
        return votes.reshape(len(rows), -1)

    def _certain(
        self, batch: Batch, must_count: Array, may_count: Array
    ) -> tuple[Array, Array, Array, Array]:
        """Returns each piece's likely winner and level, whether that winner is safe throughout it,
        and whether the level is too."""
        if self.model.weighted:
            nearest, furthest = self._distance_bounds(batch)
            fewest = self._tally(batch.rows, must_count / furthest)
            most = self._tally(batch.rows, may_count / nearest)
        else:
            most = self._tally(batch.rows, may_count)
            places_left = self.model.k - (most.sum(axis=1, keepdims=True) - most)
            fewest = np.maximum(self._tally(batch.rows, must_count), places_left)
        fewest, most = fewest * self.worths, most * self.worths
        winners = most.argmax(axis=1)
        own = np.arange(len(winners)), winners
        own_fewest, own_most = fewest[own], most[own]
        fewest[own] = most[own] = 0
        rival = most.max(axis=1)
        is_safe = own_fewest * (1 - TIE_TOLERANCE) > rival
        lowest, highest = self._level(own_fewest, most), self._level(own_most, fewest)
        return winners, highest, is_safe, (rival == 0) | (is_safe & (lowest == highest))

    def _level(self, votes: Array, others: Array) -> Array:
        shares = votes / np.maximum(votes + others.sum(axis=1), TINY)
        return np.asarray(np.searchsorted(self.tones, shares))

    def _swap(
        self, batch: Batch, gaps: Array, least: Array, most: Array, kth: Array, may_count: Array
    ) -> tuple[Array, Array]:
        """Returns a cut along which the k-th row changes places with another, if there is one."""
        pieces, places = np.arange(len(kth)), self.places[batch.rows]
        apart = abs(places - places[pieces, kth, None]) + ROUNDING
        depths = np.minimum(most, -least) * may_count / apart
        best = depths.argmax(axis=1)
        return gaps[:, pieces, best], depths[pieces, best] > 0

    def _straightening(
        self, batch: Batch, may_count: Array, kth: Array, is_safe: Array
    ) -> tuple[Array, Array, Array]:
        """Returns an upright cut for each box in which borders may bend. It marks those boxes, and
        those of them in which a tie might end unseen by the corners."""
        corners = batch.pieces.corners
        heights, (is_bent, is_unsure) = np.zeros(corners.shape), np.zeros((2, len(kth)), bool)
        if self.is_curved:
            nearest, _ = self._distance_bounds(batch)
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

    def _vote(self, batch: Batch, powers: Array) -> tuple[Array, Array, Array, Array]:
        """For pieces whose neighbours do not change, returns the winner and the level at one place
        in each, a cut along which either could change, and whether there is such a cut."""
        nearness = 1 / (1 + abs(batch.pieces.corners[..., None]))
        nearness /= nearness.sum(axis=0)
        distances = (nearness * powers).sum(axis=0) ** (1 / self.p)
        order, pieces = rank(distances), np.arange(len(distances))
        by_rank = pieces[:, None], order
        rows, powers = batch.rows[by_rank], powers[:, *by_rank]
        counts, labels = self.model.are_neighbours(distances[by_rank]), self.labels[rows]
        weights = self._inverses(batch, rows) * counts if self.model.weighted else counts[None]
        votes = np.array([self._tally(rows, one) for one in weights]) * self.worths
        middle = (nearness * votes).sum(axis=0) if self.model.weighted else votes[0]
        winners = knn.winner(middle, labels)
        own, total = votes[:, pieces, winners, None], votes.sum(axis=2, keepdims=True)
        levels = np.searchsorted(self.tones, middle[pieces, winners] / middle.sum(axis=1))

        # A tied vote changes where a rival's member becomes the nearest.
        is_winner = labels == winners[:, None]
        is_rival = knn.leaders(middle)[pieces[:, None], labels] & counts & ~is_winner
        changes = self._changes(powers, is_winner.argmax(axis=1), is_rival)
        if self.model.weighted:
            leads = np.concatenate([own - votes, own - self.tones * total], axis=2)
            changes = np.concatenate(
                [changes, leads * (abs(leads) > TIE_TOLERANCE * abs(total).max(axis=0))], axis=2
            )
        return winners, levels, *deepest_cut(changes)

    def _inverses(self, batch: Batch, rows: Array) -> Array:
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

    def _cut(self, batch: Batch, heights: Array, may_count: Array, is_bent: Array) -> Batch:
        """Returns the halves, with only the rows that may count. A box that was cut to straighten
        it makes two new boxes."""
        pieces = batch.pieces.cut(heights, self.cuts)
        self.cuts += len(may_count)
        sizes = may_count.sum(axis=1)
        rows = np.full((len(sizes), sizes.max()), len(self.places) - 1)
        rows[np.arange(sizes.max()) < sizes[:, None]] = batch.rows[may_count]
        lows, highs, boxes = (np.tile(part, 2) for part in (batch.lows, batch.highs, is_bent))
        if boxes.any():
            x, y = pieces.corners.real[:, boxes], pieces.corners.imag[:, boxes]
            lows[boxes] = x.min(axis=0) + 1j * y.min(axis=0)
            highs[boxes] = x.max(axis=0) + 1j * y.max(axis=0)
        return Batch(pieces, np.vstack([rows, rows]), lows, highs, boxes)

    def _regrouped(self, batch: Batch) -> Iterator[Batch]:
        """Parts a large batch by the pieces' numbers of rows, so that little of it is padding."""
        sizes = (batch.rows < len(self.places) - 1).sum(axis=1)
        is_padded = batch.rows.size - sizes.sum() > max(SMALL_BATCH, batch.rows.size / 3)
        if not is_padded and (batch.rows.size <= LARGE_BATCH or len(sizes) == 1):
            yield batch
            return
        order = np.argsort(sizes)
        middle = (
            np.searchsorted(sizes[order], sizes.max() * 2 / 3) if is_padded else len(sizes) // 2
        )
        for group in np.split(order, [max(1, int(middle))]):
            part = batch.taking(group)
            yield from self._regrouped(part._replace(rows=part.rows[:, : sizes[group].max()]))


def _smallest(n: int, table: Array) -> Array:
    """Returns each row's n-th smallest number, as a column."""
    return np.partition(table, n - 1)[:, n - 1, None]
