"""The base of the questions that judge one set of answers."""

from collections.abc import Iterator
from functools import cached_property

from chalkstep.algorithms.evaluation.judging import Trained
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.contract import Fact, tells
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import Block, Note
from chalkstep.vocabulary.frame import Frame, Role
from chalkstep.vocabulary.text import count

from ..fitting.fitted import Trial, as_fitted
from ..settings import EvaluationSettings
from .new_cases import StepT
from .parts import Parts, class_counts, roles_of, share_notes, training_and_held
from .view import Inquiry

GENERALISATION = "The test rows estimate its generalisation: how it does on new data."


class OneFit(Inquiry[StepT]):
    """Judges one model on the `test` rows: those `held` out, or else its own training rows."""

    def __init__(self, problem: Problem, settings: EvaluationSettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.training, self.held = self.held_out()
        self.test = self.held if len(self.held) else self.training
        self.judged = count(len(self.test), "test row" if len(self.held) else "training row")

    def held_out(self) -> tuple[Examples, Examples]:
        return training_and_held(self.examples, self.settings)

    @cached_property
    def parts(self) -> Parts:
        held = {"test": self.held.rows} if len(self.held) else {}
        return {"training": self.training.rows, **held}

    @cached_property
    def roles(self) -> list[Role]:
        return roles_of(self.parts)

    @property
    def trial(self) -> Trial:
        return Trial(as_fitted(self.last.model), self.test)

    def row_fact(self, i: int) -> Fact:
        """Returns the number that test row i has in the user's table."""
        return Fact(self.problem.number(self.test.rows[i]), write=str)

    @tells
    def trained(self, step: Trained) -> Frame:
        title = as_fitted(step.model).title
        sentence = f"{title} is fitted to {count(len(self.training), 'training row')}."
        working: list[Block] = [class_counts(self.problem, self.parts)]
        if len(self.held):
            sentence += f" The other {len(self.held):,} are the test set, which it has never seen."
            working.append(Note(GENERALISATION))
        return Frame(sentence, working)

    def notes(self) -> Iterator[Block]:
        yield from self.threshold_notes()
        yield from self.source_notes()

    def threshold_notes(self) -> Iterator[Block]:
        return iter(())

    def source_notes(self) -> Iterator[Block]:
        """Yields notes on where the answers come from."""
        yield from share_notes(self.examples, self.held, self.settings.holdout)
        if not len(self.held):
            yield Note("No row is held out: judging a model on its training rows flatters it.")
        yield from super().notes()
