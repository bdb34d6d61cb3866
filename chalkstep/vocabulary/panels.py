"""The panels beside the stage. Each is drawn once; a step only changes what lies over it.

Figures are plain Plotly dictionaries, as building `go.Figure` objects costs more than most runs.
A colour written "@model", "@focus" or "@0" is filled in from the player's theme.
"""

import html
import math
from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array

from .blocks import Block
from .marks import Mark, Part
from .text import superscript

MOST_CURVE_POINTS = 1200
Range = tuple[float, float]
Trace = dict[str, Any]


class Panel(Part):
    """A picture or a sheet beside the stage. The first is the model's picture, and the others are
    a click away. Panels with the same `tab` are shown together. Frames address one by its `name`.
    Its heading is its tab's name, unless it has a `title`.

    The tab of one that `leads` opens when it first appears. A curve that `stays` is in view under
    the working, whichever tab is open. Present hides the panels, unless one `presents` what the
    run is about.

    A screen reader is told what it `describes`, and then the step's `Described` marks. A board is
    shown in Predict too, so its own words must give no answer away.
    """

    name: str
    tab: str
    title: str = field(default="", kw_only=True)
    leads: bool = field(default=False, kw_only=True)
    stays: bool = field(default=False, kw_only=True)
    presents: bool = field(default=False, kw_only=True)
    describes: str = field(default="", kw_only=True)


class Chart(Panel):
    """A Plotly chart. Its axes are fixed, so that the player can draw marks over it. On a log axis,
    marks are in log₁₀. `follows` moves a cursor along x with the step. `picks` names a whole-number
    setting that a click sets to x. `stops` gives the step at each whole x, where x is not the step
    itself. `marks` lie over it at every step. In 3D, a step's dots become the points of the last
    trace. With `equal`, a unit is as long across as up.
    Its curves, bars and dots are put into words for it, so it need only describe anything else.
    Compare overlays two charts that follow the step if they have the same `measures`."""

    traces: Sequence[Trace]
    layout: Mapping[str, Any]
    follows: bool = False
    picks: str = ""
    stops: Array | None = None
    marks: Sequence[Mark] = ()
    equal: bool = False
    measures: str = ""


class Board(Panel):
    """Marks alone, in a `window`. With `equal`, a unit is as long across as up; with the names of
    two `axes`, it has a grid and numbers. One that `poses` the problem keeps its first marks in a
    figure that leaves out the answer. An equal one that `grows` is stretched on the screen to fill
    its place, but its insets keep their shape. On a phone, one that `is_written_on` has the stage's
    room too."""

    window: Sequence[Sequence[float]]
    marks: Sequence[Mark] = ()
    # If its `Text` is laid out in this many lines, the player sizes the text to suit the place.
    lines: int = field(default=0, kw_only=True)
    equal: bool = False
    axes: Sequence[str] = ()
    poses: bool = False
    grows: bool = False
    is_written_on: bool = False


class Sheet(Panel):
    """A panel of written `blocks`. A frame may replace them with its own."""

    blocks: Sequence[Block] = ()


class Branch(Part):
    """A node of a diagram. It appears at step `born` and is gone from step `gone`.

    `states` lists (from step, title, subtitle, colour). Pointing at it shows `marks` and `rows`.
    """

    parent: int
    edge: str
    born: int
    gone: int | None
    states: Sequence[tuple[int, str, str, int | None]]
    shares: Sequence[tuple[int, float]]
    rows: Array
    marks: Sequence[Mark]


class Diagram(Panel):
    """A tree that can be folded, panned and zoomed. Parents come before their children.

    Of the branches that a step lights, the first is the one in hand. Any others are a route down
    from the root, whose edges are lit too.
    """

    branches: Sequence[Branch]


def label(text: str) -> str:
    """Escapes the user's text, since Plotly reads a little HTML in its labels."""
    return html.escape(text, quote=False)


