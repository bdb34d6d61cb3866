"""The one rule by which a number is marked: in Predict, on paper and in Moodle."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chalkstep.algorithms.core.steps import Array

SHARE, LEAST, WIDEST_SHARE = 0.01, 0.005, 0.2
RULE = (
    "A number is right within 1% or 0.005, whichever is larger, but never more than a fifth of "
    "itself. A count must be exact."
)
# An answer within this share is wrong, but was probably only rounded too far.
CLOSE = 0.05
WHOLE = (int, np.integer)
TOO_DELICATE = "Rounding to three figures along the way would change an answer."


class Allowance(NamedTuple):
    """Any number within `margin` of `value` is accepted."""

    value: float
    margin: float


def allowances(
    values: Sequence[float], worked: Sequence[float] | Array = ()
) -> list[list[Allowance]]:
    """Returns what each blank accepts: its exact value, or the one that is `worked` from the
    rounded numbers on the page."""
    accepted = [[Allowance(value, tolerance(value))] for value in values]
    for blank, value in zip(accepted, worked, strict=False):
        if blank[0].margin and value != blank[0].value:
            blank.append(Allowance(value, tolerance(float(value))))
    return accepted


def near_misses(values: Sequence[float]) -> list[list[Allowance]]:
    """Returns what each blank would accept, if rounding to two figures were enough."""
    return [
        [Allowance(value, margin and max(margin, CLOSE * abs(value)))]
        for value, margin in zip(values, map(tolerance, values), strict=True)
    ]


def is_right(given: float, exact: float) -> bool:
    return abs(given - exact) <= tolerance(exact)


def tolerance(value: float) -> float:
    """Returns how far an answer may be out. A count is an int, and must be exact; a float that
    happens to be whole need not be."""
    if isinstance(value, WHOLE):
        return 0
    if value == 0:
        return LEAST
    return min(max(SHARE * abs(value), LEAST), WIDEST_SHARE * abs(value))


def to_three_figures(values: Array) -> Array:
    return np.reshape([float(f"{value:.3g}") for value in values.ravel()], values.shape)


def agrees(worked: Array | float, exact: Array | float) -> bool:
    """Says whether the worked value would be marked right."""
    pairs = zip(np.ravel(worked), np.ravel(exact), strict=True)
    return all(is_right(one, float(right)) for one, right in pairs)


def nearly_tie(lower: Array | float, higher: Array | float, share: float = SHARE) -> bool:
    """Says whether any such pair could change places when it is rounded."""
    return bool(np.any(lower >= (1 - share) * higher))
