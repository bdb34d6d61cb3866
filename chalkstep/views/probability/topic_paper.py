"""What the papers of all the topics share."""

from collections.abc import Sequence
from typing import Any, ClassVar

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Step
from chalkstep.paper.paper import Paper, ViewT
from chalkstep.running.run import Run
from chalkstep.settings import Settings
from chalkstep.vocabulary.blocks import Block, Table

from .topic import SettingsT

# A guess of 0 or 1 would nearly earn the mark for a probability outside these.
LEAST_FAIR, LARGEST_FAIR = 0.02, 0.98


class TopicPaper(Paper[ViewT, SettingsT]):
    """`known` is all that the run has worked out, and `facts` are those of its last step."""

    tabulated: ClassVar[tuple[type[Step[Any]], ...]] = ()

    def __init__(self, run: Run, settings: Settings) -> None:
        super().__init__(run, settings)
        self.known, self.facts = self.view.last.model, self.view.facts(self.view.last)

    def working(self, kept: Recorded) -> Sequence[Block]:
        """Each step repeats a table that fills as the run goes, so only the last one's is kept."""
        is_last = kept.number == self.run.trace.count - 1
        return [one for one in super().working(kept) if is_last or not isinstance(one, Table)]


def extreme(name: str, probability: float) -> str | None:
    """Returns the flaw in a probability that is too near 0 or 1, or else None."""
    is_fair = LEAST_FAIR <= probability <= LARGEST_FAIR
    return None if is_fair else f"{name} is too near 0 or 1 to be worth finding."
