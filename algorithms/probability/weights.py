"""Weights made into probabilities."""

from collections.abc import Generator
from typing import Annotated, Any

from ..core.settings import Range
from ..core.steps import Array, Step
from ..numerics.rounding import ROUNDING_ERROR

Chance = Annotated[float, Range(0, 1)]


class Weighed(Step[Array]):
    name: str
    total: float


class Normalised(Step[Array]):
    name: str
    weights: Array
    total: float


def sums_to_one(weights: Array) -> bool:
    return bool(abs(weights.sum() - 1) <= ROUNDING_ERROR)


def normalise(weights: Array, name: str) -> Generator[Step[Any], None, Array]:
    """Returns the weights divided by their sum. None may be negative, and one must be positive."""
    total = float(weights.sum())  #: add up the weights
    yield Weighed(weights, name, total)
    if sums_to_one(weights):
        return weights
    shares = weights / total  #: if their sum is not 1, divide each by it
    yield Normalised(shares, name, weights, total)
    return shares
