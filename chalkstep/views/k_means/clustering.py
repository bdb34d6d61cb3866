"""One run's clusters: what they are called, and where their centres have been."""

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.k_means import Assigned, Grouped
from chalkstep.models.clustering.clusters import Clusters
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.frame import Role

from .settings import KMeansSettings

MOST_MEMBERS = 60


class Clustering(Clusters):
    def __init__(self, problem: Problem, settings: KMeansSettings, distinct: int) -> None:
        self.start = settings.start or ("dragged" if settings.centres else "random")
        typed = settings.centres if self.start == "dragged" else ()
        super().__init__(problem, settings.k, distinct, settings.reveal, typed)
        self.costs: dict[int, float] = {}
        # This holds the centres at each step, from the first assignment on.
        self.history: list[Array] = []
        self.assigning_centres: dict[int, Array] = {}
        self._roles: tuple[Array | None, list[Role]] = None, []

    def record(self, number: int, step: Grouped) -> None:
        self.costs[number] = step.cost
        self.history.append(step.model)
        if isinstance(step, Assigned):
            self.assigning_centres[step.round] = step.model

    def roles(self, step: Grouped) -> list[Role]:
        """Returns each cluster's points. The steps of a round share one list."""
        clusters, roles = self._roles
        if clusters is not step.clusters:
            roles = [
                Role(np.flatnonzero(step.clusters == j), [f"in cluster {self.tag(j)}"])
                for j in range(self.k)
            ]
            self._roles = step.clusters, roles
        return roles

    def members(self, clusters: Array, j: int) -> str:
        """Returns the numbers of a cluster's points, as a list in words."""
        rows = np.flatnonzero(clusters == j)
        numbers = ", ".join(str(self.problem.number(i)) for i in rows[:MOST_MEMBERS])
        rest = len(rows) - MOST_MEMBERS
        return f"{numbers} and {rest:,} more" if rest > 0 else numbers
