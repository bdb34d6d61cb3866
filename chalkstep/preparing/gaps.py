"""Which rows have too little to use, and what is said of the gaps in the others."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.inputs.dataset import Dataset, excerpt
from chalkstep.vocabulary.blocks import Note, Offer, Table
from chalkstep.vocabulary.panels import Sheet
from chalkstep.vocabulary.prose import point
from chalkstep.vocabulary.text import count, listed

DROP = Offer("Leave out the rows with gaps", {"missing": "drop"})
FILL = Offer("Fill the gaps instead", {"missing": "fill"})
MOST_LISTED = 200


@dataclass(frozen=True, eq=False)
class Fill:
    """The `places` of one column's gaps among some rows, and the `text` of what stands in them.
    A number that is no median is 0, as no training row has one."""

    column: str
    places: Array
    text: str
    is_word: bool
    is_median: bool

    @property
    def told(self) -> str:
        value = excerpt(self.text) if self.is_word else self.text
        source = "" if self.is_word or self.is_median else " (no training row has one)"
        return f"{len(self.places):,} in {self.column} with {value}{source}"


def has_enough(data: Dataset, features: Iterable[str], target: str | None) -> Array:
    """Returns a mask of the rows that have their target and at least one feature."""
    enough = np.zeros(len(data), bool)
    for name in features:
        enough |= ~np.isnan(data[name].values)
    return enough & ~np.isnan(data[target].values) if target else enough


def with_gaps(data: Dataset, names: Iterable[str], rows: Array) -> list[str]:
    return [name for name in names if np.isnan(data[name].values)[rows].any()]


def summary(fills: Sequence[Fill], most: int | None = None) -> list[str]:
    """Returns a note that counts the gaps by column, for the `most` columns that come first."""
    if not fills:
        return []
    named = fills if most is None or len(fills) <= most else fills[: most - 1]
    parts = [fill.told for fill in named]
    if rest := fills[len(named) :]:
        parts.append(f"{_total(rest):,} in {len(rest):,} more columns")
    has_median = any(fill.is_median for fill in fills)
    rule = " A missing number takes the training rows' median." if has_median else ""
    return [f"Gaps filled: {listed(parts)}.{rule}"]


def sheet(fills: Sequence[Fill], numbers: Array) -> Sheet:
    """Returns a panel that lists each filled cell, under its row's number in the user's table."""
    cells = sorted(
        (int(numbers[place]), order)
        for order, fill in enumerate(fills)
        for place in fill.places[:MOST_LISTED]
    )[:MOST_LISTED]
    rows = [[point(row, ""), fills[order].column, fills[order].text] for row, order in cells]
    lead = f"{count(_total(fills), 'gap')} filled for this run; the table itself keeps them."
    if len(rows) < _total(fills):
        lead += f" These are the first {len(rows)}."
    blocks = [Note(lead), Table(["row", "column", "filled with"], rows)]
    return Sheet("gaps", "Gaps", [*blocks, *map(Note, summary(fills))])


def _total(fills: Sequence[Fill]) -> int:
    return sum(len(fill.places) for fill in fills)
