"""What to try after a run that ends badly."""

from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.gaussian_mixture import Collapsed, Scored
from chalkstep.vocabulary.blocks import Block, Note, Offer

from .ends import fate_of
from .rivals import best_rival
from .start import Start

# A run that is less than this much better is not worth a remark.
CLEARLY_HIGHER = 0.5


class Advice:
    def __init__(self, start: Start) -> None:
        self.start, self.spread, self.settings = start, start.spread, start.settings
        self.components, self.problem, self.k = start.components, start.problem, start.k

    def ways_on(self, step: Collapsed) -> Iterator[Block]:
        fate, is_staged = fate_of(self.components, step), self.problem.plan.staged
        if is_staged:
            what = "collapses" if len(fate.rows) else "has no points"
            yield Note(f"Component {step.component + 1} {what} in round {step.round}. Try:")
        else:
            yield Note(
                "The model is the one from before that M step. Try another attempt, a smaller k, "
                f"or a variance floor such as floor={self.spread.floor:g}."
            )
        if len(fate.rows) and self.settings["floor"] < self.spread.floor:
            yield self.spread.floor_offer
        rival = best_rival(self.spread, self.k, self.settings, self.start.model)
        if rival and rival.log_likelihood > -np.inf and not self._is_own(rival.attempt):
            yield Offer("Start elsewhere", _started_by(rival.attempt))
        if self.k > 1:
            yield Offer(f"Use k = {self.k - 1}", {"k": str(self.k - 1)})
        if fate.is_flat and self.settings["covariance"] != "spherical":
            yield Offer("Use spherical components", {"covariance": "spherical"})

    def _is_own(self, attempt: int) -> bool:
        return (self.start.how, self.settings["attempt"]) == ("k_means", attempt)

    def higher_run(self, last: Scored) -> Iterator[Block]:
        rival = best_rival(self.spread, self.k, self.settings, self.start.model)
        is_higher = rival and rival.log_likelihood > last.log_likelihood + CLEARLY_HIGHER
        if rival and is_higher and not self._is_own(rival.attempt):
            better = f"attempt {rival.attempt} from k-means"
            if not self.problem.plan.staged:
                better += f" (start=k_means, attempt={rival.attempt})"
            yield Note(f"A local optimum: {better} reaches a higher log-likelihood.")
            yield Offer("Show that run", _started_by(rival.attempt))


def _started_by(attempt: int) -> dict[str, str]:
    return {"start": "k_means", "attempt": str(attempt)}
