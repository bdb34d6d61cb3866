"""Likely wrong answers to the page's questions."""

from math import isclose, isfinite

from chalkstep.vocabulary.questions import Slip


def slips(right: float, *wrong: tuple[float, str]) -> list[Slip]:
    """Returns a slip for each wrong answer and its remark, unless it happens to be right."""
    return [
        Slip([float(value)], remark)
        for value, remark in wrong
        if isfinite(value) and not isclose(value, right, rel_tol=1e-3)
    ]
