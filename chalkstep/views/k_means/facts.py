"""The numbers of each step of k-means."""

from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.k_means import Assigned, Grouped, Refilled, Settled
from chalkstep.contract import Fact, Facts, own_facts
from chalkstep.models.clustering.clusters import brief, mu

from .clustering import Clustering


def facts_of(clustering: Clustering, step: Step[Any]) -> Facts:
    problem, groups = clustering.problem, range(clustering.k)

    def centres(places: Array) -> str:
        return "no change" if isinstance(step, Settled) else ", ".join(map(brief, places))

    def members(clusters: Array) -> str:
        return ", ".join(f"{{{clustering.members(clusters, j)}}}" for j in groups)

    found = own_facts(step, problem)
    names = [f"{name} of {mu(j)}" for j in range(len(step.model)) for name in problem.names]
    standardised = step.model if problem.plan.standardise else None
    found["centres"] = Fact(problem.to_data(step.model), names, centres, standardised)
    if isinstance(step, Grouped):
        sizes = np.bincount(step.clusters, minlength=clustering.k)
        found["cost"] = Fact(step.cost, ["J"])
        found["sizes"] = Fact(sizes, write=lambda sizes: ", ".join(map(str, sizes)))
        found["clusters"] = Fact(step.clusters, write=members, exported=False)
    if isinstance(step, Assigned):
        found["switched"] = Fact(step.switched.sum())
    if isinstance(step, Refilled):
        found["empty"] = Fact(step.empty + 1)
    return found
