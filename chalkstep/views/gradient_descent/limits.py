"""Refuses a problem that the page cannot fit with these settings."""

from chalkstep.algorithms.gradient_descent.best_fit import (
    NO_EXACT_METHOD,
    NO_MINIMUM,
    exact_fit,
    has_an_exact_method,
)
from chalkstep.algorithms.gradient_descent.tuning import bias_runs_away
from chalkstep.algorithms.preparation.polynomials import feature_count
from chalkstep.models.descent.learner import Descent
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
MOST_FOR_NEWTON = 200
AFRESH = {"rate": "auto", "epochs": "auto"}
PLAIN = Offer("Use plain descent", {"optimiser": "plain", **AFRESH})
EXACT = Offer("Go straight to the minimum", {"optimiser": "exact"})
ADD_A_PENALTY = Offer(
    "Add an L2 penalty, so that there is a minimum", {"penalty": "l2", "strength": "0.01", **AFRESH}
)


def check(problem: Problem, settings: DescentSettings) -> None:
    if settings.optimiser == "line_search":
        raise Refusal("The line search is for a typed function, and not for data.", PLAIN)
    if settings.loss == "hinge" and settings.model in ("linear", "softmax"):
        raise Refusal(
            "The hinge loss is for two classes, and not for this model.",
            Offer("Use the usual loss", {"loss": "squared"}),
        )
    if settings.loss == "hinge" and len(problem.classes) > 2:
        raise Refusal(
            f"The hinge loss tells two classes apart, and here there are {len(problem.classes)}.",
            Offer("Use the usual loss", {"loss": "squared"}),
            keep_classes("Keep the first two classes", problem, [0, 1]),
        )
    if not (settings.degree or settings.intercept):
        raise Refusal(
            "A constant with no bias term has nothing to learn.",
            Offer("Use a bias term", {"intercept": "1"}),
        )
    if settings.model == "logistic" and (classes := len(problem.classes)) > 2:
        raise Refusal(
            f"Logistic regression tells two classes apart, and here there are {classes}.",
            Offer("Use softmax", {"model": "softmax"}),
            keep_classes("Keep the first two classes", problem, [0, 1]),
        )
    _check_powers(problem, settings.degree)


def check_solver(learner: Descent) -> None:
    objective, method = learner.objective, learner.settings.optimiser
    if method == "newton" and (objective.loss.has_a_corner or objective.penalty == "l1"):
        exact = [EXACT] if has_an_exact_method(objective) else []
        raise Refusal(
            "Newton's method needs a smooth loss, and this one has corners.", PLAIN, *exact
        )
    if method == "newton" and objective.size > MOST_FOR_NEWTON:
        raise Refusal(f"Newton's method takes up to {MOST_FOR_NEWTON} weights here.", PLAIN)
    if method == "exact" and learner.has_no_minimum:
        raise Refusal(
            NO_MINIMUM,
            *([] if bias_runs_away(objective) else [ADD_A_PENALTY]),
            PLAIN,
        )
    if method == "exact" and not has_an_exact_method(objective):
        raise Refusal(NO_EXACT_METHOD, PLAIN)
    is_delicate = learner.settings.degree > 1 and not learner.standardises
    if method == "exact" and is_delicate and (optimum := learner.find_optimum()):
        reached = objective.at(exact_fit(objective)).loss
        if reached - optimum.loss > 1e-6 * optimum.loss + 1e-12 * objective.baseline:
            raise Refusal(
                "Unscaled, these powers are too alike for their weights to be found exactly.",
                Offer("Standardise them", {"scale": "standardise"}),
            )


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
