"""The algorithms alone, with no server."""

import time
from collections.abc import Callable, Sequence

from chalkstep.inputs.link import read_query
from chalkstep.running.catalogue import PAGES
from chalkstep.running.film import render
from chalkstep.running.run import run
from chalkstep.running.scene import Scene

from .scenes import query
from .table import heading, row


def best_of(times: int, work: Callable[[], object]) -> float:
    laps = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        laps.append(time.perf_counter() - start)
    return min(laps)


def scene_of(page: str, link: str) -> Scene:
    return Scene.opened(PAGES[page], read_query(link))


def film(scene: Scene) -> int:
    return render(run(scene.page, scene.data, scene.settings), scene.settings).count


def growth(pages: Sequence[str]) -> None:
    heading(
        "Ten times the points: the run and its whole film", "Page", "200 points", "2,000 points"
    )
    for page in pages:
        cells = []
        for size in (200, 2000):
            # Each has a seed of its own, so that nothing comes from a cache.
            warm, timed = (scene_of(page, f"{query(page, size)}&seed={seed}") for seed in (1, 0))
            film(warm)
            start = time.perf_counter()
            steps = film(timed)
            cells.append(f"{time.perf_counter() - start:.2f} s, {steps:,} steps")
        row(page, *cells)
