"""Small calculations with probabilities, each a generator of its own. None needs a dataset."""

import math
from collections.abc import Generator
from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np
import scipy

from .core.settings import Numbers, Range
from .core.steps import Array, Record, Step, Steps, Stop
from .losses import sigmoid, softmax
from .rounding import ROUNDING
from .splitting import impurity

Chance = Annotated[float, Range(0, 1)]
Measure = Literal["entropy", "gini", "cross_entropy"]


class Weighed(Step[Array]):
    name: str
    total: float


class Normalised(Step[Array]):
    name: str
    weights: Array
    total: float


def sums_to_one(weights: Array) -> bool:
    return bool(abs(weights.sum() - 1) <= ROUNDING)


def normalise(weights: Array, name: str) -> Generator[Step[Any], None, Array]:
    """No weight may be negative, and one must be positive."""
    total = float(weights.sum())  #: add up the weights
    yield Weighed(weights, name, total)
    if sums_to_one(weights):
        return weights
    shares = weights / total  #: if their sum is not 1, divide each by it
    yield Normalised(shares, name, weights, total)
    return shares


# A joint table


class Joint(Record):
    """x runs down the `table`, and y across. The rest holds what has been worked out so far:
    `conditionals` has a row for each given value, which is empty if that value never occurs."""

    table: Array
    x: Numbers = ()
    y: Numbers = ()
    conditionals: tuple[Numbers, ...] = ()


class Marginalised(Step[Joint]):
    variable: Literal["x", "y"]
    value: int


class Conditioned(Step[Joint]):
    given: int
    value: int


class Skipped(Step[Joint]):
    given: int


class Compared(Step[Joint]):
    """`cell` is the one furthest from the product of its marginals."""

    cell: tuple[int, int]
    independent: bool


def read_table(weights: Array, *, given: Literal["x", "y"] = "x") -> Steps:
    known = Joint(table := (yield from normalise(weights, "table")))
    for x, total in enumerate(table.sum(axis=1).tolist()):  #: each P(x) ← the sum of its row
        yield Marginalised(known := replace(known, x=(*known.x, total)), "x", x)
    for y, total in enumerate(table.sum(axis=0).tolist()):  #: each P(y) ← the sum of its column
        yield Marginalised(known := replace(known, y=(*known.y, total)), "y", y)
    lines, marginals = (table, known.x) if given == "x" else (table.T, known.y)
    for b, marginal in enumerate(marginals):  #: for each given value b
        earlier, shares = known.conditionals, []
        if marginal == 0:  #: skip it if P(b) = 0
            yield Skipped(known := replace(known, conditionals=(*earlier, ())), b)
            continue
        for a, share in enumerate(lines[b] / marginal):  #: each P(a | b) ← P(a, b) / P(b)
            shares.append(float(share))
            yield Conditioned(known := replace(known, conditionals=(*earlier, (*shares,))), b, a)
    gaps = abs(table - np.outer(known.x, known.y))  #: independent if every P(x, y) = P(x) P(y)
    x, y = np.argwhere(gaps >= gaps.max() - ROUNDING / 2)[0].tolist()
    yield Compared(known, (x, y), bool(gaps.max() <= ROUNDING))
    return Stop.CONVERGED


# Bayes' rule


class Screening(Record):
    """Shares of everyone. `ill_with` and `well_with` are those who also get the result."""

    ill: float
    ill_with: float | None = None
    well_with: float | None = None
    evidence: float | None = None
    posterior: float | None = None


class Divided(Step[Screening]):
    pass


class Examined(Step[Screening]):
    group: Literal["ill", "well"]
    likelihood: float


class Pooled(Step[Screening]):
    pass


class Inverted(Step[Screening]):
    pass


def likelihoods(sensitivity: float, specificity: float, result: str) -> tuple[float, float]:
    """The chance of this result for the ill, and for the well."""
    if result == "positive":
        return sensitivity, 1 - specificity
    return 1 - sensitivity, specificity


