"""The page's own 80/10/10 split. Only its training rows decide what fills a gap."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from chalkstep.algorithms import naive_bayes
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.preparation.gaps import filled, medians
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.vocabulary.blocks import Offer

from .settings import NaiveBayesSettings

FEWEST_TO_SPLIT = 10


@dataclass(frozen=True, eq=False)
class Refilled(Problem):
    """A problem whose gaps are filled with the medians of the split's training rows."""

    own_medians: Array

    @cached_property
    def medians(self) -> Array:
        return self.own_medians


def parts_of(problem: Problem, settings: NaiveBayesSettings, has_counts: bool) -> list[Array]:
    """Returns the training rows and then, with a split, the validation and test rows."""
    rows = len(problem.train)
    if settings.split == "none" or not has_counts:
        return [np.arange(rows)]
    if rows < FEWEST_TO_SPLIT:
        raise Refusal(
            f"An 80/10/10 split needs at least {FEWEST_TO_SPLIT} rows; there are {rows}.",
            Offer("Train on every row", {"split": "none"}),
        )
    return naive_bayes.split(rows, settings.seed if settings.split == "shuffled" else None)


def refilled(problem: Problem, parts: list[Array]) -> Problem:
    if len(parts) == 1:
        return problem
    training = problem.train[parts[0]]
    values = medians(problem.points[training], problem.is_filled[training])
    kept = {field.name: getattr(problem, field.name) for field in fields(problem)}
    kept["points"] = filled(problem.points, problem.is_filled, values)
    return Refilled(**kept, own_medians=values)
