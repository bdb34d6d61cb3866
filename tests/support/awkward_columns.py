"""Seeded tables whose columns are huge, nearly constant or tiny."""

import numpy as np

from tests.support.scenes import clouds, table

# What becomes of a column of ordinary numbers.
KINDS = {
    "plain": lambda x: x,
    "whole": lambda x: np.round(3 * x),
    "timestamps": lambda x: 1.7e9 + np.round(20 * x),
    "milliseconds": lambda x: 1.7e12 + np.round(1000 * x),
    "huge": lambda x: 1e11 * x,
    "nearly constant": lambda x: 1 + 1e-9 * x,
    "tiny": lambda x: 1e-12 * x,
    "far apart": lambda x: x + 1e9 * (x > np.median(x)),
}


def awkward_table(random, amounts=False):
    """The table, and the kinds of its columns."""
    rows, width = random.choice([12, 40]), random.randint(1, 3)
    X, y = clouds(random.randrange(10**6), rows, width, classes=random.choice([2, 2, 3]))
    kinds = random.choices([*KINDS], k=width)
    if random.random() < 0.4:
        kinds = kinds[:1] * width
    columns = [KINDS[kind](x) for kind, x in zip(kinds, X.T, strict=True)]
    target = X.sum(axis=1) + y if amounts else ["abc"[label] for label in y]
    names = [*(f"x{n}" for n in range(width)), "y"]
    return table(list(zip(*columns, target, strict=True)), names), kinds
