"""Draws an exercise: four whole numbers on a line, and two starting curves that overlap."""

from random import Random

from chalkstep.algorithms.core.typed import join_list
from chalkstep.paper.exercise_table import packed

from .settings import MixtureSettings

POINTS, SPAN = 4, 7
VARIANCES = (1, 1), (2, 2), (4, 4), (1, 4), (4, 1), (2, 4), (4, 2)
WEIGHTS = (0.5, 0.5), (0.4, 0.6), (0.6, 0.4), (0.3, 0.7), (0.7, 0.3)


def new_exercise(settings: MixtureSettings, random: Random) -> str:
    left = random.randint(0, 3)
    xs = sorted(random.sample(range(left, left + SPAN), POINTS))
    first = random.randint(xs[0], xs[1])
    start = {
        "means": (first, first + random.randint(2, 3)),
        "variances": random.choice(VARIANCES),
        "weights": random.choice(WEIGHTS),
    }
    given = "&".join(f"{name}={join_list(values)}" for name, values in start.items())
    return f"points={packed({'x': xs})}&aside=none&k=2&rounds=1&{given}"
