"""The SVM where SMO crawls, and at the limits of size."""

import time
import tracemalloc
from functools import partial

import numpy as np
from sklearn.svm import SVC

from chalkstep.inputs.dataset import Column, Dataset
from chalkstep.inputs.link import read_query
from chalkstep.running.catalogue import PAGES
from chalkstep.running.film import render
from chalkstep.running.run import Run, run
from chalkstep.running.scene import Scene

from .computing import best_of
from .table import heading, row

LIMITS = [
    (2000, 2, "kernel=linear&C=10000", True),
    (2000, 2, "kernel=poly&degree=10", True),
    (2000, 2, "kernel=rbf&gamma=10000&C=10000", True),
    (2000, 200, "kernel=linear", True),
    (2000, 2000, "kernel=rbf", True),
    (10_000, 8, "kernel=rbf", False),
    (100_000, 8, "kernel=rbf", False),
    (100_000, 200, "kernel=linear", False),
]


def overlapping(rows: int, columns: int, link: str, seed: int = 0) -> Scene:
    """Two normal clouds, whose centres are one standard deviation apart."""
    classes = np.arange(rows) % 2
    random = np.random.RandomState(seed)
    names = tuple(f"x{n + 1}" for n in range(columns))
    features = [Column(name, random.normal(size=rows) + classes / columns**0.5) for name in names]
    labels = Column.of_words("label", ["ab"[c] for c in classes])
    data = Dataset("Clouds", (*features, labels), "label", names)
    return Scene.opened(PAGES["svm"], read_query(link), data)


def whole_run(scene: Scene, on_a_page: bool) -> Run:
    result = run(scene.page, scene.data, scene.settings, on_a_page)
    assert isinstance(result, Run)
    if on_a_page:
        render(result, scene.settings)
    else:
        result.outcome()
    return result


def crawling() -> None:
    title = "200 overlapping points, linear, C = 10,000 (target: 10×)"
    heading(title, "Seed", "SVC.fit", "Page, with its film", "Command line", "Exact")
    for seed in range(5):
        scene = overlapping(200, 2, "kernel=linear&C=10000", seed)
        result = whole_run(scene, on_a_page=False)
        oracle = SVC(kernel="linear", C=10_000)
        theirs = best_of(3, partial(oracle.fit, result.problem.X, result.problem.y))
        ours = [best_of(3, partial(whole_run, scene, on_a_page)) for on_a_page in (True, False)]
        cells = (f"{seconds:.2f} s ({seconds / theirs:.1f}×)" for seconds in ours)
        row(str(seed), f"{theirs:.2f} s", *cells, str(result.trace.last.model.is_exact))


def limits() -> None:
    heading("The SVM on large tables", "Table", "Settings", "Where", "Time", "Memory", "Outcome")
    for rows, columns, link, on_a_page in LIMITS:
        scene = overlapping(rows, columns, link)
        start = time.perf_counter()
        outcome = whole_run(scene, on_a_page).outcome().partition(":")[0]
        seconds = time.perf_counter() - start
        # Tracing slows a run down, so memory is measured on another.
        tracemalloc.start()
        whole_run(overlapping(rows, columns, link, seed=1), on_a_page)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        where = "page" if on_a_page else "command line"
        row(f"{rows:,} × {columns:,}", link, where, f"{seconds:.1f} s", f"{peak:.0f} MB", outcome)


def svm() -> None:
    crawling()
    limits()
