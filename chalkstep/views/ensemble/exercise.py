"""A few points at whole numbers, for two or three stumps."""

from random import Random
from typing import Any

from chalkstep.algorithms.ensemble.methods import BOOSTERS
from chalkstep.paper.exercise_table import packed

from .settings import EnsembleSettings

# With only one number of points, the first stump would have the same error in every variant.
CLASSIFIED, MEASURED, WIDTH = (7, 8, 9), 5, 12


def new_exercise(settings: EnsembleSettings, random: Random) -> str:
    method = settings.method
    size = MEASURED if settings.task == "regression" else random.choice(CLASSIFIED)
    places = range(1, WIDTH + 1)
    columns: dict[str, Any] = {"x": sorted(random.sample(places, size))}
    rules = f"max_depth=1&rounds={2 if method in BOOSTERS else 3}"
    if settings.task == "regression" and method != "adaboost":
        rate = "&rate=0.5" if method == "gradient_boosting" and not settings.rate else ""
        columns["y"] = random.sample(places, size)
        return f"points={packed(columns)}&task=regression&{rules}{rate}"
    if method == "forest":
        columns = {"x1": columns["x"], "x2": random.sample(places, size)}
    # The class changes two or three times along x, so that no one stump is enough.
    changes = random.sample(range(1, size), random.choice([2, 3]))
    labels = random.sample("AB", 2)
    columns["class"] = [labels[sum(i >= change for change in changes) % 2] for i in range(size)]
    return f"points={packed(columns)}&{rules}"
