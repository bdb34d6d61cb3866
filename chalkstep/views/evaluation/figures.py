"""The real numbers of each step, whatever the question."""

from collections.abc import Callable
from typing import Any

from chalkstep.algorithms.core.steps import Step
from chalkstep.algorithms.evaluation import judging
from chalkstep.algorithms.evaluation.metrics import Confusion
from chalkstep.contract.numbers import Numbers, numbers_of


def figures_of(step: Step[Any], row_number: Callable[[int], int]) -> Numbers:
    numbers = numbers_of(step, row_number)
    # Here there is a score for every row.
    numbers.pop("scores", None)
    if isinstance(step, judging.Lowered):
        del numbers["place"]
    if isinstance(step, judging.Singled):
        numbers["class"] = numbers.pop("positive") + 1
    if isinstance(step, judging.Subtracted):
        numbers["residual"] = step.residuals.errors[step.i]
    if isinstance(step, judging.Summed):
        numbers["sum_of_squares"] = step.residuals.squared
    if isinstance(step, judging.Chosen):
        numbers["level"] = step.best.level
    for name, value in vars(step).items():
        if isinstance(value, Confusion):
            numbers[name] = value.counts
        elif isinstance(value, judging.Results):
            numbers["error" if name == "results" else f"{name}_error"] = value.error
    return numbers
