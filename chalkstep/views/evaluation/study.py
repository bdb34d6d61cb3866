"""What the studies of complexity have in common."""

from collections.abc import Iterator
from typing import Any

from chalkstep.algorithms.core.steps import Step
from chalkstep.algorithms.evaluation.judging import Tried, Validated
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block

from .inquiry import Inquiry, roles_of


class Study(Inquiry):
    """Many models, all judged on the same validation rows."""

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.training, self.held = self.held_out()
        if not len(self.held):
            raise self.too_few("Validation error")
        self.seen: list[Any] = []
        self.roles = roles_of({"training": self.training.rows, "validation": self.held.rows})

    def watch(self, number: int, step: Step[Any]) -> str | None:
        if isinstance(step, Tried | Validated):
            self.seen.append(step)
        return None

    def notes(self) -> Iterator[Block]:
        yield from super().notes()
        yield from self.share_notes(self.held)
