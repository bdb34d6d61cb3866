"""Draws an exercise on the user's function."""

from contextlib import suppress
from random import Random
from urllib.parse import quote, urlencode

import numpy as np

from chalkstep.algorithms.core.steps import Unsuitable
from chalkstep.algorithms.core.typed import join_list
from chalkstep.algorithms.functions.landscape import MOST_VARIABLES
from chalkstep.algorithms.functions.minimising import suggested_rate
from chalkstep.algorithms.gradient_descent.optimisers import SELF_SCALING

from ..settings import DescentSettings
from .setup import landscape_of

UPDATES = 2


def exercise_on_function(settings: DescentSettings, random: Random) -> str:
    """Keeps the function, and draws a start and a rate."""
    start = [random.randint(-8, 8) / 2 for _ in range(MOST_VARIABLES)]
    rate, updates = 1.0, 1 if settings.optimiser == "newton" else UPDATES
    with suppress(Unsuitable):
        f = landscape_of(settings.function)
        start = start[: len(f.names)]
        rate = suggested_rate(f, np.array(start), settings.optimiser)
        # Along a single variable, a line search ends at the minimum at once.
        updates = 1 if settings.optimiser in SELF_SCALING and len(start) == 1 else updates
    rate *= 1 if settings.optimiser in SELF_SCALING else random.choice((0.5, 1, 2))
    given = {"function": settings.function, "start": join_list(start), "rate": f"{rate:.3g}"}
    return urlencode({"data": "blank", **given, "epochs": updates}, quote_via=quote)
