"""The numbers of each step of naive Bayes."""

from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Step
from chalkstep.algorithms.naive_bayes import (
    Counted,
    Counts,
    Decided,
    Fitted,
    Read,
    Scored,
    Tested,
    Tried,
    Weighed,
)
from chalkstep.contract import Fact, Facts, facts_from


def facts_of(step: Step[Any]) -> Facts:
    match step:
        case Counted():
            return facts_from(sizes=step.model.sizes, priors=step.model.priors)
        case Fitted():
            column, fit = step.column + 1, step.model.columns[step.column]
            if isinstance(fit, Counts):
                return facts_from(column=column, counts=fit.counts)
            return facts_from(column=column, means=fit.means, variances=fit.spreads)
        case Read():
            return facts_from(messages=step.stop, fresh=step.fresh, sizes=step.model.sizes)
        case Tried():
            return facts_from(errors=np.array(step.errors))
        case Tested():
            return facts_from(errors=np.array(step.errors), matrix=step.matrix)
        case Scored():
            return _of_scoring(step)
    return {}


def _of_scoring(step: Scored) -> Facts:
    found = facts_from(place=step.place + 1, scores=step.scores)
    if isinstance(step, Weighed):
        found["log_likelihood"] = Fact(step.log_likelihood)
        found["likelihoods"] = Fact(np.exp(step.log_likelihood), exported=False)
    elif isinstance(step, Decided):
        found["posteriors"] = Fact(step.posteriors)
    return found


def of_class(fact: Fact, c: int, name: str) -> Fact:
    """Returns one class's number from a fact that has one for each, named for a question."""
    return Fact(fact.value[c], [name])
