"""Seeded choices of rows."""

import numpy as np

from .steps import Array


def hold_out(groups: Array, share: float, seed: int) -> Array:
    """Returns a mask of `share` of the rows, spread over the groups, leaving each group at least
    one row. Each row draws one lottery number, so adding a row barely disturbs the others' fate.
    RandomState's stream is the same in every numpy release, and links depend on that."""
    lottery = np.random.RandomState(seed).random_sample(len(groups))
    names, sizes = np.unique(groups, return_counts=True)
    # Rounding the running total keeps the overall count right however small the groups are.
    quotas = np.diff(np.floor(np.cumsum(sizes) * share + 0.5).astype(int), prepend=0)
    held = np.zeros(len(groups), bool)
    for name, quota in zip(names, np.minimum(quotas, sizes - 1), strict=True):
        rows = np.flatnonzero(groups == name)
        held[rows[np.argsort(lottery[rows])[:quota]]] = True
    return held
