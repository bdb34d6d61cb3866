"""Draws an exercise: points whose principal components can be found by hand."""

import math
from random import Random

import numpy as np

from chalkstep.paper.exercise_table import packed

from .settings import PcaSettings

# There are five points, so that dividing by n or by n − 1 gives a short decimal.
POINTS, REACH = 5, 4


def new_exercise(settings: PcaSettings, random: Random) -> str:
    """Returns a link's query. The points and their mean are whole numbers."""
    while not _has_round_eigenvalues(*(columns := (_centred(random), _centred(random)))):
        pass
    x1, x2 = (np.add(column, REACH + random.randint(1, 3)).tolist() for column in columns)
    return f"points={packed({'x1': x1, 'x2': x2})}&target=none&features=x1,x2"


def _centred(random: Random) -> list[int]:
    while sum(column := random.choices(range(-REACH, REACH + 1), k=POINTS)):
        pass
    return column


def _has_round_eigenvalues(x1: list[int], x2: list[int]) -> bool:
    """Says whether the eigenvalues are rational. It rejects columns of equal variance, as those
    always put the components at 45°."""
    a, b, d = (int(np.dot(one, other)) for one, other in ((x1, x1), (x1, x2), (x2, x2)))
    discriminant = (a - d) ** 2 + 4 * b**2
    return b != 0 and a != d and math.isqrt(discriminant) ** 2 == discriminant
