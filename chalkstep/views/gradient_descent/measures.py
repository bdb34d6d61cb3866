"""What the challenges measure, beyond the facts of the last step."""

from typing import get_args

from chalkstep.algorithms.gradient_descent.optimisers import Method
from chalkstep.contract import Trial

from .view import GradientDescentView


def slope(trial: Trial[GradientDescentView]) -> float:
    return float(trial.view.facts(trial.view.last)["w"].value[0])


def follows_the_slope(trial: Trial[GradientDescentView]) -> bool:
    """Says whether the optimiser knows only gradients, and so cannot jump to the bottom."""
    return trial.view.settings.optimiser in get_args(Method)
