"""Coins and dice."""

import math
from dataclasses import field, replace

import numpy as np

from ..core.steps import Array, Record, Step, Steps, Stop
from .weights import normalise


class Tally(Record):
    """The likelihood is that of the draws, in their order, under the `chances`. It is kept as a
    logarithm, as a long product underflows. The estimates are empty until the first is made."""

    chances: Array
    counts: Array
    log_likelihood: float = 0.0
    mle: Array = field(default_factory=lambda: np.empty(0))
    map: Array = field(default_factory=lambda: np.empty(0))

    @property
    def draws(self) -> int:
        return int(self.counts.sum())


class Readied(Step[Tally]):
    pass


class Drawn(Step[Tally]):
    outcome: int
    log_before: float


class Estimated(Step[Tally]):
    outcome: int


class Counted(Step[Tally]):
    orders: int
    log_probability: float


def draw(chances: Array, times: int, seed: int) -> Array:
    """Returns random outcomes. Each uses one random number, so more draws extend the sequence."""
    lottery = np.random.RandomState(seed).random_sample(times)
    edges = np.cumsum(chances)
    return np.asarray(np.searchsorted(edges / edges[-1], lottery, side="right"))


def estimate(chances: Array, outcomes: Array, imagined: Array) -> Steps:
    """Estimates the chances. The prior is beta or Dirichlet, with parameters `imagined` + 1."""
    m = imagined
    tally = Tally(chances, np.zeros(len(chances), int))  #: every count n ← 0, L ← 1
    yield Readied(tally)
    for x in outcomes.tolist():  #: for each draw x
        n, before = tally.counts.copy(), tally.log_likelihood
        n[x], log_L = n[x] + 1, before + _log(chances[x])  #: add 1 to n(x), L ← L · θ(x)
        tally = replace(tally, counts=n, log_likelihood=log_L)
        yield Drawn(tally, x, before)
        mle, mode = n / n.sum(), (n + m) / (n + m).sum()  #: MLE ← n / N, MAP ← (n + m) / (N + M)
        tally = replace(tally, mle=mle, map=mode)
        yield Estimated(tally, x)
    orders = math.factorial(tally.draws) // math.prod(map(math.factorial, tally.counts))
    log_probability = math.log(orders) + tally.log_likelihood  #: P(counts) ← orderings · L
    yield Counted(tally, orders, log_probability)
    return Stop.CONVERGED


def roll(weights: Array, outcomes: Array, imagined: Array) -> Steps:
    chances = yield from normalise(weights, "die")
    return (yield from estimate(chances, outcomes, imagined))


def _log(chance: float) -> float:
    return math.log(chance) if chance else -math.inf
