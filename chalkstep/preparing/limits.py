"""Limits that several algorithms share."""

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.inputs.dataset import LARGE_CELLS
from chalkstep.progress import announce_large_work
from chalkstep.vocabulary.blocks import Offer
from chalkstep.vocabulary.text import num

from .refusal import Refusal

# A file on the command line may take longer than a page that many people share.
COMMAND_LINE_PATIENCE = 25
SMALLEST_POWER = 1e-240
# Of those that are made as products and powers of the columns.
MOST_FEATURES = 2000
# No file holds more numbers than this, but one-hot columns and extra features can make more.
MOST_COPIED = 11_000_000
LARGE_SIDE = 1000


def announce_if_large(rows: int, width: int) -> None:
    """Announces large work. Some algorithms keep a number for each pair of rows, or of inputs."""
    if max(rows, width) > LARGE_SIDE or rows * width > LARGE_CELLS:
        announce_large_work()


def check_copyable(rows: int, width: int) -> None:
    """Refuses a table that is too large to copy several times, as standardising does."""
    announce_if_large(rows, width)
    if rows * width > MOST_COPIED:
        raise Refusal(
            f"There would be {width:,} inputs for each of {rows:,} rows. With so many rows, the "
            f"limit here is {MOST_COPIED // rows:,}.",
        )


def check_measurable(X: Array, power: float = 2) -> None:
    """Refuses points so close together that a float cannot hold the squares of their distances."""
    spread = float(np.ptp(X, axis=0).max())
    if 0 < spread < SMALLEST_POWER ** (1 / power):
        raise Refusal(
            f"The points differ by {num(spread)} at most, which is too little to measure. "
            "Standardise them (scale=standardise), or use smaller units.",
            Offer("Standardise", {"scale": "standardise"}),
        )
