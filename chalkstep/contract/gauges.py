"""The gauges that several pages have."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.marks import NEUTRAL, AxisLine, Box, Label, Mark, Path

from .pictures import Gauge, Reading

SHADE = 0.25
LEAD = "its own class's score − the best other"


def predicted_against_actual(problem: Problem, predict: Callable[[Any], Array]) -> Gauge:
    def diagonal(window: Array) -> list[Mark]:
        ends = window[0].repeat(2).reshape(2, 2)
        return [Path(ends, "target"), Label(ends.T @ (0.1, 0.9), "perfect", "target")]

    name = f"predicted {problem.plan.target}"
    return Gauge(name, lambda model: Reading(predict(model)), marks=diagonal, upright=True)


def by_probability(
    problem: Problem,
    judge: Callable[[Any], tuple[Array, Array]],
    threshold: float = 0.5,
    noun: str = "probability of",
) -> Gauge:
    """`judge` returns a model's probabilities and its answers, for every point."""
    is_binary, points = len(problem.classes) == 2, np.arange(len(problem.answers))

    def read(model: Any) -> Reading:
        shares, answers = judge(model)
        own = shares[:, problem.plus] if is_binary else shares[points, problem.answers]
        return Reading(own, answers != problem.answers)

    def sides(window: Array) -> Sequence[Mark]:
        return two_sides(problem, window, threshold) if is_binary else []

    name = f"{noun} {problem.tags[problem.plus] if is_binary else 'its own class'}"
    return Gauge(name, read, extent=(-0.04, 1.04), marks=sides)


def by_score(
    problem: Problem, score: str, read: Callable[[Any], Reading], subject: Callable[[Any], object]
) -> Gauge:
    """With two classes a reading is the `score` itself. With more, it is above 0 where a point is
    on its own side."""

    def lines(window: Array) -> list[Mark]:
        margins = [AxisLine(x=side, style="margin") for side in (-1, 1)]
        # Beside scores in the hundreds, they would only thicken the line at 0.
        return [*two_sides(problem, window, 0), *(margins if np.ptp(window[0]) < 200 else [])]

    return Gauge(score, read, subject, marks=lines)


def two_sides(problem: Problem, window: Array, level: float) -> list[Mark]:
    """Shades the two sides of a line in their classes' colours or, for more, the wrong side."""
    (left, right), (bottom, top) = window.tolist()
    line = AxisLine(x=level, style="model")
    if len(problem.classes) > 2:
        return [Box((left, level, bottom, top), NEUTRAL, SHADE), line]
    minus, plus = problem.side_colours
    return [
        Box((left, level, bottom, top), minus, SHADE),
        Box((level, right, bottom, top), plus, SHADE),
        line,
    ]


def lead_over_rivals(scores: Array, own: Array) -> Array:
    """Returns how far each point's own class is ahead of the best other, given a column for
    each."""
    points, others = np.arange(len(own)), scores.copy()
    others[points, own] = -np.inf
    return np.asarray(scores[points, own] - others.max(axis=1))
