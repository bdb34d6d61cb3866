"""Changes to a training set: fewer rows, wrong labels, a one-sided sample, or made-up copies.

Each draws the same random numbers whatever the amount, so a larger amount only goes further.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import RandomState

from ..core.splits import hold_out
from ..core.steps import Array
from ..numerics.rounding import mean_of, spreads_of
from ..preparation.examples import MADE_UP, Examples

COPIES = 3
# A move is given numeric columns that have been standardised.
Move = Callable[[Array, RandomState], Array]


def subsample(training: Examples, share: float, seed: int) -> Examples:
    return training.taking(np.flatnonzero(~hold_out(training.groups, 1 - share, seed)))


def mislabel(training: Examples, share: float, seed: int) -> Examples:
    """Gives `share` of the rows one of the other classes."""
    random, rows = RandomState(seed), len(training)
    chosen = random.permutation(rows) < round(share * rows)
    shifts = random.randint(1, training.classes, rows)
    return replace(training, y=(training.y + chosen * shifts) % training.classes)


def one_sided(training: Examples, share: float, seed: int) -> Examples:
    """Draws half of the rows, but never from the `share` that is highest in the first column.
    The size stays the same, so only the sample's fairness changes."""
    rows = len(training)
    order = RandomState(seed).permutation(rows)
    ranks = np.argsort(np.argsort(training.without_gaps.X[order, 0], kind="stable"))
    reachable = order[ranks < rows - int(share * rows)]
    return training.taking(np.sort(reachable[: (rows + 1) // 2]))


def jitter(training: Examples, amount: float, seed: int) -> Examples:
    """Adds normal noise, of `amount` times each column's spread."""
    return _moved(
        training, amount, seed, lambda Z, random: Z + amount * random.normal(size=Z.shape)
    )


def rescale(training: Examples, amount: float, seed: int) -> Examples:
    """Multiplies each copy's distance from the mean by up to 1 ± `amount`."""

    def move(Z: Array, random: RandomState) -> Array:
        return np.asarray(Z * (1 + amount * random.uniform(-1, 1, (len(Z), 1))))

    return _moved(training, amount, seed, move)


def rotate(training: Examples, degrees: float, seed: int) -> Examples:
    """Turns the first two numeric columns about their mean, by up to `degrees` either way."""

    def move(Z: Array, random: RandomState) -> Array:
        angles = np.radians(degrees) * random.uniform(-1, 1, len(Z))
        turned = (Z[:, 0] + 1j * Z[:, 1]) * np.exp(1j * angles)
        return np.column_stack([turned.real, turned.imag, Z[:, 2:]])

    return _moved(training, degrees, seed, move)


def mix(training: Examples, amount: float, seed: int) -> Examples:
    """Moves each copy up to `amount` of the way to another row of its class. Amounts mix too."""
    training = training.without_gaps
    random, copies = RandomState(seed), _copies(training)
    partners = np.zeros(len(copies), int)
    for group in np.unique(training.groups):
        members = copies.groups == group
        partners[members] = random.choice(np.flatnonzero(training.groups == group), members.sum())
    shares, others = amount * random.random_sample(len(copies)), training.taking(partners)
    X = copies.X + np.outer(shares, np.logical_not(training.is_word)) * (others.X - copies.X)
    y = copies.y if training.classes else copies.y + shares * (others.y - copies.y)
    return _joined(training, X, y) if amount else training


def _moved(training: Examples, amount: float, seed: int, move: Move) -> Examples:
    training = training.without_gaps
    copies, numeric = _copies(training), training.numeric
    mean, spread = mean_of(training.X[:, numeric]), spreads_of(training.X[:, numeric])
    X = copies.X.copy()
    X[:, numeric] = mean + spread * move((X[:, numeric] - mean) / spread, RandomState(seed))
    return _joined(training, X, copies.y) if amount else training


def _copies(training: Examples) -> Examples:
    return training.taking(np.tile(np.arange(len(training)), COPIES))


def _joined(training: Examples, X: Array, y: Array) -> Examples:
    rows = np.append(training.rows, np.full(len(y), MADE_UP))
    return replace(training, X=np.vstack([training.X, X]), y=np.append(training.y, y), rows=rows)
