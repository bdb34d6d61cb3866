"""Reads a chart's curves, bars and dots out as sentences, for those who cannot see it."""

import html
from collections.abc import Mapping
from numbers import Real
from typing import Any

from .panels import Chart, Trace
from .text import count, listed, num

# A trace with no more points than this is read out in full.
MOST_READ_OUT = 8


def chart_in_words(chart: Chart) -> str:
    """A page of a user's own may leave out anything that Plotly does not need."""
    if (scene := chart.layout.get("scene")) is not None:
        x, y, z = (_title(scene.get(f"{letter}axis", {})) or letter for letter in "xyz")
        return f"A 3D chart of {z} over {x} and {y}."
    across, up = chart.layout.get("xaxis", {}), chart.layout.get("yaxis", {})
    scale = ", on a log scale" if up.get("type") == "log" else ""
    sentences = [
        f"Across: {_title(across)}." if _title(across) else "",
        f"Up: {_title(up)}{scale}." if _title(up) else "",
    ]
    ticks = dict(zip(across.get("tickvals", ()), across.get("ticktext", ()), strict=False))
    traces = [one for one in chart.traces if one.get("type", "scatter") in ("scatter", "bar")]
    sentences += [_trace_in_words(trace, ticks) for trace in traces]
    return " ".join(filter(None, sentences))


def _title(axis: Mapping[str, Any]) -> str:
    title = axis.get("title", "")
    return html.unescape(title if isinstance(title, str) else title.get("text", ""))


def _trace_in_words(trace: Trace, ticks: Mapping[float | str, str]) -> str:
    """`ticks` has the text that the horizontal axis shows in place of some numbers."""
    ys = trace.get("y", ())
    pairs = zip(trace.get("x", range(len(ys))), ys, strict=False)
    points: list[tuple[Any, Any]] = [
        (y, x) for x, y in pairs if x is not None and isinstance(y, Real)
    ]
    if not points:
        return ""

    def where(x: float | str) -> str:
        shown = ticks.get(x, x)
        return html.unescape(shown) if isinstance(shown, str) else num(shown)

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
    if trace.get("type") == "bar":
        return count(size, "bar") + name, True
    if trace.get("mode") == "markers":
        return count(size, "dot") + name, False
    is_dashed = trace.get("line", {}).get("dash") == "dash"
    return ("A dashed line" if is_dashed else "A curve") + name, True
