"""Awkward tables on every page and on the command line, each in a process with caps (Linux)."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from numpy.random import RandomState

from .awkward import TABLES
from .scenes import has_points
from .table import heading, row

ROOT = Path(__file__).parent.parent
PLACES = ["page", "command"]
PROMISED_MB = 600
# The cap is on address space, of which numpy reserves far more than it uses.
CAP_MB = 2000
CAP_SECONDS = {"page": 40, "command": 300}

# Pages that would leave words out.
EVERY_COLUMN = dict.fromkeys(["k_means", "gaussian_mixture", "pca"], "columns=all")
# Beside the defaults: a page's costliest settings, and the tables that they are tried on.
EXTREMES = {
    "decision_tree": ("criterion=gain_ratio&branching=binary&prune=0.3", ["long", "towns"]),
    "perceptron": ("extra=quadratic&variant=pocket&epochs=10000", ["long", "distinct"]),
    "knn": ("k=50&metric=minkowski&weighting=distance&test=0.1", ["wide", "ties", "villages"]),
    "naive_bayes": ("split=shuffled&test=0.5", ["villages", "messages"]),
    "k_means": ("k=50&start=plus_plus&scale=standardise", ["digits", "counties"]),
    "gaussian_mixture": ("k=6&rounds=2000&floor=0.001", ["wide", "long"]),
    "ensemble": ("method=bagging&rounds=500&max_depth=200", ["wide", "long"]),
    "pca": ("components=200&scale=standardise", ["digits", "tiny"]),
    "gradient_descent": ("degree=12&optimiser=adam&epochs=100000", ["long", "amounts"]),
    "neural_network": ("hidden=8,8,8&extra=quadratic&batch=1", ["long", "distinct"]),
    "svm": ("kernel=linear&C=10000", ["wide", "huge"]),
    "evaluation": ("question=validation&folds=20&classifier=neural_network", ["wide", "long"]),
}
# The command line also predicts all of these tables' own rows.
PREDICTED = ["ties", "counties"]


def cases(page: str, table: str) -> Iterator[tuple[str, bool]]:
    """The settings, and whether to predict."""
    yield "", False
    settings, tables = EXTREMES[page]
    if table in tables:
        yield settings, False
    if table in PREDICTED:
        yield "", True


def capped(place: str, command: Sequence[object]) -> dict[str, Any]:
    caps = CAP_SECONDS[place], CAP_MB
    words = map(str, [sys.executable, "-m", "benchmarks.capped", *caps, sys.executable, *command])
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(list(words), cwd=ROOT, env=environment, capture_output=True, check=True)
    return dict(json.loads(done.stdout))


def outcome(result: dict[str, Any]) -> str:
    """Capitals mark a broken promise."""
    status, errors = result["status"], result["errors"].splitlines()
    if status in (-signal.SIGKILL, -signal.SIGXCPU):
        verdict = "OUT OF TIME"
    elif status == 0 and not errors:
        verdict = "result"
    elif status == 2 and len(errors) <= 1:
        verdict = "refusal"
    else:
        verdict = f"FAILED ({errors[-1][:60] if errors else status})"
    return f"{verdict}, OVER {PROMISED_MB} MB" if result["peak"] > PROMISED_MB else verdict


def measure(place: str, page: str, file: Path, settings: str, predicts: bool) -> str:
    output = file.with_name("output")
    output.unlink(missing_ok=True)
    settings = "&".join(filter(None, [EVERY_COLUMN.get(page), settings]))
    if place == "page":
        result = capped(place, ["-m", "benchmarks.filming", page, file, settings, output])
    else:
        options = [f"--set={pair}" for pair in settings.split("&") if pair]
        options += [f"--predict={file}"] if predicts else []
        result = capped(place, ["cli.py", "trace", page, file, "--output", output, *options])
    seconds = float(result["out"] or result["seconds"])
    size = f", {output.stat().st_size / 1e6:.1f} MB out" if output.exists() else ""
    return f"{outcome(result)}: {seconds:.1f} s, {result['peak']:.0f} MB{size}"


def limits(pages: Sequence[str], tables: Sequence[str], places: Sequence[str]) -> None:
    title = "Awkward tables: processor time (on a page, after reading), peak memory and output"
    heading(title, "Table", "Algorithm", *(place.title() for place in places))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "table.csv")
        for table in tables:
            file.write_bytes(TABLES[table](RandomState(0)))
            for page in filter(has_points, pages):
                for settings, predicts in cases(page, table):
                    cells = (
                        ""
                        if predicts and place == "page"
                        else measure(place, page, file, settings, predicts)
                        for place in places
                    )
                    row(
                        table, f"{page} {settings}{'--predict' if predicts else ''}".strip(), *cells
                    )
