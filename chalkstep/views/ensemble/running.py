"""What the ensemble says at some places, as its members are added."""

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.ensemble.members import Ensemble


class RunningTotals:
    """Keeps the members' totals at some places. Steps are mostly asked for in order, so each has to
    add only its newest tree."""

    def __init__(self, X: Array) -> None:
        self.X = X
        self._latest: tuple[int, Array] | None = None

    def totals(self, model: Ensemble) -> Array:
        latest = self._latest
        if latest is None or latest[0] > len(model.members):
            latest = 0, model.no_ballots(len(self.X))
        counted, totals = latest
        for member in model.members[counted:]:
            totals = totals + member.weight * model.ballots(member.tree.predict(self.X))
        self._latest = len(model.members), totals
        return totals

    def answers(self, model: Ensemble) -> Array:
        return model.decide(self.totals(model))
