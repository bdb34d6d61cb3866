"""Runs and films, cached by content: a class that opens one link computes it once."""

import streamlit as st

from views.core.film import Film, shoot
from views.core.run import Refused, Run, fitted_settings, run
from views.core.scene import Scene


def run_of(scene: Scene) -> Run | Refused:
    return _run(scene.key(fitted_settings(scene.view, scene.settings)), scene)


def whole_film(scene: Scene) -> Film:
    return _whole_film(scene.key(), scene)


def film_around(scene: Scene, step: int | str, reach: int) -> Film:
    """Only the frames near one step: quick to make while a hand is moving, or to fill a gap."""
    result = run_of(scene)
    if isinstance(result, Refused):
        return shoot(result, scene.settings)
    last = result.trace.count - 1
    number = min(step, last) if isinstance(step, int) else last
    return shoot(result, scene.settings, result.around(number, reach))


# A run's size is bounded by its view's frame budget.
@st.cache_resource(max_entries=6, show_spinner=False)
def _run(key: str, _scene: Scene) -> Run | Refused:
    return run(_scene.view, _scene.data, _scene.settings)


# Bounded in bytes by server.maxCacheDataSize.
@st.cache_data(max_entries=200, show_spinner=False)
def _whole_film(key: str, _scene: Scene) -> Film:
    return shoot(run_of(_scene), _scene.settings)
