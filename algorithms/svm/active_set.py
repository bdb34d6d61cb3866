"""The SVM's exact optimum, by an active-set method that starts from any feasible α.

The members are the points whose α may move. They are solved for together, so that they all have
the same residual r, which is b. A member leaves if its α reaches 0 or C on the way. Then the point
that breaks its KKT condition most joins.
"""

import numpy as np

from ..core.steps import Array
from .directions import Directions
from .spaces import EPSILON, Space

# A point meets its KKT condition if it misses by less than this.
KKT_TOLERANCE = 1e-11
# An α this near a limit, as a share of the largest, may be rounding error away from it.
NEAR_A_LIMIT = 1e-9
REFINEMENTS = 3
# A move has a fixed cost and a cost for each point, both counted in multiplications.
OVERHEAD, POINT_PRICE = 150_000, 8


class ActiveSet:
    """`weights` holds yα, between `low` and `high`."""

    def __init__(self, space: Space, weights: Array, low: Array, high: Array) -> None:
        self.space, self.weights, self.low, self.high = space, weights.copy(), low, high
        self.directions = Directions(space)
        free = self._free()
        self.directions.start(free if len(free) else np.array([abs(weights).argmax()]))

    def solve(self) -> None:
        if self._descend():
            self._drop_redundant()
        self._snap_to_limits()
        self.space.refresh(self.weights)
        self._descend()

    def _descend(self) -> bool:
        """Moves the α until every point meets its KKT condition. Says whether any α moved."""
        space, start, tolerance = self.space, self.weights.copy(), KKT_TOLERANCE
        seen: set[int] = set()
        while True:
            spread = self._equalise()
            misses = space.r - space.r[space.members].mean()
            can_rise, can_fall = self.weights < self.high, self.weights > self.low
            misses = np.maximum(misses * can_rise, -misses * can_fall)
            misses[space.members] = 0
            worst = int(misses.argmax())
            if not misses[worst] > max(
                tolerance, 2 * spread, 2 * space.members_error(self.weights)
            ):
                return not np.allclose(self.weights, start, rtol=NEAR_A_LIMIT, atol=0)
            # The dual only rises, so coming back to a state can only be due to rounding.
            state = hash((can_rise.tobytes(), can_fall.tobytes(), frozenset(space.members)))
            if state in seen:
                tolerance *= 4
                seen.clear()
            seen.add(state)
            self.directions.add(worst)

    def _equalise(self) -> float:
        """Moves the members until they share one r, and returns what is left of its spread."""
        space, full_moves = self.space, 0
        while True:
            r = space.r[space.members]
            spread = float(np.ptp(r))
            if full_moves == REFINEMENTS or not spread > space.members_error(self.weights):
                return spread
            full_moves += self._advance(self.directions.best_move(r - r.mean()))

    def _advance(self, change: Array, most: float = 1) -> bool:
        """Makes a move, and says whether it was whole. If not, a member met its limit and left."""
        space, members = self.space, np.array(self.space.members)
        space.spend(OVERHEAD + POINT_PRICE * len(self.weights))
        change[abs(change).argmax()] -= change.sum()
        limits, shares = self._room(change)
        share, now = min(most, shares.min()), self.weights[members]
        moved = np.clip(now + share * change, self.low[members], self.high[members])
        self.weights[members] = np.where(shares <= share * (1 + 8 * EPSILON), limits, moved)
        space.move(share * change, self.weights)
        if share < most:
            self.directions.remove(int(shares.argmin()))
        return share == most

    def _room(self, change: Array) -> tuple[Array, Array]:
        """Returns the limit that each member heads for, and how many such changes reach it."""
        members = self.space.members
        limits = np.where(change > 0, self.high[members], self.low[members])
        shares = np.full(len(members), np.inf)
        np.divide(limits - self.weights[members], change, out=shares, where=change != 0)
        return limits, shares

    def _drop_redundant(self) -> None:
        """Moves to the nearest α that give the same w and have no redundant free point."""
        for point in np.setdiff1d(self._free(), self.space.members):
            if self.directions.add(point):
                flat = self.directions.rows[-1]
                self._advance(min(+flat, -flat, key=lambda way: self._room(way)[1].min()), np.inf)
        self._descend()

    def _snap_to_limits(self) -> None:
        """Puts each α that is nearly at a limit on it. If that is wrong, its point rejoins."""
        space, weights = self.space, self.weights
        largest = abs(weights).max()
        for point in np.union1d(self._free(), space.members):
            limit = min(self.low[point], self.high[point], key=lambda at: abs(at - weights[point]))
            # Another member may reach its own limit first, and leave.
            while abs(limit - weights[point]) <= NEAR_A_LIMIT * largest:
                if point not in space.members or len(space.members) == 1:
                    if abs(limit - weights[point]) <= 64 * EPSILON * largest:
                        weights[point] = limit
                    break
                place = space.members.index(point)
                way = self.directions.best_move(np.arange(len(space.members)) == place)
                if self._advance(way * ((limit - weights[point]) / way[place])):
                    weights[point] = limit
                    self.directions.remove(place)
                    break

    def _free(self) -> Array:
        return np.flatnonzero((self.low < self.weights) & (self.weights < self.high))
