"""A fresh scene, small enough to do by hand, that has something to ask."""

from dataclasses import replace
from random import Random

import numpy as np

from chalkstep.algorithms.core.settings import Setting
from chalkstep.inputs import link
from chalkstep.views.core.run import Run
from chalkstep.views.core.scene import Scene
from chalkstep.views.core.working import Patch

from .films import run_of

TRIES = 100


def exercise_after(scene: Scene, random: Random) -> Scene:
    for attempt in range(2 * TRIES):
        params = link.read_query(scene.page.exercise_after(scene.settings, random))
        # Some settings leave nothing to ask.
        kept = _kept(scene, params) if attempt < TRIES else {}
        start = {"seed": str(random.randrange(10**6)), "step": "0"}
        fresh = Scene.opened(scene.page, {**params, **kept, **start})
        if _shows_every_point(fresh) and _asks_something(fresh):
            break
    return replace(fresh, modes=scene.modes | {"predict"})


def _kept(scene: Scene, exercise: Patch) -> Patch:
    """What the lecturer has changed, but for the amounts that keep an exercise small."""
    page, usual = scene.page, Scene.of(scene.page).with_data(scene.data).settings

    def carries_over(setting: Setting) -> bool:
        name = setting.name
        if setting.choices:
            return name in page.controls
        is_of_the_data = page.control(name).of_data or name == page.held_out
        return page.uses_data and not is_of_the_data and name not in exercise

    changed = (one for one in page.declared if scene.settings[one.name] != usual[one.name])
    return {one.name: one.write(scene.settings[one.name]) for one in changed if carries_over(one)}


def _shows_every_point(scene: Scene) -> bool:
    """On a coarse grid, one point can hide another."""
    places = np.column_stack([column.values for column in scene.data.columns[:2]])
    return len(np.unique(places, axis=0)) == len(places)


def _asks_something(scene: Scene) -> bool:
    result = run_of(scene)
    return isinstance(result, Run) and any(
        result.frame(kept, scene.settings).questions for kept in result.trace.kept
    )
