"""A step's record as named numbers, for any algorithm. A view adds what only it can name."""

from collections.abc import Callable
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Record, Step
from chalkstep.preparing.problem import Problem

# Numbers, arrays of them, and a few of the user's own words.
Numbers = dict[str, Any]

ROW = "i"
# Fields that count from 0, where the sentences count from 1.
PLACES = {
    "cell",
    "column",
    "component",
    "empty",
    "end",
    "given",
    "index",
    "outcome",
    "place",
    "value",
}
# Arrays that do not grow with the table, and hold no row's number.
SHORT_ARRAYS = {"by_softmax", "costs", "errors", "log_likelihood", "matrix", "posteriors", "scores"}


def numbers_of(record: Record, row_number: Callable[[int], int]) -> Numbers:
    """Its own numbers. The model, and the records within it, are the view's to name."""
    numbers: Numbers = {}
    for name in record.__dataclass_fields__:  # type: ignore[attr-defined]
        value = getattr(record, name)
        if name == ROW:
            numbers["row"] = row_number(value)
        elif name in PLACES:
            numbers[name] = np.add(value, 1)
        elif isinstance(value, int | float | np.number | np.bool_):
            numbers[name] = value
        elif name in SHORT_ARRAYS and isinstance(value, np.ndarray | tuple):
            numbers[name] = np.asarray(value)
    return numbers


def with_model(step: Step[Any]) -> Numbers:
    """For a calculation with no table, whose whole model is a few numbers."""
    model = vars(step.model) if isinstance(step.model, Record) else {"values": step.model}
    entries = [
        *model.items(),
        *(pair for group in model.values() if isinstance(group, dict) for pair in group.items()),
    ]
    numbers = {name: value for name, value in entries if _is_numeric(value)}
    return numbers | numbers_of(step, lambda i: i + 1)


def _is_numeric(value: Any) -> bool:
    if isinstance(value, tuple):
        return bool(value) and all(isinstance(one, int | float) for one in value)
    return isinstance(value, int | float | np.number | np.ndarray)


def answer_of(problem: Problem, answer: float) -> float | str:
    """A class's label, or an amount."""
    return problem.classes[int(answer)] if problem.classes else answer
