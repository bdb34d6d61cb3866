"""A linear model's weights, with the digits to reproduce its scores. Other pages use it too."""

from typing import NamedTuple

import numpy as np

from chalkstep.algorithms.core.steps import Array

from .text import MOST_FIGURES, Written, num

# As shares of the scores' range: how far one may be out, and what counts as on the boundary.
LEEWAY, ON_BOUNDARY = 3e-4, 1e-6
# A score may also be out by a unit in the last digit that the page would show.
LAST_DIGIT = 1e-3
# More weights than this are never written as an equation.
MOST_WEIGHTS = 12


class Digits(NamedTuple):
    """Gives a number or a vector this many `more` than usual."""

    more: int = 0

    def __call__(self, text: str) -> Written:
        assert isinstance(text, Written)
        return text.longer(self.more) if self.more else text


def digits_for(w: Array, b: float, X: Array) -> Digits:
    """Returns enough digits that b + w·x, worked as it is written, has the right size and sign at
    each row."""
    if len(w) > MOST_WEIGHTS:
        return Digits()
    with np.errstate(over="ignore", invalid="ignore"):
        scores = X @ w + b
        span = np.ptp(scores)
        if not 0 < span < np.inf:
            return Digits()
        allowed = max(LEEWAY * span, LAST_DIGIT * min(1, abs(scores).max()))
        sided = abs(scores) > ON_BOUNDARY * span
        for digits in map(Digits, range(MOST_FIGURES)):
            bias, *weights = (digits(num(one)).figures[0].shown for one in (b, *w))
            worked = X @ weights + bias
            if abs(worked - scores).max() <= allowed and (worked * scores > 0)[sided].all():
                break
    return digits
