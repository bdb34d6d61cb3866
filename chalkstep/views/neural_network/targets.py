"""Further target columns, each of which has an output of its own."""

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.inputs.dataset import BadInput, excerpt
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.running.selection import further_targets
from chalkstep.vocabulary.blocks import Offer

from .settings import NetworkSettings

MOST_TARGETS = 8
ONE_TARGET = Offer("Use one target", {"more_targets": ""})


def further_of(problem: Problem, settings: NetworkSettings) -> tuple[list[str], Array]:
    """Returns their names, and their values with a row for each of the problem's points."""
    try:
        names = further_targets(problem.data, vars(settings))
    except BadInput as error:
        raise Refusal(f"Further targets: {error}", ONE_TARGET) from None
    if names and (problem.classes or any(problem.data[name].words for name in names)):
        raise Refusal("Several targets must all be amounts, not classes.", ONE_TARGET)
    if len(names) >= MOST_TARGETS:
        raise Refusal(f"A network takes up to {MOST_TARGETS} targets.", ONE_TARGET)
    values = np.empty((len(problem.rows), len(names)))
    for place, name in enumerate(names):
        values[:, place] = problem.data[name].values[problem.rows]
        if np.isnan(values[:, place]).any():
            raise Refusal(f"{excerpt(name)} has gaps, so it cannot be a target too.", ONE_TARGET)
    return names, values
