"""Large arrays are worked on a block of rows at a time, to save memory and to hear Ctrl-C."""

from collections.abc import Callable

import numpy as np

from ..core.steps import Array

NUMBERS_AT_ONCE = 200_000


def blocks(count: int, width: int, most: int = NUMBERS_AT_ONCE) -> list[slice]:
    """`count` rows of `width` numbers, in runs of about `most` numbers. There is always one."""
    size = max(1, most // max(1, width))
    return [slice(start, start + size) for start in range(0, max(1, count), size)]


def by_blocks(work: Callable[[slice], Array], count: int, width: int) -> Array:
    """What `work` gives for all the rows, where each row's result is its own affair."""
    if count * width <= NUMBERS_AT_ONCE:
        return work(slice(None))
    first, *others = blocks(count, width)
    head = work(first)
    whole = np.empty((count, *head.shape[1:]), head.dtype)
    whole[first] = head
    for rows in others:
        whole[rows] = work(rows)
    return whole
