"""Bagging's question: which trees may judge a point, and what do they make of it?"""

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.ensemble.members import Ensemble
from chalkstep.algorithms.ensemble.methods import Voted
from chalkstep.contract import Fact, ask
from chalkstep.vocabulary.prose import say
from chalkstep.vocabulary.questions import Choice, Question, Slip
from chalkstep.vocabulary.text import listed

from .wording import Wording

MOST_TREES = 6


def _said(model: Ensemble, X: Array) -> Array:
    return np.array([member.tree.predict(X) for member in model.members])


def is_worth_asking(model: Ensemble, X: Array, voters: Array) -> Array:
    """Says for each row whether a few trees disagree on it, and not all of them may judge it."""
    if len(model.members) > MOST_TREES:
        return np.zeros(len(X), bool)
    return np.asarray((np.ptp(_said(model, X), axis=0) > 0) & (voters < len(model.members)))


def out_of_bag_question(wording: Wording, step: Voted, i: int, answer: Fact) -> Question:
    """Asks for row i's out-of-bag `answer`. In a tied vote, any tied class will do."""
    problem, kind, members = wording.problem, wording.kind, step.model.members
    said = _said(step.model, problem.X[[i]])[:, 0]
    drew = [str(m) for m, member in enumerate(members, 1) if i in member.tree.rows]
    kinds = f"{kind}s" if len(drew) > 1 else kind
    written = [*map(wording.written_answer, said)]
    asked = say(
        "For ",
        wording.point(i),
        f", the {len(members)} {kind}s say, in turn, {listed(written)}. "
        f"It was drawn for {kinds} {listed(drew)}. What is its out-of-bag prediction?",
    )
    if problem.classes:
        tied = np.flatnonzero(step.totals[i] == step.totals[i].max()).tolist()
        return Choice(asked, problem.tags, tied)
    slip = Slip([float(said.mean())], f"That uses every {kind}. Leave out those that drew it.")
    return ask(asked, answer, slips=[slip])
