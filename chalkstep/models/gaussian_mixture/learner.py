"""The learner of a Gaussian mixture."""

from typing import cast

import numpy as np

from chalkstep.algorithms.core.steps import Array, Steps
from chalkstep.algorithms.gaussian_mixture import Mixture, Scored, em, expectation
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.contract import Estimator, Learner

from .script import estimator_for
from .settings import EmSettings
from .spread import Spread, left_to_right


class GaussianMixture(Learner[EmSettings, Mixture]):
    """Starts from the given mixture, or else from equal weights at the centres of k-means."""

    def __init__(self, rows: Examples, settings: EmSettings, start: Mixture | None = None) -> None:
        super().__init__(rows, settings)
        self.start = start or _usual_start(rows.X, settings)

    def steps(self) -> Steps:
        return em(self.rows.X, self.start, **self.settings.arguments(em))

    def predict(self, model: Mixture, X: Array) -> Array:
        """Returns components' numbers from 1, as on the page."""
        return np.asarray(model.predict(X) + 1, int)

    def probabilities(self, model: Mixture, X: Array) -> Array:
        """Returns the responsibilities, with a column for each component."""
        return expectation(X, model)[0]

    def estimator(self, model: Mixture, X: Array) -> Estimator:
        return estimator_for(X, self.settings, cast(list[Scored], list(self.steps())))


def _usual_start(X: Array, settings: EmSettings) -> Mixture:
    spread = Spread(X)
    k = min(settings.k, len(spread.distinct))
    means = left_to_right(spread.centres(k, settings.random()))
    return Mixture(np.full(k, 1 / k), means, spread.covariances(k))
