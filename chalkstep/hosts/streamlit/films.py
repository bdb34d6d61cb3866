"""Runs and films, cached by content: a class that opens one link computes it once."""

import logging

from chalkstep.views.core.cache import Cache
from chalkstep.views.core.comparison import comparison
from chalkstep.views.core.film import Film, render
from chalkstep.views.core.run import Refused, Run, fitted_settings, run
from chalkstep.views.core.scene import Scene

from .session import Session

log = logging.getLogger("chalkstep")

RUNS: Cache[Run | Refused] = Cache(80_000_000, lambda result: result.footprint)
FILMS: Cache[Film] = Cache(40_000_000, lambda film: len(film.reel) + film.rows.nbytes)
COMPARISONS: Cache[bytes] = Cache(4_000_000, len)


def run_of(scene: Scene) -> Run | Refused:
    def compute() -> Run | Refused:
        log.debug("Computing a trace of %s", scene.page.name)
        return run(scene.page, scene.data, scene.settings)

    return RUNS.get(_run_key(scene), compute)


def _run_key(scene: Scene) -> str:
    return scene.key(fitted_settings(scene.page, scene.settings))


def forget_last_sketch(session: Session) -> None:
    """Drops a drawing that has been drawn on, before it pushes out a scene that a class shares."""
    old, new = session.sketch, session.scene
    if old and old.data.fingerprint != new.data.fingerprint:
        for scene in filter(None, [old, old.pinned_scene]):
            RUNS.forget(_run_key(scene))
            FILMS.forget(scene.key())
    session.sketch = None if new.data.recipe else new


def whole_film(scene: Scene) -> Film:
    return FILMS.get(scene.key(), lambda: render(run_of(scene), scene.settings))


def comparison_reel(pinned: Scene, current: Scene) -> bytes:
    return COMPARISONS.get(
        pinned.key() + current.key(),
        lambda: comparison((pinned, current), (run_of(pinned), run_of(current))),
    )


def film_around(scene: Scene, step: int | str, reach: int) -> Film:
    """Only the frames near one step: quick to make while a hand is moving, or to fill a gap."""
    result = run_of(scene)
    if isinstance(result, Refused):
        return render(result, scene.settings)
    last = result.trace.count - 1
    number = min(step, last) if isinstance(step, int) else last
    return render(result, scene.settings, result.around(number, reach))
