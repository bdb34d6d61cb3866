"""Likely wrong answers to the page's questions."""

from math import isclose, isfinite

from chalkstep.vocabulary.questions import Slip


def slips(right: float, *wrong: tuple[float, str]) -> list[Slip]:
    """Each wrong answer comes with its remark. One that happens to be right is left out."""
    return [
        Slip([float(value)], remark)
        for value, remark in wrong
        if isfinite(value) and not isclose(value, right, rel_tol=1e-3)
    ]
