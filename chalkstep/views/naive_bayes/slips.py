"""The likely wrong answers to the page's questions."""

import math
from collections.abc import Mapping

import numpy as np

from chalkstep.algorithms.naive_bayes import Counts, Decided, Divisor, divisor_for, log
from chalkstep.models.bayes.settings import DIVISORS
from chalkstep.vocabulary.questions import Slip
from chalkstep.vocabulary.text import num


def of_variance(rows: int, mean: float, variance: float, divisor: Divisor) -> list[Slip]:
    other: Divisor = "n-1" if divisor == "n" else "n"
    squares = variance * divisor_for(rows, divisor)
    convention = (
        f"That is right if the variance divides by {DIVISORS[other]}, but here it divides by "
        f"{DIVISORS[divisor]}."
    )
    wrong = {
        convention: squares / divisor_for(rows, other),
        "That is the standard deviation σ, and the variance is its square.": math.sqrt(variance),
        f"That is the sum of the squares, not yet divided by {DIVISORS[divisor]}.": squares,
    }
    return _slips(wrong, mean)


def of_likelihood(counts: Counts, c: int, code: int, k: float) -> list[Slip]:
    seen, total = counts.counts[c, code], counts.totals[c]
    if not (k and total):
        return []
    wrong = {
        f"That leaves out the smoothing, which adds k = {num(k)} to every count.": seen / total,
        "That adds k to the count, but the total must grow by k for each different one too.": (
            (seen + k) / total
        ),
        "That adds k to the total only once, but every different one adds its own k.": (
            (seen + k) / (total + k)
        ),
    }
    return _slips(wrong)


def of_posterior(step: Decided, c: int) -> list[Slip]:
    priors = step.model.priors
    likelihoods = step.scores - log(np.where(priors > 0, priors, 1))
    wrong = {
        "That leaves out the priors: each product starts from its class's share of the examples.": (
            step.model.posteriors(likelihoods)[c]
        ),
        "That is the product, not yet divided by the sum of the products.": math.exp(
            step.scores[c]
        ),
    }
    return _slips(wrong)


def _slips(wrong: Mapping[str, float], *before: float) -> list[Slip]:
    """`before` has the question's earlier values, which each slip gets right."""
    return [Slip([*before, float(value)], remark) for remark, value in wrong.items()]
