"""The base of the questions about complexity."""

from collections.abc import Iterator

from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import Block

from ..inquiry.new_cases import StepT
from ..inquiry.parts import roles_of, share_notes, too_few, training_and_held
from ..inquiry.view import Inquiry
from ..settings import EvaluationSettings


class Study(Inquiry[StepT]):
    """Judges many models on the same `held` rows."""

    def __init__(self, problem: Problem, settings: EvaluationSettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.training, self.held = training_and_held(self.examples, settings)
        if not len(self.held):
            raise too_few("Validation error", self.examples, settings.holdout)
        self.parts = {"training": self.training.rows, "validation": self.held.rows}
        self.roles = roles_of(self.parts)

    def notes(self) -> Iterator[Block]:
        yield from super().notes()
        yield from share_notes(self.examples, self.held, self.settings.holdout)
