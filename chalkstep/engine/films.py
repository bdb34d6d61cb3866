"""Runs and films, cached by content: a class that opens one link computes it once."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from chalkstep.cache import Cache
from chalkstep.inputs.dataset import BadInput
from chalkstep.running.comparison import comparison
from chalkstep.running.film import Film, render
from chalkstep.running.run import Refused, Run, fitted_settings, run
from chalkstep.running.scene import Scene

log = logging.getLogger("chalkstep")
Value = TypeVar("Value")


@dataclass(frozen=True)
class TwoCaches(Generic[Value]):
    """Two caches, so that the many runs made by strokes and sliders cannot push out those that
    links open."""

    opened: Cache[Value]
    passing: Cache[Value]

    def __contains__(self, key: str) -> bool:
        return key in self.opened or key in self.passing

    def get(self, key: str, compute: Callable[[], Value], lasting: bool) -> Value:
        if not (lasting or key in self.opened):
            return self.passing.get(key, compute)
        has_passed = key in self.passing
        return self.opened.get(
            key, partial(self.passing.get, key, compute) if has_passed else compute
        )


def _footprint(result: Run | Refused) -> int:
    return result.footprint


def _size(film: Film) -> int:
    return len(film.content) + film.rows.nbytes


RUNS = TwoCaches(Cache(60_000_000, _footprint), Cache(30_000_000, _footprint))
FILMS = TwoCaches(Cache(30_000_000, _size), Cache(2_000_000, _size))
COMPARISONS: Cache[bytes] = Cache(2_000_000, len)


def run_of(scene: Scene, lasting: bool = False) -> Run | Refused:
    def compute() -> Run | Refused:
        log.debug("Computing a trace of %s", scene.page.name)
        return run(scene.page, scene.data, scene.settings)

    return RUNS.get(
        scene.key(fitted_settings(scene.page, scene.data, scene.settings)), compute, lasting
    )


def successful_run(scene: Scene) -> Run:
    if isinstance(result := run_of(scene), Refused):
        raise BadInput(f"There is no run to export. {result.refusal}")
    return result


def whole_film(scene: Scene, lasting: bool = False) -> Film:
    return FILMS.get(scene.key(), lambda: render(run_of(scene, lasting), scene.settings), lasting)


def film_around(scene: Scene, step: int | str, reach: int, panels: bool = False) -> Film:
    """Returns a film of the frames near one step. That is quick enough for a drag, and fills a gap
    in a long run."""
    result = run_of(scene)
    if isinstance(result, Refused):
        return render(result, scene.settings)
    last = result.trace.count - 1
    number = max(0, min(step, last)) if isinstance(step, int) else last
    return render(result, scene.settings, result.around(number, reach), panels, rough=not reach)


def comparison_of(pinned: Scene, current: Scene) -> bytes:
    return COMPARISONS.get(
        pinned.key() + current.key(),
        lambda: comparison((pinned, current), (run_of(pinned), run_of(current))),
    )
