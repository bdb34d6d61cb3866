"""What a curve of losses was doing as it ended."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.numerics.rounding import ROUNDING_ERROR


@dataclass(frozen=True)
class Trend:
    """A summary of a run's losses. `late` holds those of its second half. The loss `swings` if
    it falls by less than it scatters there."""

    first: float
    last: float
    late: Array
    ever_rises: bool
    swings: bool

    @classmethod
    def of(cls, curve: Sequence[float]) -> "Trend":
        losses = np.array(curve)
        rises = np.diff(losses) > ROUNDING_ERROR * losses[1:]
        halfway = (len(losses) - 1) // 2
        earlier, later = np.array_split(late := losses[halfway:], 2)
        swings = rises[halfway:].any() and earlier.mean() - later.mean() <= later.std()
        return cls(float(losses[0]), float(losses[-1]), late, bool(rises.any()), bool(swings))

    @property
    def ends_higher(self) -> bool:
        return self.last > self.first * (1 + ROUNDING_ERROR)

    @property
    def recent(self) -> float:
        """The loss as the last quarter began."""
        return float(self.late[(len(self.late) - 1) // 2])

    @property
    def gain(self) -> float:
        """How far the loss fell in the second half."""
        return float(self.late[0] - self.last)
