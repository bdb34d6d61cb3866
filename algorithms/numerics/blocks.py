"""Large arrays are worked on a block of rows at a time, to save memory and to hear Ctrl-C."""

from collections.abc import Callable

import numpy as np

from ..core.steps import Array

NUMBERS_AT_ONCE = 200_000


def blocks(count: int, width: int, most: int = NUMBERS_AT_ONCE) -> list[slice]:
    """Splits `count` rows of `width` numbers into blocks of about `most` numbers. There is always
    at least one."""
    size = max(1, most // max(1, width))
    return [slice(start, start + size) for start in range(0, max(1, count), size)]


def by_blocks(work: Callable[[slice], Array], count: int, width: int) -> Array:
    """Applies `work` to the rows a block at a time, where each row's result depends on that row
    alone."""
    if count * width <= NUMBERS_AT_ONCE:
        return work(slice(None))
    first, *others = blocks(count, width)
    head = work(first)
    whole = np.empty((count, *head.shape[1:]), head.dtype)
    whole[first] = head
    for rows in others:
        whole[rows] = work(rows)
    return whole
