"""Softmax and the sigmoid."""

import math
from dataclasses import replace

import numpy as np

from ..core.settings import Numbers
from ..core.steps import Array, Record, Step, Steps, Stop
from ..gradient_descent.losses import softmax


class Scores(Record):
    """The scores `z`, and what has been worked out from them so far."""

    z: Array
    lowered: Numbers = ()
    powers: Numbers = ()
    total: float | None = None
    p: Numbers = ()


class Scored(Step[Scores]):
    pass


class Lowered(Step[Scores]):
    pass


class Raised(Step[Scores]):
    index: int


class Summed(Step[Scores]):
    pass


class Shared(Step[Scores]):
    index: int


class Matched(Step[Scores]):
    by_softmax: Array


def share_out(z: Array) -> Steps:
    known = Scores(z)  #: z ← a score for each class
    yield Scored(known)
    lowered = z - z.max()  #: take the highest score off every score
    known = replace(known, lowered=tuple(lowered))
    yield Lowered(known)
    for i, w in enumerate(map(math.exp, lowered)):  #: for each class, w ← exp(z − max z)
        known = replace(known, powers=(*known.powers, w))
        yield Raised(known, i)
    total = sum(known.powers)  #: S ← the sum of the weights w
    known = replace(known, total=total)
    yield Summed(known)
    for i, p in enumerate(w / total for w in known.powers):  #: for each class, p ← w / S
        known = replace(known, p=(*known.p, p))
        yield Shared(known, i)
    return Stop.CONVERGED


def squash(z: Array) -> Steps:
    """Works out the sigmoid of the one score in `z`."""
    yield Scored(Scores(z))  #: z ← the score
    odds = math.exp(-z[0])  #: odds against ← exp(−z)
    yield Raised(Scores(z, powers=(odds,)), 0)
    p = 1 / (1 + odds)  #: σ(z) ← 1 / (1 + odds against)
    known = Scores(z, powers=(odds,), p=(p,))
    yield Shared(known, 0)
    yield Matched(known, softmax(np.append(z, 0)))  #: compare with softmax(z, 0)
    return Stop.CONVERGED
