"""How the clues and products of naive Bayes are written, on each page that shows them."""

import math
from collections.abc import Sequence

import numpy as np

from chalkstep.algorithms.core.steps import Array

# With more clues than this, logarithms are added in place of a product.
MOST_CLUES = 10
# A pocket calculator stops at 10⁻⁹⁹.
FARTHEST_LOG = 99 * math.log(10)


def is_beyond_a_calculator(logs: Sequence[Array]) -> bool:
    return any((np.isfinite(one) & (abs(one) > FARTHEST_LOG)).any() for one in logs)


def short(text: str, length: int = 20) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
