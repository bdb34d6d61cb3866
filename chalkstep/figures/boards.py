"""A board, and the frame that it shares with a chart."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.vocabulary.marks import Mark
from chalkstep.vocabulary.panels import Board

from . import legend
from .drawing import Drawing
from .options import Options
from .painter import Painter
from .plot import Axis, Plot, frame, grid, inside_axes, ticks

PITCH = 55


def board_figure(
    board: Board, marks: Sequence[Mark], names: Mapping[str, str], options: Options
) -> Drawing:
    window = np.array(board.window, float)
    lengths = options.width, options.height
    axes = [
        Axis(title, ticks(extent, length / PITCH))
        for title, extent, length in zip(board.axes, window, lengths, strict=False)
    ]
    return plotted(window, axes, board.equal, lambda painter: painter.paint(marks), names, options)


def plotted(
    window: Array,
    axes: Sequence[Axis],
    equal: bool,
    paint: Callable[[Painter], None],
    names: Mapping[str, str],
    options: Options,
) -> Drawing:
    """Draws a plot with a line above it for the legend, or more lines if the legend needs them."""
    palette, room = options.palette, options.room

    def painted(headroom: float) -> tuple[Painter, legend.Legend]:
        box = room._replace(top=room.top + headroom)
        box = inside_axes(box, axes) if axes else box
        across, up = np.ptp(window, axis=1)
        painter = Painter(Plot(window, box.shaped(across / up) if equal else box), palette, names)
        paint(painter)
        entries, width = list(painter.entries.values()), room.right - painter.plot.box.left
        return painter, legend.rows(entries, width, palette.ink("model"))

    headroom = legend.LINE + legend.GAP if axes else 0
    painter, key = painted(headroom)
    if key.height > headroom:
        painter, key = painted(min(key.height + legend.GAP, room.height / 2))
    plot = painter.plot
    shapes = [
        *(*painter.shading, *grid(plot, axes, palette), *painter.under),
        *(frame(plot, axes, palette) if axes else ()),
        *(*painter.over, *key.at(plot.box.left, max(2, plot.box.top - key.height - 3))),
    ]
    what = " against ".join(axis.title for axis in reversed(axes))
    return Drawing(options.width, options.height, what, shapes)
