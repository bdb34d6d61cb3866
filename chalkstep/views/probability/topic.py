"""What the page asks of each of its topics."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, ClassVar

from chalkstep.algorithms.core.settings import Setting
from chalkstep.contract.abilities import Exports
from chalkstep.settings.controls import Control

from .symbols import SYMBOLS


class Topic(Exports):
    """A view with settings of its own, which it may share with other topics."""

    name: ClassVar[str]
    title: ClassVar[str]
    declared: ClassVar[Sequence[Setting]]
    controls: ClassVar[Mapping[str, Control]]

    @staticmethod
    @abstractmethod
    def exercise(random: Random) -> str:
        """Settings that suit hand calculation, as a link's query."""

    @abstractmethod
    def figures(self) -> dict[str, Any]:
        """The answer, for JSON."""

    def symbols(self) -> Mapping[str, str]:
        return SYMBOLS[self.name]

    def describe(self, model: Any) -> dict[str, Any]:
        return {"topic": self.name, **self.figures()}
