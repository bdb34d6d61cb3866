"""Reads the colour at a place from marks and figures, with none of the code that draws them."""

import numpy as np

from chalkstep.figures.painter import flattened
from chalkstep.vocabulary.areas import Areas, Mosaic


def shadings_in(marks):
    return [mark for mark in flattened(marks) if isinstance(mark, Areas | Mosaic)]


def loops_in(outline):
    return np.split(outline.corners.astype(float) @ (1, 1j), outline.ends)[:-1]


def edges_of(loops):
    starts = np.concatenate([np.zeros(0), *loops])
    return starts, np.concatenate([np.zeros(0), *(np.roll(loop, -1) for loop in loops)])


def is_inside(loops, places):
    """Counts the edges that a ray from each place crosses."""
    (a, b), z = edges_of(loops), (places @ (1, 1j))[:, None]
    straddles = (a.imag > z.imag) != (b.imag > z.imag)
    is_left = ((z - a) * (b - a).conj()).imag * (b - a).imag > 0
    return (straddles & is_left).sum(axis=1) % 2 == 1


def gaps_to(loops, places):
    (a, b), z = edges_of(loops), (places @ (1, 1j))[:, None]
    along = ((z - a) / np.where(a == b, 1, b - a)).real.clip(0, 1)
    return abs(z - a - along * (b - a)).min(axis=1, initial=np.inf)


def painted(mark, shares):
    """Returns the colour at some shares of a mark's window, or −1 where it has not just one, and
    how far each place is from an edge."""
    if isinstance(mark, Areas):
        loops = [loops_in(area.outline) for area in mark.areas]
        inside = np.array([is_inside(own, shares) for own in loops])
        colours = np.array([area.colour for area in mark.areas])[inside.argmax(axis=0)]
        gaps = np.min([gaps_to(own, shares) for own in loops], axis=0)
        return np.where(inside.sum(axis=0) == 1, colours, -1), gaps
    x, y = shares.T[:, :, None]
    totals, gaps = np.zeros((len(shares), len(mark.colours))), np.full(len(shares), np.inf)
    for layer in mark.layers:
        left, right, bottom, top = layer.edges.T.astype(float)
        depths = np.min([x - left, right - x, y - bottom, top - y], axis=0)
        totals += layer.weight * ((depths > 0) @ np.equal.outer(layer.colours, mark.colours))
        gaps = np.minimum(gaps, abs(depths).min(axis=1))
    is_best = totals >= totals.max(axis=1, keepdims=True) * (1 - 1e-9)
    return np.where(totals.any(axis=1), np.take(mark.colours, is_best.argmax(axis=1)), -1), gaps


def colours_by(plane, predict):
    """Returns a function from shares of the window to the colours of a model's answers."""
    low, spans, inputs = plane.window[:, 0], np.ptp(plane.window, axis=1), len(plane.axes)
    return lambda shares: np.take(
        plane.problem.colours, predict((low + shares * spans)[:, :inputs])
    )


def on_borders(truth, random, tries=300):
    """Returns places on the true borders, found by halving lines whose ends differ."""
    a, b = random.uniform(0, 1, (2, tries, 2))
    differ = truth(a) != truth(b)
    a, b = a[differ], b[differ]
    for _ in range(26 if differ.any() else 0):
        is_like_a = (truth(middle := (a + b) / 2) == truth(a))[:, None]
        a, b = np.where(is_like_a, middle, a), np.where(is_like_a, b, middle)
    return a


def check_agreement(mark, truth, seed, tolerance, reach=1.5):
    """Checks places up to `reach` windows away, and places beside the true borders and the drawn
    corners. Only one that is within the tolerance of a drawn edge may differ."""
    random = np.random.default_rng(seed)
    near = on_borders(truth, random)
    if isinstance(mark, Areas):
        corners = np.vstack([area.outline.corners for area in mark.areas])
        near = np.vstack([near, random.permutation(corners[abs(corners - 0.5).max(1) < 0.5])[:100]])
    shares = np.vstack(
        [
            random.uniform(-reach, 1 + reach, (200, 2)),
            random.uniform(0, 1, (300, 2)),
            *(near + random.normal(0, times * tolerance, near.shape) for times in (3, 30)),
        ]
    )
    colours, gaps = painted(mark, shares)
    is_clear = gaps > tolerance
    assert is_clear.mean() > 0.5
    assert (colours == truth(shares))[is_clear].all(), gaps[colours != truth(shares)].max()
