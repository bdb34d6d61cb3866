"""Lays several models' regions over one another."""

from collections.abc import Iterable

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.vocabulary.areas import REACH, Outline

from .outlines import loops_of
from .pieces import Pieces

# Borders that are this near to each other, as a share of the window, count as one.
TOLERANCE = 5e-7


def pieces_between(outlines: Iterable[Outline]) -> list[Pieces]:
    """Returns batches of convex pieces that fill the plane, and that no outline crosses."""
    loops = [loop @ (1, 1j) for outline in outlines for loop in loops_of(outline)]
    starts = np.concatenate([np.zeros(0), *(loop[:-1] for loop in loops)])
    ends = np.concatenate([np.zeros(0), *(loop[1:] for loop in loops)])
    # Multiplying by its turn makes an edge level. Each edge is kept with the piece that it is in.
    turns, owners = np.exp(-1j * np.angle(ends - starts)), np.zeros(len(starts), int)
    pieces, done, cuts = Pieces.box(-REACH * (1 + 1j), (REACH + 1) * (1 + 1j)), [], 0
    while True:
        heights = ((pieces.corners[:, owners] - starts) * turns).imag
        depths = np.minimum(heights.max(axis=0), -heights.min(axis=0))
        crossing = np.flatnonzero((depths > TOLERANCE) & (abs(ends - starts) > TOLERANCE))
        crossing = crossing[np.argsort(-depths[crossing])]
        crossed, deepest, owners = np.unique(owners[crossing], True, True)
        done.append(pieces.taking(np.setdiff1d(np.arange(pieces.total), crossed)))
        if not len(crossed):
            return done
        pieces = pieces.taking(crossed).cut(heights[:, crossing[deepest]], cuts)
        cuts += len(crossed)
        starts, ends, turns = starts[crossing], ends[crossing], turns[crossing]
        knife = deepest[owners]
        first, last = (((at - starts[knife]) * turns[knife]).imag for at in (starts, ends))
        starts, ends, is_below, edges = _parted(starts, ends, first, last)
        turns, owners = turns[edges], owners[edges] + len(crossed) * is_below


def _parted(starts: Array, ends: Array, first: Array, last: Array) -> tuple[Array, ...]:
    """Splits edges at a cut, given their ends' heights above it. Returns the parts' starts and
    ends, whether each is below the cut, and which edge it came from."""
    straddles = first * last < 0
    share = np.divide(first, first - last, out=np.ones(len(first)), where=straddles)
    meetings, split = starts + share * (ends - starts), np.flatnonzero(straddles)
    return (
        np.concatenate([starts, meetings[split]]),
        np.concatenate([meetings, ends[split]]),
        np.concatenate([np.where(straddles, first, first + last), last[split]]) < 0,
        np.concatenate([np.arange(len(starts)), split]),
    )
