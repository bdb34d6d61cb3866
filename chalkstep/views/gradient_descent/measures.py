"""What the challenges measure, beyond the facts of the last step."""

from chalkstep.contract import Trial

from .view import GradientDescentView


def slope(trial: Trial[GradientDescentView]) -> float:
    return float(trial.view.facts(trial.view.last)["w"].value[0])
