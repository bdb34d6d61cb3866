"""Reads a chart's curves, bars and dots out as sentences, for those who cannot see it."""

import html
from collections.abc import Mapping
from typing import Any

from .panels import Chart, Trace
from .text import count, listed, num

# A trace with no more points than this is read out in full.
MOST_READ_OUT = 8


def chart_in_words(chart: Chart) -> str:
    if "scene" in chart.layout:
        x, y, z = (_title(chart.layout["scene"][f"{letter}axis"]) for letter in "xyz")
        return f"A 3D chart of {z} over {x} and {y}."
    across, up = chart.layout["xaxis"], chart.layout["yaxis"]
    scale = ", on a log scale" if up.get("type") == "log" else ""
    heading = f"Across: {_title(across)}. Up: {_title(up)}{scale}."
    ticks = dict(zip(across.get("tickvals", ()), across.get("ticktext", ()), strict=False))
    traces = [trace for trace in chart.traces if trace["type"] in ("scatter", "bar")]
    return " ".join([heading, *filter(None, (_trace_in_words(one, ticks) for one in traces))])


def _title(axis: Mapping[str, Any]) -> str:
    return html.unescape(axis["title"]["text"])


def _trace_in_words(trace: Trace, ticks: Mapping[float, str]) -> str:
    """`ticks` has the text that the horizontal axis shows in place of some numbers."""
    points = [(y, x) for x, y in zip(trace["x"], trace["y"], strict=True) if None not in (x, y)]
    if not points:
        return ""

    def where(x: float) -> str:
        return html.unescape(ticks[x]) if x in ticks else num(x)

    def reading(point: tuple[float, float]) -> str:
        return f"{num(point[0])} at {where(point[1])}"

    subject, is_joined = _subject(trace, len(points))
    lowest, highest = min(points, key=_height), max(points, key=_height)
    if lowest[0] == highest[0] and len(points) > 1:
        xs = [x for _, x in points]
        return f"{subject}: level at {num(lowest[0])}, from {where(min(xs))} to {where(max(xs))}."
    if len(points) <= MOST_READ_OUT:
        return f"{subject}: {listed([*map(reading, points)])}."
    named = {"first": points[0], "last": points[-1]} if is_joined else {}
    for extreme, point in ("lowest", lowest), ("highest", highest):
        if end := next((name for name, (y, _) in named.items() if y == point[0]), None):
            named = {f"{n} and {extreme}" if n == end else n: one for n, one in named.items()}
        else:
            named[extreme] = point
    return f"{subject}: {', '.join(f'{name} {reading(one)}' for name, one in named.items())}."


def _height(point: tuple[float, float]) -> float:
    return point[0]


def _subject(trace: Trace, size: int) -> tuple[str, bool]:
    """Returns what to call a trace, and whether its points come in an order."""
    name = f" ({html.unescape(trace['name'])})" if trace.get("name") else ""
    if trace["type"] == "bar":
        return count(size, "bar") + name, True
    if trace.get("mode") == "markers":
        return count(size, "dot") + name, False
    is_dashed = trace.get("line", {}).get("dash") == "dash"
    return ("A dashed line" if is_dashed else "A curve") + name, True
