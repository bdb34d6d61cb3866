"""What the topics' papers share."""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar, cast

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Step
from chalkstep.paper.paper import Paper
from chalkstep.running.run import Run
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Table

from ..topic import Topic

T = TypeVar("T", bound=Topic)


class TopicPaper(Paper, Generic[T]):
    """`known` is all that the run has worked out."""

    def __init__(self, run: Run, settings: Settings) -> None:
        super().__init__(run, settings)
        self.topic, self.known = cast(T, run.view), run.trace.last.model

    def is_update(self, step: Step[Any]) -> bool:
        return False

    def working(self, kept: Recorded) -> Sequence[Block]:
        """Each step repeats a table that fills as the run goes, so only the last one's is kept."""
        is_last = kept.number == self.run.trace.count - 1
        return [one for one in super().working(kept) if is_last or not isinstance(one, Table)]


def extreme(name: str, probability: float) -> str | None:
    """The flaw of an answer that a guess of 0 or 1 would nearly earn the mark for."""
    return (
        None if 0.02 <= probability <= 0.98 else f"{name} is too near 0 or 1 to be worth finding."
    )
