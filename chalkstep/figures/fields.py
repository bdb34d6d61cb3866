"""Marks that cover the plane, as outlines."""

from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.preparing.mosaics import areas_of
from chalkstep.preparing.outlines import loops_of
from chalkstep.vocabulary.areas import Areas, Mosaic
from chalkstep.vocabulary.marks import Contour, Raster, Regions, Score

from .contours import level_lines, outlines, smoothed, softened
from .geometry import cut_polygon, simplified
from .plot import Plot
from .scores import evaluate

MOST_NODES, PIXELS_PER_NODE = 141, 2.5
# Regions are flat on paper, at this share of their deepest shade.
FLAT = 0.5
# A colour, a depth, and the outlines to fill.
Area = tuple[int, float, list[Array]]


def contour(mark: Contour, plot: Plot) -> list[Array]:
    return drawn(level_lines(_grid(mark.score, plot) - mark.level), plot)


def drawn(lines: list[Array], plot: Plot) -> list[Array]:
    return [simplified(plot.placed(line)) for line in lines]


def _grid(score: Score, plot: Plot) -> Array:
    nodes = min(MOST_NODES, int(plot.box.width / PIXELS_PER_NODE) + 3)
    xs, ys = (np.linspace(low, high, nodes) for low, high in plot.window)
    return evaluate(score, xs, ys)


def regions(mark: Regions, plot: Plot) -> tuple[list[Area], list[Array]]:
    """Returns the areas, and the borders between them."""
    grids = [_grid(score, plot) for score in mark.scores]
    rivals = np.array(grids if len(grids) > 1 else [np.full_like(grids[0], mark.level), *grids])
    leads = [own - np.delete(rivals, n, axis=0).max(axis=0) for n, own in enumerate(rivals)]
    areas = [
        (int(colour), FLAT * max(mark.depth, 0.6), drawn(outlines(lead), plot))
        for colour, lead in zip(mark.colours, leads, strict=False)
    ]
    borders = [line for lead in leads[:-1] if len(grids) > 1 for line in level_lines(lead)]
    return areas, drawn(borders, plot)


def polygons(mark: Areas | Mosaic, plot: Plot) -> tuple[list[Area], list[Array]]:
    """Returns the areas and borders of regions that have exact edges."""
    window, own = np.array(mark.window), mark.areas if isinstance(mark, Areas) else areas_of(mark)
    areas, borders = [], []
    for area in own:
        loops = [
            plot.pixels(window[:, 0] + one * np.ptp(window, axis=1))
            for one in loops_of(area.outline)
        ]
        if mark.depths:
            parts = [simplified(part) for loop in loops for part in cut_polygon(loop, plot.box)]
            areas.append((area.colour, FLAT, parts))
        # The last region's border is all made of the others'.
        borders += loops if area is not own[-1] else []
    return areas, borders


def raster(mark: Raster, plot: Plot) -> tuple[list[Area], list[Array]]:
    """Returns a raster's areas and borders. Where its depth is zero, nothing is decided, and so
    nothing is shaded."""
    side = round(mark.colours.size**0.5)
    colours, is_decided = mark.colours.reshape(side, side), mark.depths.reshape(side, side) > 0

    def rounded(lines: list[Array]) -> Iterator[Array]:
        return (simplified(plot.placed(smoothed(line)), 0.35) for line in lines)

    present = np.unique(colours).tolist()
    areas = [
        (colour, FLAT, [*rounded(outlines(softened((colours == colour) & is_decided)))])
        for colour in present
    ]
    borders = [line for one in present[:-1] for line in level_lines(softened(colours == one))]
    return areas, [*rounded(borders)]
