"""Whether a page that descends a gradient standardises a table unasked."""

import numpy as np

from chalkstep.inputs.dataset import Column, Dataset
from chalkstep.settings.typed import Settings

from .plane import HAND_SIZED

LARGEST_BY_HAND, DECIMALS_BY_HAND = 20, 2


def usual_scaling(data: Dataset) -> Settings:
    """Standardises measured data, whose units would make descent crawl, but not an exercise that is
    to be worked by hand. Only the cells decide, so a table runs the same however it was brought."""
    return {"scale": "standardise"} if data.measured and not _is_an_exercise(data) else {}


def is_for_working_by_hand(data: Dataset) -> bool:
    """Says whether a table is small and round. A generated shape is so only on the grid."""
    is_scattered = data.recipe and data.recipe.size and not data.recipe.grid
    return not is_scattered and _is_an_exercise(data)


def _is_an_exercise(data: Dataset) -> bool:
    # Standardising would make a single example all zeros.
    if len(data) == 1:
        return True
    return len(data) <= HAND_SIZED and all(_is_easy_by_hand(data[name]) for name in data.features)


def _is_easy_by_hand(column: Column) -> bool:
    if column.words is not None:
        return True
    values = column.distinct
    is_round = np.round(values, DECIMALS_BY_HAND) == values
    return bool((is_round & (abs(values) <= LARGEST_BY_HAND)).all())
