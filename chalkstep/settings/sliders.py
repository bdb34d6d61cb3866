"""The values at which a slider stops."""

import math
from functools import lru_cache
from typing import NamedTuple

from chalkstep.algorithms.core.settings import Range

Stops = tuple[float, ...]

MOST_STEPS = 110
EACH_DECADE = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9)
# An extent whose top is this many times its bottom is swept logarithmically.
WIDE = 100
# Up to this many whole numbers are all offered, even where the range is logarithmic.
FEW_WHOLE_NUMBERS = 30


class Extent(NamedTuple):
    """The part of a range that is worth sweeping."""

    low: float
    high: float


@lru_cache(maxsize=256)
def stops_over(extent: Extent, allowed: Range | None = None, whole: bool = False) -> Stops:
    """Returns round values that cover the extent, as far as is allowed. Whole numbers end exactly
    where it does."""
    allowed = allowed or Range(-math.inf, math.inf)
    low, high = (min(max(end, allowed.low), allowed.high) for end in extent)
    if high <= low:
        return (low,)
    if whole and high - low <= (FEW_WHOLE_NUMBERS if allowed.log else MOST_STEPS):
        return tuple(range(int(low), int(high) + 1))
    is_logarithmic = low > 0 and (allowed.log or high >= WIDE * low)
    stops = _logarithmic(low, high) if is_logarithmic else _linear(low, high)
    if whole:
        return (int(low), *(int(x) for x in stops if low < x < high and x % 1 == 0), int(high))
    return tuple(dict.fromkeys(min(max(x, allowed.low), allowed.high) for x in stops))


def _logarithmic(low: float, high: float) -> list[float]:
    decades = range(math.floor(math.log10(low)) - 1, math.ceil(math.log10(high)) + 1)
    stops = _covering([_decimal(times, n) for n in decades for times in EACH_DECADE], low, high)
    stride = math.ceil(len(stops) / MOST_STEPS)
    return [*stops[:-1:stride], stops[-1]]


def _linear(low: float, high: float) -> list[float]:
    least = (high - low) / MOST_STEPS
    power = math.floor(math.log10(least))
    times = next(times for times in (1, 2, 5, 10) if _decimal(times, power) >= least)
    step = _decimal(times, power)
    places = range(math.floor(low / step) - 1, math.ceil(high / step) + 2)
    return _covering([_decimal(n * times, power) for n in places], low, high)


def _covering(stops: list[float], low: float, high: float) -> list[float]:
    first = max((x for x in stops if x <= low), default=low)
    last = min((x for x in stops if x >= high), default=high)
    return [x for x in stops if first <= x <= last]


def _decimal(digits: float, power: int) -> float:
    """Returns digits × 10^power. It reads them from text, because 3 * 0.1 is not 0.3."""
    return float(f"{digits}e{power}")
