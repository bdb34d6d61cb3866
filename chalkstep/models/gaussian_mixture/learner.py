"""The learner of a Gaussian mixture."""

import numpy as np

from chalkstep.algorithms.core.steps import Array, Steps
from chalkstep.algorithms.gaussian_mixture import Mixture, em, expectation
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.contract import Learner

from .settings import EmSettings


class GaussianMixture(Learner[EmSettings, Mixture]):
    """Runs EM from the mixture `start`."""

    def __init__(self, rows: Examples, settings: EmSettings, start: Mixture) -> None:
        super().__init__(rows, settings)
        self.start = start

    def steps(self) -> Steps:
        return em(self.rows.X, self.start, **self.settings.arguments(em))

    def predict(self, model: Mixture, X: Array) -> Array:
        """Returns components' numbers from 1, as on the page."""
        return np.asarray(model.predict(X) + 1, int)

    def probabilities(self, model: Mixture, X: Array) -> Array:
        """Returns the responsibilities, with a column for each component."""
        return expectation(X, model)[0]