def axis(title: str, extent: Range, *, log: bool = False, whole: bool = False) -> dict[str, Any]:
    """Returns a Plotly axis. `extent` is in the data's units, even on a log axis."""
    low, high = np.log10(extent) if log else extent
    spec = {"title": {"text": label(title)}, "range": [float(low), float(high)]}
    if log:
        return spec | {"type": "log", **_round_numbers(float(low), float(high))}
    return spec | ({"dtick": 1} if whole and high - low < 9 else {})


def _round_numbers(low: float, high: float) -> dict[str, Any]:
    """Ticks between two powers of ten. Plotly would write its exponents and 2s and 5s too small."""
    if high - low < 0.8:
        return {"dtick": f"L{float(f'{(10**high - 10**low) / 4:.0e}')}"}
    digits, every = (1,) if high - low > 2 else (1, 2, 5), max(1, round((high - low) / 4))
    powers = range(math.floor(low / every) * every, math.ceil(high), every)
    ticks = [(d, power) for power in powers for d in digits if low < power + math.log10(d) < high]
    return {
        "tickvals": [float(f"{digit}e{power}") for digit, power in ticks],
        "ticktext": [_tick(digit, power) for digit, power in ticks],
    }


def _tick(digit: int, power: int) -> str:
    if abs(power) <= 3:
        return f"{digit * 10.0**power:g}"
    return f"{digit}×10{superscript(power)}" if digit > 1 else f"10{superscript(power)}"


def padded(
    values: Array | Sequence[float], share: float = 0.06, floor: float | None = None
) -> Range:
    finite = np.asarray(values, float)[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 1.0)
    low = low if floor is None else min(floor, low)
    high = high + 1 if low == high == floor else high
    margin = share * (high - low) if high - low > 1e-12 * abs(high) else max(1.0, abs(high) / 10)
    return low - margin, high + margin


def line(x: Array, y: Array, name: str = "", style: str = "model", dots: bool = False) -> Trace:
    """Returns a Plotly curve. A long curve is thinned to each stretch's lowest and highest point,
    so no swing is lost."""
    x, y = np.asarray(x, float), np.asarray(y, float)
    if len(y) > MOST_CURVE_POINTS:
        stretches = np.array_split(np.arange(len(y)), MOST_CURVE_POINTS // 2)
        picks = [rows[pick(y[rows])] for rows in stretches for pick in (np.argmin, np.argmax)]
        kept = np.unique([0, *picks, len(y) - 1])
        x, y = x[kept], y[kept]
    return {
        "type": "scatter",
        "mode": "lines+markers" if dots or len(y) == 1 else "lines",
        "x": x.tolist(),
        "y": plain(y),
        "name": label(name),
        "showlegend": bool(name),
        "line": {
            "color": f"@{style}",
            "width": 2,
            "dash": "dash" if style == "target" else "solid",
        },
        "marker": {"size": 5},
    }


def plain(values: Array) -> list[Any]:
    """Returns nested lists, to six figures, with None where JSON has no such number."""
    if values.ndim > 1:
        return [plain(row) for row in values]
    return [float(f"{v:.6g}") if abs(v) < np.inf else None for v in values.tolist()]


def progress(
    name: str, tab: str, title: str, traces: Sequence[Trace], log: bool = False, remark: str = ""
) -> Chart:
    """Curves against the step, with a cursor that follows it."""
    heights = np.array([y for trace in traces for y in trace["y"]], float)
    last = max((trace["x"][-1] for trace in traces if trace["x"]), default=1)
    positive = heights[heights > 0]
    if log and len(positive):
        low, high = padded(np.log10(positive))
        vertical = axis(title + remark, (10 ** max(low, -300), 10 ** min(high, 300)), log=True)
    else:
        vertical = axis(title + remark, padded(heights, floor=0))
    layout = {"xaxis": axis("step", padded([0, max(1, last)], 0.02), whole=True), "yaxis": vertical}
    return Chart(name, tab, traces, layout, follows=True, measures=title)
