"""Bagging's question: which trees may judge a point, and what do they make of it?"""

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.ensemble.members import Ensemble
from chalkstep.algorithms.ensemble.methods import Voted
from chalkstep.vocabulary.questions import Choice, Quantity, Question, Slip
from chalkstep.vocabulary.text import listed

from .telling import Telling

MOST_TREES = 6


def _said(model: Ensemble, X: Array) -> Array:
    return np.array([member.tree.predict(X) for member in model.members])


def is_worth_asking(model: Ensemble, X: Array, voters: Array) -> Array:
    """For each row, whether a few trees disagree on it, and not all of them may judge it."""
    if len(model.members) > MOST_TREES:
        return np.zeros(len(X), bool)
    return np.asarray((np.ptp(_said(model, X), axis=0) > 0) & (voters < len(model.members)))


def out_of_bag_question(telling: Telling, step: Voted, i: int) -> Question:
    problem, kind, members = telling.problem, telling.kind, step.model.members
    said = _said(step.model, problem.X[[i]])[:, 0]
    drew = [str(m) for m, member in enumerate(members, 1) if i in member.tree.rows]
    asked = (
        f"For {telling.point(i)}, the {len(members)} {kind}s say, in turn, "
        f"{listed([*map(telling.said, said)])}. It was drawn for {kind}{'s' * (len(drew) > 1)} "
        f"{listed(drew)}. What is its out-of-bag prediction?"
    )
    if problem.classes:
        tied = np.flatnonzero(step.totals[i] == step.totals[i].max()).tolist()
        return Choice(asked, problem.tags, tied)
    slip = Slip([float(said.mean())], f"That uses every {kind}. Leave out those that drew it.")
    return Quantity(asked, ["ŷ"], [float(step.totals[i] / step.voters[i])], slips=[slip])
