"""An interval under a normal density."""

from dataclasses import replace
from typing import Annotated

from ..core.settings import Numbers, Range
from ..core.steps import Record, Step, Steps, Stop
from ..numerics.special import normal_below


class Interval(Record):
    """`z` and `below` hold a number for each end that has been dealt with so far."""

    ends: Numbers
    z: Numbers = ()
    below: Numbers = ()
    probability: float | None = None


class Marked(Step[Interval]):
    pass


class Standardised(Step[Interval]):
    end: int


class Accumulated(Step[Interval]):
    end: int


class Subtracted(Step[Interval]):
    pass


def measure_interval(
    ends: Numbers,
    *,
    mean: Annotated[float, Range(-1000, 1000)] = 0.0,
    sd: Annotated[float, Range(0.01, 1000, log=True)] = 1.0,
) -> Steps:
    known = Interval(tuple(sorted(ends)))  #: a ← the lower end, b ← the upper end
    yield Marked(known)
    for end, x in enumerate(known.ends):  #: for each end x
        z = (x - mean) / sd  #: z ← (x − μ) / σ
        known = replace(known, z=(*known.z, z))
        yield Standardised(known, end)
        below = normal_below(z)  #: P(X ≤ x) ← Φ(z)
        known = replace(known, below=(*known.below, below))
        yield Accumulated(known, end)
    # Far to the right both areas round to 1, so the mirror image is measured instead.
    low, high = known.z if known.z[0] < 0 else (-known.z[1], -known.z[0])
    inside = normal_below(high) - normal_below(low)  #: P(a ≤ X ≤ b) ← P(X ≤ b) − P(X ≤ a)
    yield Subtracted(replace(known, probability=inside))
    return Stop.CONVERGED
