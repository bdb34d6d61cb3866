"""What the ensemble says at some places, as its members are added."""

from collections.abc import Callable

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.decision_tree.id3 import Node
from chalkstep.algorithms.ensemble.members import Ensemble


class RunningTotals:
    """Keeps the members' totals at some places. Steps are mostly asked for in order, so each has to
    add only its newest tree."""

    def __init__(self, answers_of: Callable[[Node], Array], places: int) -> None:
        self.answers_of, self.places = answers_of, places
        self._latest: tuple[int, Array] | None = None

    @classmethod
    def at(cls, X: Array) -> "RunningTotals":
        return cls(lambda tree: tree.predict(X), len(X))

    def totals(self, model: Ensemble) -> Array:
        latest = self._latest
        if latest is None or latest[0] > len(model.members):
            latest = 0, model.no_ballots(self.places)
        counted, totals = latest
        for member in model.members[counted:]:
            totals = totals + member.weight * model.ballots(self.answers_of(member.tree))
        self._latest = len(model.members), totals
        return totals

    def answers(self, model: Ensemble) -> Array:
        return model.decide(self.totals(model))
