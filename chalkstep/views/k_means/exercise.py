"""Two loose groups of points on a grid. The run's own seed picks the start among them."""

from itertools import product
from random import Random

from chalkstep.paper.exercise_table import packed

from .settings import KMeansSettings

SIZES, SIDE, GRID = (3, 4), 5, 10


def new_exercise(settings: KMeansSettings, random: Random) -> str:
    places: list[tuple[int, int]] = []
    for size in SIZES:
        left, bottom = (random.randint(0, GRID - SIDE) for _ in range(2))
        square = product(range(left, left + SIDE), range(bottom, bottom + SIDE))
        places += random.sample([place for place in square if place not in places], size)
    x1, x2 = zip(*random.sample(places, len(places)), strict=True)
    return f"points={packed({'x1': x1, 'x2': x2})}&aside=none&k=2"
