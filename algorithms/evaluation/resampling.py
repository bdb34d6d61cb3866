"""Ways to divide rows into those that a model learns from and those that it is judged on."""

from collections.abc import Iterator

import numpy as np

from ..core.splits import hold_out
from ..core.steps import Array, Record


class Split(Record):
    """In a bootstrap sample, a row may be in `training` several times."""

    training: Array
    held: Array

    @classmethod
    def holding(cls, is_held: Array) -> "Split":
        return cls(np.flatnonzero(~is_held), np.flatnonzero(is_held))


def two_way(groups: Array, share: float, seed: int) -> Split:
    """Holds out the same rows that the other pages hold out for a test."""
    return Split.holding(hold_out(groups, share, seed + 1))


def three_way(groups: Array, share: float, seed: int) -> tuple[Array, Array, Array]:
    """Returns training, validation and test rows. The last two each have `share` of the whole."""
    outer = two_way(groups, share, seed)
    inner = two_way(groups[outer.training], share / (1 - share), seed + 1)
    return outer.training[inner.training], outer.training[inner.held], outer.held


def stratified_folds(groups: Array, folds: int, seed: int | None = None) -> list[Split]:
    """Each group is cut into runs, one for each fold, as scikit-learn does. A seed shuffles."""
    random = np.random.RandomState(seed or 0)
    fold_of, dealt = np.zeros(len(groups), int), 0
    for first in np.sort(np.unique(groups, return_index=True)[1]):
        rows = np.flatnonzero(groups == groups[first])
        # Dealing on from where the last group stopped keeps the folds' sizes within one.
        places = np.sort((dealt + np.arange(len(rows))) % folds)
        fold_of[rows] = places if seed is None else random.permutation(places)
        dealt += len(rows)
    return [Split.holding(fold_of == fold) for fold in range(folds)]


def leave_one_out(rows: int) -> Iterator[Split]:
    return (Split.holding(np.arange(rows) == row) for row in range(rows))


def bootstrap(rows: int, resamples: int, seed: int) -> Iterator[Split]:
    """Each sample draws as many rows as there are, with replacement; the rest are out of bag."""
    random = np.random.RandomState(seed)
    for _ in range(resamples):
        drawn = np.sort(random.randint(rows, size=rows))
        yield Split(drawn, np.setdiff1d(np.arange(rows), drawn))


def expected_in_bag(rows: int) -> float:
    return 1 - (1 - 1 / rows) ** rows


def percentile_interval(scores: Array) -> tuple[float, float]:
    """Returns the bounds of the middle 95% of the scores."""
    low, high = np.percentile(scores, [2.5, 97.5])
    return float(low), float(high)
