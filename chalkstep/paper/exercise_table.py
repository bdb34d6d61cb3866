"""A table made up for an exercise."""

from collections.abc import Mapping, Sequence

import numpy as np

from chalkstep.inputs.dataset import Column, Dataset
from chalkstep.inputs.packing import pack


def packed(columns: Mapping[str, Sequence[float] | Sequence[str]]) -> str:
    """Packs a table as the `points` of a link. The last column is the target."""
    made = tuple(
        Column.of_words(name, [*map(str, cells)])
        if isinstance(cells[0], str)
        else Column(name, np.array(cells, float))
        for name, cells in columns.items()
    )
    *features, target = columns
    return pack(Dataset("Exercise", made, target, tuple(features)))
