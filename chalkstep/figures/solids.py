"""A 3D chart, in parallel projection from where its camera stands."""

from collections.abc import Mapping, Sequence
from html import unescape
from itertools import product

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.vocabulary.marks import Dot, Mark
from chalkstep.vocabulary.panels import Chart, Trace, padded

from .boards import plotted
from .charts import colour_of, title_of
from .drawing import Drawing, Lines, Paint, Pen
from .options import Options
from .painter import Painter
from .plot import written

WIRES = 18
POINT_RADIUS = 3.5
# From lower down, the floor would be seen edge on.
LOWEST_VIEW = 0.22
CORNERS = np.array([*product((0.0, 1.0), repeat=3)])


def solid_figure(
    chart: Chart, marks: Sequence[Mark], names: Mapping[str, str], options: Options
) -> Drawing:
    scene, traces = chart.layout["scene"], [trace for trace in chart.traces if "x" in trace]
    clouds = [_points(trace) for trace in traces]
    every = np.vstack([cloud.reshape(-1, 3) for cloud in clouds])
    low, high = np.array([padded(values, 0) for values in every.T]).T
    lens = _lens(scene["camera"]["eye"]) * [scene["aspectratio"][name] for name in "xyz"]
    window = np.array([padded(values, 0.1) for values in lens @ CORNERS.T])

    def seen(points: Array) -> Array:
        return np.asarray((points - low) / (high - low) @ lens.T)

    def paint(painter: Painter) -> None:
        _cage(chart, painter, lens, np.array([low, high]))
        for trace, cloud in zip(traces, clouds, strict=True) if options.answer else ():
            _trace(trace, painter.plot.pixels(seen(cloud)), painter)
        dots = [mark for mark in marks if isinstance(mark, Dot)]
        painter.paint(Dot(seen(np.array(dot.at, float)), dot.style) for dot in dots)
        for note in chart.layout.get("annotations", ()):
            for line in note["text"].split("<br>"):
                painter.explain(unescape(line))

    return plotted(window, (), True, paint, names, options)


def _points(trace: Trace) -> Array:
    x, y, z = (np.array(trace[name], float) for name in "xyz")
    return np.stack([*np.meshgrid(x, y), z] if z.ndim == 2 else [x, y, z], axis=-1)


def _lens(eye: Mapping[str, float]) -> Array:
    """Returns the directions that look rightwards and upwards."""
    turn = np.arctan2(eye["y"], eye["x"])
    tilt = max(LOWEST_VIEW, 0.75 * np.arctan2(eye["z"], np.hypot(eye["x"], eye["y"])))
    up = -np.sin(tilt) * np.cos(turn), -np.sin(tilt) * np.sin(turn), np.cos(tilt)
    return np.array([(-np.sin(turn), np.cos(turn), 0), up])


def _cage(chart: Chart, painter: Painter, lens: Array, ends: Array) -> None:
    """Draws the floor, and an upright at its left. Each axis is named, with its extent."""
    floor, palette = CORNERS[[0, 2, 6, 4, 0]], painter.palette
    left, near = (floor[(floor @ direction).argmin()] for direction in lens)
    painter.stroke([painter.plot.pixels(floor @ lens.T)], palette.pen("guide"))
    for n, (name, corner) in enumerate(zip("xyz", (near, near, left), strict=True)):
        edge, spec = np.array([corner, corner]), chart.layout["scene"][f"{name}axis"]
        edge[:, n] = 0, 1
        line, text = painter.plot.pixels(edge @ lens.T), title_of(spec)
        painter.stroke([line], palette.pen("guide"))
        if spec.get("showticklabels", True):
            text += ": " + " to ".join(written(float(f"{end:.3g}")) for end in ends[:, n])
        painter.label(line[1] if n == 2 else np.add(line.mean(axis=0), (0, 14)), 4, text, "model")


def _trace(trace: Trace, places: Array, painter: Painter) -> None:
    palette, marker = painter.palette, trace.get("marker", {})
    if trace["type"] == "surface":
        picks = np.unique(np.linspace(0, len(places) - 1, WIRES).round().astype(int))
        wires = [*places[picks], *places.transpose(1, 0, 2)[picks]]
        painter.stroke(wires, Pen(palette.ink("ghost"), 0.6))
    elif trace["type"] == "mesh3d":
        painter.under.append(
            Lines([places], Paint(palette.pen("guide"), palette.ink("ghost"), 0.3))
        )
    elif trace.get("mode") == "text":
        # The text is a class's shape, for which Plotly has no marker.
        for at in places[painter.plot.box.holds(places)]:
            painter.under += palette.point(at, POINT_RADIUS, int(colour_of(trace["textfont"])))
    elif marker.get("symbol") == "circle-open":
        painter.under += [palette.ring(x, y, 2 * POINT_RADIUS, "margin") for x, y in places]
    elif trace.get("mode") == "markers":
        for at in places[painter.plot.box.holds(places)]:
            painter.under += palette.point(at, marker["size"], int(colour_of(marker)))
    else:
        painter.stroke([places], palette.pen(colour_of(trace["line"]), 1.5))
