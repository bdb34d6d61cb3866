"""Draws an exercise: a few whole-number points, a start, and a round rate that is stable."""

from random import Random

import numpy as np

from chalkstep.algorithms.gradient_descent.objective import Model, objective_for
from chalkstep.paper.exercise_table import packed

from .functions.exercise import exercise_on_function
from .settings import DescentSettings

# The mean of four numbers is a short decimal.
POINTS, UPDATES = 4, 2
INPUTS, STARTS = range(-2, 4), (-1, 0, 1, 2)
RATES = 0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001


def new_exercise(settings: DescentSettings, random: Random) -> str:
    if settings.has_function:
        return exercise_on_function(settings, random)
    by_task: Model = "linear" if settings.task == "regression" else "logistic"
    model: Model = "logistic" if settings.loss == "hinge" else settings.model or by_task
    x = sorted(random.sample(INPUTS, POINTS))
    y = _amounts(x, random) if model == "linear" else _classes(model, random)
    features = np.power.outer(x, np.arange(1, settings.degree + 1))
    # The absolute loss has no curvature, so the squared loss sets its rate too.
    arguments = settings.changed(loss="squared").arguments(objective_for)
    objective = objective_for(features, np.array(y), model, **arguments)
    steepest = objective.curvature(settings.batch)
    rate = next((rate for rate in RATES if rate * steepest <= 1), RATES[-1])
    start = ",".join(str(random.choice(STARTS)) for _ in range(objective.learnt.sum()))
    epochs = 1 if (settings.batch or POINTS) < POINTS else UPDATES
    points = packed({"x": x, "y": ["ABC"[c] for c in y] if model == "softmax" else y})
    return f"points={points}&model={model}&start={start}&rate={rate}&epochs={epochs}"


def _amounts(x: list[int], random: Random) -> list[int]:
    b, w = random.randint(-2, 3), random.choice((-2, -1, 1, 2))
    return [b + w * one + random.randint(-1, 1) for one in x]


def _classes(model: Model, random: Random) -> list[int]:
    return random.sample([0, 1, 2, 1] if model == "softmax" else [0, 0, 1, 1], POINTS)
