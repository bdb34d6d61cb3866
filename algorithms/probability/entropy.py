"""Entropy, Gini impurity and cross-entropy."""

from dataclasses import replace
from typing import Literal

import numpy as np

from ..core.settings import Numbers
from ..core.steps import Array, Record, Step, Steps, Stop
from ..numerics.rounding import ROUNDING_ERROR
from .weights import normalise

Measure = Literal["entropy", "gini", "cross_entropy"]


class Measures(Record):
    """Each measure is the mean, under p, of a cost for each outcome."""

    p: Array
    q: Array
    terms: dict[Measure, Numbers]
    totals: dict[Measure, float]

    @property
    def divergence(self) -> float:
        """The KL divergence, once the totals are known. Mere rounding error counts as 0."""
        excess = self.totals["cross_entropy"] - self.totals["entropy"]
        return excess if excess > ROUNDING_ERROR else 0.0

    def with_term(self, measure: Measure, term: float) -> "Measures":
        return replace(self, terms={**self.terms, measure: (*self.terms.get(measure, ()), term)})

    def with_total(self, measure: Measure, total: float) -> "Measures":
        return replace(self, totals={**self.totals, measure: total})


class Measuring(Step[Measures]):
    measure: Measure

    @property
    def costs(self) -> Array:
        """What p multiplies in each of the measure's terms."""
        if self.measure == "gini":
            return np.asarray(1 - self.model.p)
        return _minus_log2(self.model.p if self.measure == "entropy" else self.model.q)


class Costed(Measuring):
    outcome: int


class Totalled(Measuring):
    pass


def measure_uncertainty(p_weights: Array, q_weights: Array) -> Steps:
    p = yield from normalise(p_weights, "p")
    q = yield from normalise(q_weights, "q")
    known = Measures(p, q, {}, {})
    for i, term in enumerate(_times(p, _minus_log2(p))):  #: for each outcome, −p log₂ p
        known = known.with_term("entropy", term)
        yield Costed(known, "entropy", i)
    entropy = sum(known.terms["entropy"])  #: entropy H(p) ← their sum
    known = known.with_total("entropy", entropy)
    yield Totalled(known, "entropy")
    for i, term in enumerate(_times(p, 1 - p)):  #: for each outcome, p (1 − p)
        known = known.with_term("gini", term)
        yield Costed(known, "gini", i)
    gini = sum(known.terms["gini"])  #: Gini impurity G(p) ← their sum
    known = known.with_total("gini", gini)
    yield Totalled(known, "gini")
    for i, term in enumerate(_times(p, _minus_log2(q))):  #: for each outcome, −p log₂ q
        known = known.with_term("cross_entropy", term)
        yield Costed(known, "cross_entropy", i)
    cross = sum(known.terms["cross_entropy"])  #: cross-entropy H(p, q) ← their sum
    yield Totalled(known.with_total("cross_entropy", cross), "cross_entropy")
    return Stop.CONVERGED


def _minus_log2(chances: Array) -> Array:
    with np.errstate(divide="ignore"):
        return np.asarray(0.0 - np.log2(chances))


def _times(p: Array, costs: Array) -> list[float]:
    """Multiplies each p by its cost. The product is 0 where p is 0, even for an infinite cost."""
    return [float(share * cost) if share else 0.0 for share, cost in zip(p, costs, strict=True)]
