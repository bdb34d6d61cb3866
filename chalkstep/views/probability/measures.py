"""What the challenges measure, beyond the facts of the last step."""

from chalkstep.contract import Trial

from .bayes.view import BayesView


def spent(trial: Trial[BayesView]) -> float:
    """Returns how far the test's two rates have moved, in all."""
    now, start = trial.view.settings, trial.start.settings
    moved = abs(now.sensitivity - start.sensitivity) + abs(now.specificity - start.specificity)
    # In floating point, 0.99 − 0.94 is more than 0.05.
    return round(moved, 12)


def percent_ill(trial: Trial[BayesView]) -> float:
    return float(100 * trial.view.facts(trial.view.last)["posterior"].value)
