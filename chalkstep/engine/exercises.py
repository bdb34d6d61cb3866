"""A fresh scene, small enough to do by hand, that has something to ask."""

from dataclasses import replace
from random import Random

import numpy as np

from chalkstep.inputs import link
from chalkstep.views.core.run import Run
from chalkstep.views.core.scene import Scene

from .films import run_of

TRIES = 100


def exercise_after(scene: Scene, random: Random) -> Scene:
    for _ in range(TRIES):
        params = link.read_query(scene.page.exercise_after(scene.settings, random))
        start = {"seed": str(random.randrange(10**6)), "step": "0"}
        fresh = Scene.opened(scene.page, {**params, **start})
        if _shows_every_point(fresh) and _asks_something(fresh):
            break
    return replace(fresh, modes=scene.modes | {"predict"})


def _shows_every_point(scene: Scene) -> bool:
    """On a coarse grid, one point can hide another."""
    places = np.column_stack([column.values for column in scene.data.columns[:2]])
    return len(np.unique(places, axis=0)) == len(places)


def _asks_something(scene: Scene) -> bool:
    result = run_of(scene)
    return isinstance(result, Run) and any(
        result.frame(kept, scene.settings).questions for kept in result.trace.kept
    )