def diagnose(
    *,
    prevalence: Chance = 0.02,
    sensitivity: Chance = 0.9,
    specificity: Chance = 0.95,
    result: Literal["positive", "negative"] = "positive",
) -> Steps:
    """The result must be possible."""
    if_ill, if_well = likelihoods(sensitivity, specificity, result)
    yield Divided(Screening(prevalence))  #: P(ill) ← prevalence, P(well) ← 1 − P(ill)
    ill = prevalence * if_ill  #: P(ill, result) ← P(ill) P(result | ill)
    yield Examined(Screening(prevalence, ill), "ill", if_ill)
    well = (1 - prevalence) * if_well  #: P(well, result) ← P(well) P(result | well)
    yield Examined(Screening(prevalence, ill, well), "well", if_well)
    evidence = ill + well  #: P(result) ← P(ill, result) + P(well, result)
    yield Pooled(Screening(prevalence, ill, well, evidence))
    posterior = ill / evidence  #: P(ill | result) ← P(ill, result) / P(result)
    yield Inverted(Screening(prevalence, ill, well, evidence, posterior))
    return Stop.CONVERGED


# Coins and dice


class Tally(Record):
    """The likelihood is that of the draws, in their order, under the `chances`. It is kept as a
    logarithm, as a long product underflows."""

    chances: Array
    counts: Array
    log_likelihood: float = 0.0
    mle: Array | None = None
    map: Array | None = None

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
    """One lottery number for each draw, so more draws only add to the same sequence."""
    lottery = np.random.RandomState(seed).random_sample(times)
    edges = np.cumsum(chances)
    return np.asarray(np.searchsorted(edges / edges[-1], lottery, side="right"))


def estimate(chances: Array, outcomes: Array, imagined: Array) -> Steps:
    """The prior is a beta or Dirichlet distribution, with parameters `imagined` + 1."""
    tally = Tally(chances, np.zeros(len(chances), int))  #: every count n ← 0, L ← 1
    yield Readied(tally)
    for x in outcomes.tolist():  #: for each draw x
        n, before = tally.counts + (np.arange(len(chances)) == x), tally.log_likelihood
        log_likelihood = before + _log(chances[x])  #: add 1 to n(x), L ← L · θ(x)
        yield Drawn(tally := replace(tally, counts=n, log_likelihood=log_likelihood), x, before)
        mle, mode = _shares(n), _shares(n + imagined)  #: MLE ← n / N, MAP ← (n + m) / (N + M)
        yield Estimated(tally := replace(tally, mle=mle, map=mode), x)
    orders = math.factorial(tally.draws) // math.prod(map(math.factorial, tally.counts))
    log_probability = math.log(orders) + tally.log_likelihood  #: P(counts) ← orders · L
    yield Counted(tally, orders, log_probability)
    return Stop.CONVERGED


def roll(weights: Array, outcomes: Array, imagined: Array) -> Steps:
    chances = yield from normalise(weights, "die")
    return (yield from estimate(chances, outcomes, imagined))


def _log(chance: float) -> float:
    return math.log(chance) if chance else -math.inf


def _shares(counts: Array) -> Array:
    return np.asarray(counts / counts.sum())


# An interval under a normal density


class Interval(Record):
    """`z` and `below` hold a number for each end that has been dealt with so far."""

    ends: Numbers
    z: Numbers = ()
    below: Numbers = ()
    probability: float | None = None


class Marked(Step[Interval]):
    pass


class Standardised(Step[Interval]):
    end: int


class Accumulated(Step[Interval]):
    end: int


class Subtracted(Step[Interval]):
    pass


def measure_interval(
    ends: Numbers,
    *,
    mean: Annotated[float, Range(-1000, 1000)] = 0.0,
    sd: Annotated[float, Range(0.01, 1000, log=True)] = 1.0,
) -> Steps:
    phi = scipy.special.ndtr
    known = Interval(tuple(sorted(ends)))  #: a ← the lower end, b ← the upper end
    yield Marked(known)
    for end, x in enumerate(known.ends):  #: for each end x
        z = (x - mean) / sd  #: z ← (x − μ) / σ
        yield Standardised(known := replace(known, z=(*known.z, z)), end)
        below = float(phi(z))  #: P(X ≤ x) ← Φ(z)
        yield Accumulated(known := replace(known, below=(*known.below, below)), end)
    # Far to the right both areas round to 1, so the mirror image is measured instead.
    low, high = known.z if known.z[0] < 0 else (-known.z[1], -known.z[0])
    inside = float(phi(high) - phi(low))  #: P(a ≤ X ≤ b) ← P(X ≤ b) − P(X ≤ a)
    yield Subtracted(replace(known, probability=inside))
    return Stop.CONVERGED


