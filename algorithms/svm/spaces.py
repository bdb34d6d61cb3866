"""Two ways to keep r = y − w·φ(x) up to date while some of the yα, the members, are moved.

Written-out features keep twice as many digits as the kernel matrix, which holds their products.
"""

from collections.abc import Callable

import numpy as np

from ..core.steps import Array
from .kernels import LINEAR, Columns, Kernel, Power, all_columns_fit

EPSILON = float(np.finfo(float).eps)
MOST_FEATURES_WRITTEN_OUT = 300
MOST_NUMBERS = 16_000_000
# One value of a kernel costs this many multiplications, besides its inner product.
KERNEL_PRICE = 15

Spend = Callable[[float], None]


class TooCostly(Exception):
    """The work or the memory that is allowed has run out."""


class Features:
    """Keeps w itself, so that r stays accurate even where Σ yα·φ(x) cancels heavily."""

    def __init__(self, lifted: Array, y: Array, weights: Array, spend: Spend) -> None:
        self.lifted, self.y, self.spend = lifted, y, spend
        self.capacity = min(len(y), 2 * lifted.shape[1] + 50)
        self.members: list[int] = []
        self.w = weights @ lifted
        self.refresh(weights)

    def refresh(self, weights: Array) -> None:
        self.spend(self.lifted.size)
        self.r = self.y - self.lifted @ self.w

    def add(self, point: int) -> None:
        self.members.append(point)

    def remove(self, place: int) -> None:
        """Removes a member. The last member takes its place."""
        self.members[place] = self.members[-1]
        self.members.pop()

    def move(self, change: Array, weights: Array) -> None:
        self.w = self.w + change @ self._offsets()
        self.refresh(weights)

    def penalty_gradient(self, change: Array) -> Array:
        """Returns how far each member's r would fall, apart from an amount common to all."""
        offsets = self._offsets()
        return np.asarray(offsets @ (change @ offsets))

    def curvature(self, change: Array) -> tuple[float, float]:
        """Returns ‖Δw‖², and the least value of it that can be told from zero."""
        offsets = self._offsets()
        error = 16 * EPSILON * abs(change) @ (abs(offsets) + abs(self.lifted[self.members[0]]))
        return float(np.square(change @ offsets).sum()), float(error @ error)

    def members_error(self, weights: Array) -> float:
        """Returns how far rounding may have moved a member's r."""
        return 4 * EPSILON * (1 + float((abs(self.lifted[self.members]) @ abs(self.w)).max()))

    def uncertainty(self, weights: Array) -> float:
        """Returns how far rounding may have moved any point's r. In directions that the members
        do not fix, w is only as accurate as the sum Σ yα·φ(x)."""
        pinned = np.linalg.qr(self._offsets()[1:].T)[0]
        sample = self.lifted[:: 1 + len(self.y) // 500] - self.lifted[self.members[0]]
        loose = abs(sample - sample @ pinned @ pinned.T)
        error = EPSILON * np.array([abs(weights) @ abs(feature) for feature in self.lifted.T])
        return self.members_error(weights) + float((loose @ error).max())

    @property
    def reach(self) -> Array:
        """The largest size of each feature."""
        return np.asarray(np.maximum(self.lifted.max(axis=0), -self.lifted.min(axis=0)))

    def _offsets(self) -> Array:
        self.spend(3 * len(self.members) * self.lifted.shape[1])
        return np.asarray(self.lifted[self.members] - self.lifted[self.members[0]])


class Gram:
    """Keeps r from the kernel alone. It holds only the members' columns of the kernel matrix."""

    def __init__(
        self, kernel: Kernel, X: Array, K: Columns, y: Array, r: Array, spend: Spend
    ) -> None:
        self.K, self.y, self.r, self.spend = K, y, r, spend
        self.price = KERNEL_PRICE * len(y) + (0 if all_columns_fit(X) else X.size)
        self.capacity = min(len(y), MOST_NUMBERS // (len(y) + 2 * min(len(y), 2000)))
        self.members: list[int] = []
        self._lengths = np.sqrt(kernel.diagonal(X))
        self._columns = np.empty((self.capacity, len(y)))
        self._among = np.empty((self.capacity, self.capacity))

    @property
    def among_members(self) -> Array:
        return self._among[: len(self.members), : len(self.members)]

    def refresh(self, weights: Array) -> None:
        self.r = self.y.copy()
        for point in np.flatnonzero(weights).tolist():
            self.r -= weights[point] * self._column(point)

    def add(self, point: int) -> None:
        place = len(self.members)
        self.members.append(point)
        self._columns[place] = self._column(point)
        self.among_members[place] = self.among_members[:, place] = self._columns[
            place, self.members
        ]

    def remove(self, place: int) -> None:
        among, last = self.among_members, len(self.members) - 1
        among[place] = among[last]
        among[:, place] = among[:, last]
        self._columns[place], self.members[place] = self._columns[last], self.members[last]
        self.members.pop()

    def move(self, change: Array, weights: Array) -> None:
        self.spend(len(change) * len(self.y))
        self.r = self.r - change @ self._columns[: len(change)]

    def penalty_gradient(self, change: Array) -> Array:
        self.spend(len(change) ** 2)
        return np.asarray(self.among_members @ change)

    def curvature(self, change: Array) -> tuple[float, float]:
        size = float(abs(change) @ self._lengths[self.members])
        return float(change @ self.penalty_gradient(change)), EPSILON * size**2

    def members_error(self, weights: Array) -> float:
        size = float(abs(weights) @ self._lengths * self._lengths[self.members].max())
        return EPSILON * (4 + size)

    uncertainty = members_error

    def _column(self, point: int) -> Array:
        self.spend(self.price)
        return self.K(int(point))


Space = Features | Gram


def writes_features_out(kernel: Power, X: Array) -> bool:
    """Says whether φ is small enough to write out. Linear features need no extra memory."""
    if kernel is LINEAR:
        return min(len(X), len(X.T)) <= MOST_FEATURES_WRITTEN_OUT
    return kernel.dimensions(X.shape[1]) <= min(
        MOST_FEATURES_WRITTEN_OUT, MOST_NUMBERS // (3 * len(X))
    )
