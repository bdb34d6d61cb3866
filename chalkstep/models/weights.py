"""The profiles of a linear model."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.contract import Profile, Profiles
from chalkstep.contract.pictures import THE_MODEL
from chalkstep.preparing.problem import Problem


def weight_profiles(
    problem: Problem,
    names: Sequence[str],
    weights_of: Callable[[Any], Array],
    subject: Callable[[Any], object] = THE_MODEL,
    title: str = "",
) -> Profiles:
    """`weights_of` a subject are a row for each class, or a single row. With two classes, a weight
    has the colour of the class that it speaks for."""

    def profiles(model: Any) -> list[Profile]:
        rows = np.atleast_2d(weights_of(model))
        if len(rows) == 1:
            return [Profile("", rows[0])]
        owned = zip(problem.tags, rows, problem.colours, strict=True)
        return [Profile(tag, row, colour=colour) for tag, row, colour in owned]

    usual = "Template: each pixel's weight" if problem.images else "Each input's weight"
    title = "The words that weigh most" if problem.plan.counts_words else title or usual
    colours = None
    if len(problem.classes) == 2:
        colours = problem.side_colours
    return Profiles(title, profiles, subject, names, colours)
