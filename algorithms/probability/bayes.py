"""Bayes' rule."""

from typing import Literal

from ..core.steps import Record, Step, Steps, Stop
from .weights import Chance


class Screening(Record):
    """Shares of everyone. `ill_with` and `well_with` are those who also get the result."""

    ill: float
    ill_with: float | None = None
    well_with: float | None = None
    evidence: float | None = None
    posterior: float | None = None


class Divided(Step[Screening]):
    pass


class Examined(Step[Screening]):
    group: Literal["ill", "well"]
    likelihood: float


class Pooled(Step[Screening]):
    pass


class Inverted(Step[Screening]):
    pass


def likelihoods(sensitivity: float, specificity: float, result: str) -> tuple[float, float]:
    """Returns the chance of this result for the ill, and for the well."""
    if result == "positive":
        return sensitivity, 1 - specificity
    return 1 - sensitivity, specificity


def diagnose(
    *,
    prevalence: Chance = 0.02,
    sensitivity: Chance = 0.9,
    specificity: Chance = 0.95,
    result: Literal["positive", "negative"] = "positive",
) -> Steps:
    """Finds the chance of being ill, given a result. The result must be possible."""
    if_ill, if_well = likelihoods(sensitivity, specificity, result)
    yield Divided(Screening(prevalence))  #: P(ill) ← prevalence, P(well) ← 1 − P(ill)
    ill = prevalence * if_ill  #: P(ill, result) ← P(ill) P(result | ill)
    yield Examined(Screening(prevalence, ill), "ill", if_ill)
    well = (1 - prevalence) * if_well  #: P(well, result) ← P(well) P(result | well)
    yield Examined(Screening(prevalence, ill, well), "well", if_well)
    evidence = ill + well  #: P(result) ← P(ill, result) + P(well, result)
    yield Pooled(Screening(prevalence, ill, well, evidence))
    posterior = ill / evidence  #: P(ill | result) ← P(ill, result) / P(result)
    yield Inverted(Screening(prevalence, ill, well, evidence, posterior))
    return Stop.CONVERGED
