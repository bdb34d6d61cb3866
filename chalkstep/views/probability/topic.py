"""What the page asks of each of its topics."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, ClassVar

from chalkstep.algorithms.core.settings import Setting
from chalkstep.algorithms.core.steps import Step, Steps

from ..core.panels import Board, Panel
from ..core.view import Control, Frame, Settings
from ..core.working import Block


class Topic(ABC):
    """Making one raises a Refusal if its settings do not suit it. Topics may share a setting."""

    name: ClassVar[str]
    title: ClassVar[str]
    declared: ClassVar[Sequence[Setting]]
    controls: ClassVar[Mapping[str, Control]]
    code: ClassVar[Sequence[Callable[..., Any]]]

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @staticmethod
    @abstractmethod
    def exercise(random: Random) -> str:
        """Settings that suit hand calculation, as a link's query."""

    @abstractmethod
    def steps(self) -> Steps: ...

    @abstractmethod
    def stage(self) -> Board: ...

    @abstractmethod
    def frame(self, step: Step[Any]) -> Frame: ...

    @abstractmethod
    def outcome(self, last: Any) -> str:
        """The answer in one line, from the last step."""

    @abstractmethod
    def describe(self, last: Any) -> dict[str, Any]: ...

    def panels(self, steps: Sequence[Step[Any]]) -> Iterator[Panel]:
        return iter(())

    def notes(self) -> Iterator[Block]:
        return iter(())
