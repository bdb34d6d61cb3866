"""What the view needs of each method. bagging.py, adaboost.py and boosting.py provide it."""

from abc import ABC, abstractmethod

from chalkstep.algorithms.core.steps import Step
from chalkstep.algorithms.ensemble.members import Ensemble
from chalkstep.algorithms.ensemble.methods import Finished
from chalkstep.contract import Facts
from chalkstep.models.ensembles.learner import TreeEnsemble

from .display import ByRow, Display
from .facts import facts_of
from .summary import Summary


class MethodSteps(ABC):
    """A subclass has a `@tells` method for each of its algorithm's steps."""

    def __init__(self, learner: TreeEnsemble, display: Display, summary: Summary) -> None:
        self.learner, self.display, self.summary = learner, display, summary
        self.wording, self.history, self.recipe = display.wording, summary.history, learner.recipe
        self.problem, self.n = display.problem, display.n
        self.kind, self.noun = self.wording.kind, self.wording.noun

    def facts(self, step: Step[Ensemble]) -> Facts:
        return facts_of(self.wording, self.history, step)

    @abstractmethod
    def outcome(self, last: Finished) -> str:
        """Says in one line how the run ended."""

    @abstractmethod
    def by_row(self, step: Step[Ensemble]) -> ByRow:
        """Returns the numbers that a table must list, where a picture shows sizes or sticks."""