# Entropy, Gini impurity and cross-entropy


class Measures(Record):
    """Each measure is the mean, under p, of a cost for each outcome."""

    p: Array
    q: Array
    terms: dict[Measure, Numbers]
    totals: dict[Measure, float]

    def with_term(self, measure: Measure, term: float) -> "Measures":
        return replace(self, terms={**self.terms, measure: (*self.terms.get(measure, ()), term)})

    def with_total(self, measure: Measure, total: float) -> "Measures":
        return replace(self, totals={**self.totals, measure: total})


class Costed(Step[Measures]):
    measure: Measure
    outcome: int
    costs: Array


class Totalled(Step[Measures]):
    measure: Measure
    costs: Array


def measure_uncertainty(p_weights: Array, q_weights: Array) -> Steps:
    p = yield from normalise(p_weights, "p")
    q = yield from normalise(q_weights, "q")
    known = Measures(p, q, {}, {})
    for i, term in enumerate(_weighted(p, costs := _bits(p))):  #: for each outcome, −p log₂ p
        yield Costed(known := known.with_term("entropy", term), "entropy", i, costs)
    entropy = float(impurity(p, "entropy"))  #: entropy H(p) ← their sum
    yield Totalled(known := known.with_total("entropy", entropy), "entropy", costs)
    for i, term in enumerate(_weighted(p, costs := 1 - p)):  #: for each outcome, p (1 − p)
        yield Costed(known := known.with_term("gini", term), "gini", i, costs)
    gini = float(impurity(p, "gini"))  #: Gini impurity G(p) ← their sum
    yield Totalled(known := known.with_total("gini", gini), "gini", costs)
    for i, term in enumerate(_weighted(p, costs := _bits(q))):  #: for each outcome, −p log₂ q
        yield Costed(known := known.with_term("cross_entropy", term), "cross_entropy", i, costs)
    cross = sum(known.terms["cross_entropy"])  #: cross-entropy H(p, q) ← their sum
    yield Totalled(known.with_total("cross_entropy", cross), "cross_entropy", costs)
    return Stop.CONVERGED


def _bits(chances: Array) -> Array:
    with np.errstate(divide="ignore"):
        return np.asarray(0.0 - np.log2(chances))


def _weighted(p: Array, costs: Array) -> list[float]:
    """What never happens costs nothing, however surprising it would be."""
    return [float(share * cost) if share else 0.0 for share, cost in zip(p, costs, strict=True)]


# Softmax and the sigmoid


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
    yield Scored(known := Scores(z))  #: z ← a score for each class
    known = replace(known, lowered=tuple(z - z.max()))  #: take the highest score off every score
    yield Lowered(known)
    for i, power in enumerate(map(math.exp, known.lowered)):  #: for each class, e ← exp(z − max z)
        yield Raised(known := replace(known, powers=(*known.powers, power)), i)
    yield Summed(known := replace(known, total=sum(known.powers)))  #: S ← Σ e
    for i, share in enumerate(softmax(z).tolist()):  #: for each class, p ← e / S
        yield Shared(known := replace(known, p=(*known.p, share)), i)
    return Stop.CONVERGED


def squash(z: Array) -> Steps:
    """`z` holds one score."""
    yield Scored(known := Scores(z))  #: z ← the score
    yield Raised(known := replace(known, powers=(math.exp(-z[0]),)), 0)  #: e ← exp(−z)
    yield Shared(known := replace(known, p=tuple(sigmoid(z).tolist())), 0)  #: σ(z) ← 1 / (1 + e)
    yield Matched(known, softmax(np.append(z, 0)))  #: compare with softmax(z, 0)
    return Stop.CONVERGED
