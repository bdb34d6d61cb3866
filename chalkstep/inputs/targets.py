"""Guesses which column of a table is the one to predict."""

from .dataset import Column, Dataset

# The surest names come first.
LABEL_NAMES = ("target", "label", "class", "outcome", "survived", "y_true")
TARGET_NAMES = (*LABEL_NAMES, "y")
HAND_SIZED = 12


def is_named_as_labels(column: Column) -> bool:
    return column.name.casefold() in LABEL_NAMES


def named_target(data: Dataset) -> Column | None:
    """Returns the column whose name says that it is the target, if there is one."""
    usable = {column.name.casefold(): column for column in _possible(data)}
    if {"x", "y"} <= usable.keys() and list(usable)[-1] not in ("x", "y"):
        # Here x and y are a point's coordinates, and the answer comes after them.
        del usable["y"]
    return next((usable[name] for name in TARGET_NAMES if name in usable), None)


def last_usable(data: Dataset) -> Column | None:
    """Returns the last column that could be the target. A constant one has nothing to predict."""
    possible = _possible(data)
    varied = [column for column in possible if len(column.distinct) > 1]
    return (varied or possible)[-1] if possible else None


def _possible(data: Dataset) -> list[Column]:
    return [column for column in data.columns if not column.flag or _may_be_classes(data, column)]


def _may_be_classes(data: Dataset, column: Column) -> bool:
    """Says whether a column could be the target. In a short table, single words that all differ are
    more likely classes than identifiers."""
    if column.flag != "identifier" or not column.words or len(data) > HAND_SIZED:
        return False
    if any("@" in word for word in column.words):
        return False
    has_rival = any(other.words and not other.flag for other in data.columns)
    return not has_rival or all(word.isalpha() for word in column.words)
