"""The directions in which some yα can move while Σyα stays 0.

They are kept conjugate: in the lifted space each moves w one unit, at right angles to the rest. So
the best move is the sum of each direction times the dual's slope along it, with nothing to invert.
"""

import numpy as np

from ..core.steps import Array
from .spaces import Gram, Space, TooCostly

# A point this near the span of the others, as a share of its squared length, is added on its own.
NEARLY_DEPENDENT = 1e-7


class Directions:
    """Holds a row for each direction and a column for each member. There is one row fewer."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self._store = np.empty((space.capacity, space.capacity))

    @property
    def rows(self) -> Array:
        size = len(self.space.members)
        return self._store[: size - 1, :size]

    def best_move(self, slopes: Array) -> Array:
        self.space.spend(2 * self.rows.size)
        return np.asarray(self.rows @ slopes @ self.rows)

    def start(self, points: Array) -> None:
        """Adds the first point. With a kernel matrix, it adds all independent points at once."""
        space = self.space
        if not isinstance(space, Gram):
            space.add(points[0])
            return
        if len(points) > space.capacity:
            raise TooCostly
        space.spend(len(points) ** 3 / 8)
        for point in points:
            space.add(point)
        try:
            products = _products_of_offsets(space)
            least = NEARLY_DEPENDENT * space.among_members.diagonal().max()
            products[np.diag_indices_from(products)] += least / 1000
            weak = np.flatnonzero(np.linalg.cholesky(products).diagonal() ** 2 < least)
            del products
            for place in weak[::-1]:
                space.remove(place + 1)
            self.rows[:, 1:] = np.linalg.inv(np.linalg.cholesky(_products_of_offsets(space)))
            self.rows[:, 0] = -self.rows[:, 1:].sum(axis=1)
        except np.linalg.LinAlgError:
            while len(space.members) > 1:
                space.remove(len(space.members) - 1)

    def add(self, point: int) -> bool:
        """Adds a member, and says whether its direction is flat: that it leaves w where it is.

        A flat one is given the least curvature that can be measured, so a move along it is long.
        """
        space = self.space
        if len(space.members) == space.capacity:
            raise TooCostly
        space.add(point)
        rows = self.rows
        rows[-1], rows[:, -1] = 0, 0
        new = np.zeros(len(space.members))
        new[0], new[-1] = -1, 1
        # The second pass takes out the first's rounding.
        for _ in range(2):
            new -= self.best_move(space.penalty_gradient(new))
            new[0] -= new.sum()
        curvature, least = space.curvature(new)
        rows[-1] = new / np.sqrt(max(curvature, least) or 1e-100)
        return curvature <= least

    def remove(self, place: int) -> None:
        """Reflects the directions so that just one moves this member, and drops that one."""
        rows = self.rows
        self.space.spend(4 * rows.size)
        mirror = rows[:, place] / np.linalg.norm(rows[:, place])
        lost = abs(mirror).argmax()
        mirror[lost] += np.sign(mirror[lost])
        rows -= np.outer(mirror / abs(mirror[lost]), mirror @ rows)
        rows[lost] = rows[-1]
        rows[:, place] = rows[:, -1]
        self.space.remove(place)


def _products_of_offsets(space: Gram) -> Array:
    """Returns (φᵢ − φ₀)·(φⱼ − φ₀) for the members after the first."""
    K = space.among_members
    return np.asarray(K[1:, 1:] - K[1:, :1] - (K[:1, 1:] - K[0, 0]))
