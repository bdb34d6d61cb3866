"""Likely wrong answers to the tree's questions."""

import math
from collections.abc import Sequence

import numpy as np

from chalkstep.algorithms.decision_tree.id3 import Node
from chalkstep.algorithms.decision_tree.splitting import Candidate, impurity, tied_for_best, winners
from chalkstep.vocabulary.questions import Slip

from .wording import Wording

OTHER_RULE = {
    "all": "That is right if only attributes of at least average gain compete, but here all do.",
    "above_average": "That is right if all attributes compete, but its gain is below average.",
}


def of_impurity(w: Wording, node: Node) -> list[Slip]:
    right, answers = node.impurity, dict[str, float]()
    if w.symbol == "H":
        natural = "That is right with natural logarithms, but here they are to base 2."
        common = "That is right with logarithms to base 10, but here the base is 2."
        unsigned = "That loses the minus sign before the sum: entropy is never negative."
        answers = {natural: right * math.log(2), common: right * math.log10(2), unsigned: -right}
    elif w.symbol == "G":
        answers["That is the sum of the squared shares, still to be taken from 1."] = 1 - right
    else:
        answers["That is the share that the commonest class gets right, not wrong."] = 1 - right
    gini, entropy = (float(impurity(node.counts, by)) for by in ("gini", "entropy"))
    answers[f"That is the Gini impurity, but here the measure is {w.measure}."] = gini
    answers[f"That is the entropy, but here the measure is {w.measure}."] = entropy
    return [Slip([value], why) for why, value in answers.items()]


def of_contest(w: Wording, node: Node, rivals: Sequence[Candidate]) -> list[Slip]:
    """Returns the attributes that a slip would choose, each with the first such slip."""

    def best(scores: Sequence[float]) -> list[int]:
        return [int(place) for place in tied_for_best(np.array(scores), node.impurity)]

    picks: dict[str, list[int]] = {}
    if w.criterion == "gain_ratio":
        other = winners(rivals, "above_average" if w.contenders == "all" else "all", node.impurity)
        picks[OTHER_RULE[w.contenders]] = other.tolist()
        undivided = "That has the highest gain, before it is divided by the split information."
        picks[undivided] = best([one.gain for one in rivals])
    else:
        unweighted = "That wins if the branches count equally, but each is weighted by its size."
        picks[unweighted] = best([-one.impurities[one.sizes > 0].mean() for one in rivals])
    if w.criterion == "entropy":
        by_gini = "That split wins by Gini impurity, but here the measure is entropy."
        picks[by_gini] = best([-float(one.sizes @ impurity(one.sums, "gini")) for one in rivals])
    remarks = {place: why for why, places in reversed(picks.items()) for place in places}
    return [Slip([place], why) for place, why in remarks.items()]
