"""The numbers of each step of PCA."""

from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.pca import Centred, Components, Covaried, Found, Projected, Rebuilt, Tried
from chalkstep.contract import Fact, Facts, facts_from
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.text import percent, subscript, vec

from .working import MOST_SHOWN


def facts_of(problem: Problem, step: Step[Any]) -> Facts:
    """Returns a step's facts. Questions are asked of two columns only, so they name two entries."""
    match step:
        case Centred():
            standardised = step.model if problem.plan.standardise else None
            mean = Fact(problem.to_data(step.model), ["μ₁", "μ₂"], standardised=standardised)
            return {"mean": mean}
        case Covaried():
            C = step.model.covariance
            entries = C[np.triu_indices(min(2, len(C)))]
            return facts_from(
                divisor=step.divisor,
                covariance=C,
                entries=Fact(entries, ["C₁₁", "C₁₂", "C₂₂"], exported=False),
            )
        case Tried():
            return facts_from(direction=step.u, variance=step.variance)
        case Found():
            return _of_component(step)
        case Projected() | Rebuilt():
            return _of_first_point(step.model, step.scores[0])
    raise TypeError(f"PCA has no step called {type(step).__name__}.")


def _of_component(step: Found) -> Facts:
    model, j = step.model, step.j
    own, so_far = slice(j, j + 1), slice(j + 1)
    return {
        "component": Fact(j + 1, write="PC{}".format),
        "direction": Fact(
            step.direction, ["first entry", "second entry"], lambda v: vec(v, MOST_SHOWN)
        ),
        "variance": Fact(step.variance, [f"λ{subscript(j + 1)}"]),
        "share": Fact(model.shares[j], ["share"], lambda _: share_of(model, own), exported=False),
        "running_total": Fact(
            model.shares[so_far].sum(), write=lambda _: share_of(model, so_far), exported=False
        ),
    }


def _of_first_point(model: Components, scores: Array) -> Facts:
    return facts_from(
        kept=model.kept,
        score=Fact(scores[0], ["z₁"], exported=False),
        rebuilt=Fact(model.rebuild(scores), ["rebuilt x₁", "rebuilt x₂"], exported=False),
    )


def share_of(model: Components, chosen: slice) -> str:
    """Writes these components' share of the variance, which is never rounded to 0% or 100%."""
    share = model.shares[chosen].sum()
    if 0 < share < 0.0005:
        return "under 0.1%"
    whole = np.count_nonzero(model.variances[chosen]) == np.count_nonzero(model.variances)
    return "over 99.9%" if share >= 0.9995 and not whole else percent(share)
