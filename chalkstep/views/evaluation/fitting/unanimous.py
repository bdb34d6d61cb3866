"""The learner of a fit that has nothing to tell apart."""

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step, Steps, Stop
from chalkstep.contract import Learner

from ..settings import EvaluationSettings


class Unanimous(Learner[EvaluationSettings, None]):
    """Stands in for any learner whose training rows are all of one class."""

    def steps(self) -> Steps:
        yield Step(None)
        return Stop.CONVERGED

    def predict(self, model: None, X: Array) -> Array:
        return np.zeros(len(X), int)

    def probabilities(self, model: None, X: Array) -> Array:
        return np.ones((len(X), 1))
