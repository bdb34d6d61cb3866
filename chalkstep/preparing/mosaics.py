"""Turns a mosaic into polygons, for a figure or for a border with no shading."""

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.numerics.rounding import TIE_TOLERANCE
from chalkstep.vocabulary.areas import Area, Mosaic, Outline

from .outlines import Tolerance, outline_of

# With more different edges than this along an axis, they are rounded to as many steps per window.
MOST_LINES = 1500


def areas_of(mosaic: Mosaic) -> list[Area]:
    """Returns the region of each colour that wins somewhere."""
    edges = np.vstack([layer.edges for layer in mosaic.layers]).astype(float)
    colours = np.concatenate([layer.colours for layer in mosaic.layers])
    weights = np.concatenate([np.full(len(one.colours), one.weight) for one in mosaic.layers])
    (xs, columns), (ys, rows) = _lines(edges[:, :2]), _lines(edges[:, 2:])
    shape = len(ys), len(xs)
    corners = np.ravel_multi_index((rows[:, [0, 0, 1, 1]], columns[:, [0, 1, 0, 1]]), shape)
    best, winners = np.full(shape, -1.0), np.zeros(shape, np.uint8)
    for colour in mosaic.colours:
        own = colours == colour
        signed = np.outer(weights[own], [1, -1, -1, 1])
        steps = np.bincount(corners[own].ravel(), signed.ravel(), best.size).reshape(shape)
        totals = steps.cumsum(axis=0).cumsum(axis=1)
        is_ahead = totals * (1 - TIE_TOLERANCE) > best
        best[is_ahead], winners[is_ahead] = totals[is_ahead], colour
    cells = winners[:-1, :-1]
    inside = {colour: cells == colour for colour in mosaic.colours}
    return [Area(colour, _around(own, xs, ys)) for colour, own in inside.items() if own.any()]


def _lines(edges: Array) -> tuple[Array, Array]:
    """Returns the different edges in order, and each edge's place among them."""
    if len(np.unique(edges)) > MOST_LINES:
        edges = np.round(edges * MOST_LINES) / MOST_LINES
    lines, places = np.unique(edges, return_inverse=True)
    return lines, places.reshape(edges.shape)


def _around(is_inside: Array, xs: Array, ys: Array) -> Outline:
    """Returns the outline of some cells of a grid with these lines."""
    padded = np.pad(is_inside, 1).astype(np.int8)
    starts, ends = [], []
    for axis, (across, up), sign in ((0, (1, 0), 1), (1, (0, 1), -1)):
        entering = np.diff(padded[:, 1:-1] if axis == 0 else padded[1:-1], axis=axis)
        rows, columns = np.nonzero(entering)
        first, last = xs[columns] + 1j * ys[rows], xs[columns + across] + 1j * ys[rows + up]
        is_forward = entering[rows, columns] == sign
        starts.append(np.where(is_forward, first, last))
        ends.append(np.where(is_forward, last, first))
    return outline_of(np.concatenate(starts), np.concatenate(ends), Tolerance(1e-9))
