"""Views that a student's own code can be checked against."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from chalkstep.algorithms.core.steps import Step
from chalkstep.settings.typed import Settings

from .facts import Facts
from .learner import SettingsT
from .states import State
from .view import StepT, View


class Checkable(View[SettingsT, StepT], ABC):
    """It improves a state at each `update_step`. Its `facts` must work before it has been run,
    because other conventions are tried only as far as the student's code goes."""

    update_step: ClassVar[type[Step[Any]]]
    update_name: ClassVar[str] = "update"

    @abstractmethod
    def states(self, facts: Facts) -> Sequence[State]:
        """Returns each way that a student might keep the state. The likeliest comes first."""

    def other_conventions(self) -> Iterable[tuple[Settings, str]]:
        """Returns settings that a student's code may follow instead, each with its description."""
        return ()


AnyCheckable = Checkable[Any, Any]
