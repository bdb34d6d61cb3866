"""Two runs on the same data: what differs between them, and their curves on one chart."""

from dataclasses import replace
from typing import Any

import numpy as np

from . import panels
from .panels import Chart
from .reel import Reel
from .run import Refused, Run
from .scene import Scene
from .text import listed
from .view import control_of


def comparison(scenes: tuple[Scene, Scene], runs: tuple[Run | Refused, Run | Refused]) -> bytes:
    """A reel of the difference, the two runs' names, and the chart. The pinned run is first."""
    difference, names = _difference(*scenes)
    first, second = runs
    chart = None
    if isinstance(first, Run) and isinstance(second, Run):
        chart = _overlaid(first, second)
        splits_itself = first.view.judges_itself or second.view.judges_itself
        if not splits_itself and (unlike := _unlike(first, second)):
            difference += f" (fitted to different {listed(unlike)})"
    return Reel().wind(
        {"difference": difference, "names": names, "panels": [chart] if chart else []}
    )


def _unlike(*runs: Run) -> list[str]:
    """A run may hold more rows out, and one with no target chooses its own columns."""
    first, second = (run.problem.rows[run.problem.train[run.view.trained_on]] for run in runs)
    columns = {frozenset(run.problem.columns) for run in runs}
    return ["rows"] * (not np.array_equal(first, second)) + ["columns"] * (len(columns) > 1)


def _difference(pinned: Scene, current: Scene) -> tuple[str, list[str]]:
    if pinned.view is not current.view:
        titles = [pinned.view.title, current.view.title]
        return listed(titles), titles
    changes = [
        (
            control_of(pinned.view, name).label or name,
            [_shown(scene, name) for scene in (pinned, current)],
        )
        for name, value in pinned.settings.items()
        if value != current.settings[name]
    ]
    if not changes:
        return "Now change a setting, or go to another algorithm.", [pinned.view.title] * 2
    names = [", ".join(f"{label} {values[side]}" for label, values in changes) for side in (0, 1)]
    return "; ".join(f"{label} {listed(values)}" for label, values in changes), names


def _shown(scene: Scene, name: str) -> str:
    text = scene.declared[name].write(scene.settings[name])
    return control_of(scene.view, name).names.get(text) or text.replace("_", " ") or "none"


def _overlaid(*runs: Run) -> Chart | None:
    """The algorithms' own curves if they measure the same thing, and else their errors."""
    charts: list[Any] = [
        next((p for p in run.view.panels() if isinstance(p, Chart) and p.follows), None)
        for run in runs
    ]
    if None in charts or len({_title(chart) for chart in charts}) > 1:
        if (
            not all(run.view.tasks for run in runs)
            or len({bool(run.problem.classes) for run in runs}) > 1
        ):
            return None
        charts = [run.errors.chart for run in runs]
    traces = []
    for chart, name, style in zip(charts, ("pinned", "now"), ("@target", "@model"), strict=True):
        curves = [trace for trace in chart.traces if trace.get("line", {}).get("dash") != "dash"]
        for trace, dash in zip(curves, ("solid", "dot"), strict=False):
            # Four entries would not fit, so the second curve is named once.
            legend = name if dash == "solid" else trace["name"]
            is_listed = dash == "solid" or name == "now"
            line = {"color": style, "width": 2, "dash": dash}
            traces.append(trace | {"name": legend, "showlegend": is_listed, "line": line})
    log = any(chart.layout["yaxis"].get("type") == "log" for chart in charts)
    overlaid = panels.progress("compared", "Both runs", "", traces, log)
    vertical = overlaid.layout["yaxis"] | {"title": {"text": _title(charts[0]).split(" (at ")[0]}}
    return replace(overlaid, layout={**overlaid.layout, "yaxis": vertical})


def _title(chart: Chart) -> str:
    return str(chart.layout["yaxis"]["title"]["text"])
