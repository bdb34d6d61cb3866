"""The network's answer over the plane, and what each of its units responds to."""

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.preparing.plane import Plane
from chalkstep.vocabulary.marks import Contour, Curve, Dense, Mark, Network, Regions

from .setup import Setup


class NetworkPicture:
    """Turns one θ into scores that the player evaluates. Amounts are in the data's units."""

    def __init__(self, setup: Setup, plane: Plane, theta: Array) -> None:
        self.setup, self.plane, self.theta = setup, plane, theta
        network, weights = setup.network, theta.copy()
        weights[network.places[-1]] *= setup.learner.y_scale
        self._network = Network(
            powers_on(setup),
            network.widths[1:],
            weights.astype(np.float32),
            network.activation.name,
        )
        colours = setup.problem.colours
        self.colours = [colours[c] for c in setup.learner.pair] or list(colours)
        self.scores = [
            self.unit(network.depth, unit, setup.learner.y_shift)
            for unit in range(network.widths[-1])
        ]

    def unit(self, layer: int, unit: int, offset: float = 0.0) -> Dense:
        return Dense(*self.plane.units, self._network, layer, unit, offset)

    def on_stage(self) -> list[Mark]:
        score = self.scores[0]
        if not self.colours:
            return [Curve(score, residuals=True, sigmoid=self.setup.learner.squashes_amounts)]
        regions = Regions(self.scores, self.colours)
        if len(self.scores) > 1:
            return [regions]
        if self.plane.has_two_inputs:
            return [regions, Contour(score)]
        return [regions, Contour(score, "margin"), Curve(self._upper_score(), sigmoid=True)]

    def _upper_score(self) -> Dense:
        """Returns the score of the class that is drawn on top, so that the sigmoid rises to it."""
        if self.setup.problem.plus:
            return self.scores[0]
        mirrored = self.theta.copy()
        mirrored[self.setup.network.places[-1]] *= -1
        return NetworkPicture(self.setup, self.plane, mirrored).scores[0]


def powers_on(setup: Setup) -> list[list[int]]:
    """Returns each feature's powers of the plane's two axes."""
    if (powers := setup.learner.powers) is None:
        powers = np.eye(len(setup.problem.names), dtype=int)
    return [[*row, 0][:2] for row in powers.tolist()]
