"""How a descent ended and why, decided from the losses that were measured along it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property
from typing import Any

from chalkstep.algorithms.core.steps import Array, Stop
from chalkstep.vocabulary.text import num

from .base import Descending
from .trend import Trend

LATELY = "in the run's second half"


class Finding(Enum):
    CONVERGED = auto()
    DIVERGED = auto()
    CYCLING = auto()
    # The loss ended higher than it began.
    WORSE = auto()
    SWINGING = auto()
    FALLING = auto()
    LEVEL = auto()

    # A regression may be close to its best fit, or have every point right and no minimum. It may
    # crawl along a valley, because its features are of uneven sizes or are alike.
    CLOSE = auto()
    SHARPENING = auto()
    UNEVEN = auto()
    ALIKE = auto()

    # A network's test loss may be rising, or it may have learnt little.
    OVERFITTING = auto()
    UNTAUGHT = auto()


class Verdict(ABC):
    """Judges a run that had these `losses`, with any penalty, and ended on this `model`."""

    def __init__(
        self, learner: Descending[Any], losses: Sequence[float], model: Array, stop: Stop
    ) -> None:
        self._learner, self.losses, self.model, self.stop = learner, losses, model, stop
        self.trend = Trend.of(losses)

    @cached_property
    def finding(self) -> Finding:
        if self.stop is not Stop.OUT_OF_BUDGET:
            return Finding[self.stop.name]
        return Finding.WORSE if self.trend.ends_higher else self.progress()

    @abstractmethod
    def progress(self) -> Finding:
        """Returns the finding for a run that used all its epochs and got no worse."""

    @property
    def overshoots(self) -> bool:
        """Whether the steps were too large for the run to settle."""
        return self.finding in (Finding.DIVERGED, Finding.CYCLING, Finding.WORSE, Finding.SWINGING)

    @cached_property
    def training_errors(self) -> int:
        return self._learner.training_errors(self.model)

    @property
    def has_a_safe_rate(self) -> bool:
        """Whether the run is known to be stable, so that it need not be tested for chaos."""
        return False

    @cached_property
    def is_chaotic(self) -> bool:
        return not self.has_a_safe_rate and self._learner.is_chaotic(self.losses)

    def swinging(self, loss_name: str) -> str:
        """Says how the loss swings, in a sentence that has no full stop yet."""
        low, high = num(self.trend.late.min()), num(self.trend.late.max())
        return f"The {loss_name} has been swinging between {low} and {high}"

    def falling(self, loss_name: str) -> str:
        fall = f"from {num(self.trend.late[0])} to {num(self.trend.last)}"
        return f"The {loss_name} is still falling: {fall} {LATELY}."
