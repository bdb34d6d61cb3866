"""A few points with whole coordinates, which a line can separate."""

from itertools import product
from random import Random

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.perceptron import Checked, Passed, train
from chalkstep.paper.exercise_table import packed

from .settings import PerceptronSettings

POINTS, REACH = 5, 3
# One to start, one to correct it, and one to find no mistake.
PASSES = 3
PLACES = [place for place in product(range(-REACH, REACH + 1), repeat=2) if any(place)]


def new_exercise(settings: PerceptronSettings, random: Random) -> str:
    """Draws points until they take more than one pass to learn. A pocket needs an unfinished
    run."""
    wanted = [True, True, settings.variant == "pocket"]
    while True:
        X, y = _separable(random, settings.intercept)
        steps = [*train(X, y, epochs=PASSES, intercept=settings.intercept, zero=settings.zero)]
        errs = [step.mistakes > 0 for step in steps if isinstance(step, Passed)]
        is_tied = any(isinstance(s, Checked) and s.updates and not s.margin for s in steps)
        if errs == wanted and not is_tied:
            (x1, x2), labels = X.T.tolist(), ["+1" if label > 0 else "−1" for label in y]
            return f"points={packed({'x1': x1, 'x2': x2, 'y': labels})}&epochs={PASSES}"


def _separable(random: Random, has_bias: bool) -> tuple[Array, Array]:
    while True:
        X = np.array(random.sample(PLACES, POINTS), float)
        w, bias = random.choice(PLACES), random.randint(-REACH, REACH)
        y = np.sign(X @ w + (bias if has_bias else 0))
        if y.all() and abs(y.sum()) <= 1:
            return X, y
