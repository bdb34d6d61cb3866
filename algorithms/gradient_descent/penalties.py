"""L1 and L2 penalties on a flat vector of weights θ."""

from abc import ABC, abstractmethod
from typing import Annotated, Literal

import numpy as np

from ..core.settings import Range
from ..core.steps import Array
from ..numerics.rounding import ROUNDING_ERROR

Penalty = Literal["none", "l2", "l1"]
Strength = Annotated[float, Range(0, 1e6)]


class Penalised(ABC):
    """A loss that has a penalty on the size of its weights."""

    penalty: Penalty

    @property
    @abstractmethod
    def strengths(self) -> Array:
        """λ for each weight, and 0 for each bias."""

    def cost(self, theta: Array, slots: list[int] | slice = slice(None)) -> Array:
        """Returns the penalty: λ‖w‖²/2, or λΣ|w|. θ may hold just some `slots`."""
        if self.penalty == "none":
            return np.zeros(theta.shape[:-1])
        sizes = abs(theta) if self.penalty == "l1" else theta**2 / 2
        return np.asarray(sizes @ self.strengths[slots])

    def penalty_gradient(self, theta: Array, slope: Array) -> Array:
        """Returns the penalty's gradient. At a weight of zero, L1 cancels as much as it can of the
        loss's `slope`."""
        if self.penalty != "l1":
            return np.asarray(self.strengths * theta)
        held = np.clip(-slope, -self.strengths, self.strengths)
        return np.where(theta == 0, held, self.strengths * np.sign(theta))

    def stopped_at_zero(self, after: Array, before: Array, gradient: Array) -> Array:
        """Returns θ after an update. Under L1, weights stop at zero and leave it only downhill, as
        otherwise they would hop over the corner for ever."""
        after = np.where(abs(after) < ROUNDING_ERROR * abs(before), 0.0, after)
        if self.penalty == "l1":
            side = np.where(before == 0, -np.sign(gradient), np.sign(before))
            after[(self.strengths > 0) & (np.sign(after) != side)] = 0
        return after
