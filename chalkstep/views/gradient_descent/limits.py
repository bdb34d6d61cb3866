"""Refuses a problem that the page cannot fit with these settings."""

from chalkstep.algorithms.preparation.polynomials import feature_count
from chalkstep.preparing.limits import MOST_FEATURES
from chalkstep.preparing.offers import keep_classes
from chalkstep.preparing.problem import MOST_NUMBERS, Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.vocabulary.blocks import Offer

from .settings import DescentSettings

# Beyond this, one bad update could overflow before the run was stopped.
LARGEST_FEATURE = 1e30
# Below this, a weight in the data's units could overflow.
SMALLEST_SPREAD = 1e-250


def check(problem: Problem, settings: DescentSettings) -> None:
    if settings.model == "logistic" and (classes := len(problem.classes)) > 2:
        raise Refusal(
            f"Logistic regression tells two classes apart, and here there are {classes}.",
            Offer("Use softmax", {"model": "softmax"}),
            keep_classes("Keep the first two classes", problem, [0, 1]),
        )
    _check_powers(problem, settings.degree)


def _check_powers(problem: Problem, degree: int) -> None:
    lower = [Offer("Use degree 1", {"degree": "1"})] if degree > 1 else []
    features = feature_count(len(problem.names), degree)
    most = min(MOST_FEATURES, MOST_NUMBERS // len(problem.points))
    if features > most:
        raise Refusal(
            f"Degree {degree} makes {features:,} features, past the limit of {most:,}.", *lower
        )
    highs, lows = problem.points.max(axis=0), problem.points.min(axis=0)
    largest, spreads = float(max(highs.max(), -lows.min())), (highs - lows)[highs > lows]
    if not problem.plan.standardise and largest**degree > LARGEST_FEATURE:
        raise Refusal(
            f"Raised to the power {degree}, these inputs are too large to compute with.",
            Offer("Standardise them", {"scale": "standardise"}),
        )
    if spreads.min(initial=1.0) ** degree < SMALLEST_SPREAD:
        raise Refusal(
            f"At degree {degree}, inputs this small need weights too large to compute with.", *lower
        )
