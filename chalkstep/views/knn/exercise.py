"""A few points on a grid, and a query among them."""

from itertools import product
from random import Random

from chalkstep.paper.exercise_table import packed

from .settings import KnnSettings

POINTS, LARGEST_K, USUAL_K = 8, 5, 3
GRID = [*product(range(9), repeat=2)]


def new_exercise(settings: KnnSettings, random: Random) -> str:
    query = random.randint(3, 5), random.randint(3, 5)
    x1, x2 = zip(*random.sample([place for place in GRID if place != query], POINTS), strict=True)
    k = settings.k if settings.k <= LARGEST_K else USUAL_K
    asked = f"k={k}&query={query[0]},{query[1]}"
    if settings.task == "regression":
        amounts = random.sample(range(1, 21), POINTS)
        return f"points={packed({'x1': x1, 'x2': x2, 'y': amounts})}&task=regression&{asked}"
    classes = random.sample("AB" * (POINTS // 2), POINTS)
    return f"points={packed({'x1': x1, 'x2': x2, 'class': classes})}&{asked}"
