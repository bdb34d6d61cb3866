"""Helpers for the facts of steps and of whole runs."""

from typing import Any

import numpy as np

from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.text import num


def for_json(value: Any) -> Any:
    """Returns Python's own numbers, with None for those that are undefined."""
    numbers = np.asarray(value, float)
    return np.where(np.isnan(numbers), np.array(None), numbers).tolist()


def answer_text(problem: Problem, answer: float) -> str:
    """Returns a class's tag, or an amount in writing."""
    return problem.tags[int(answer)] if problem.classes else num(answer)
