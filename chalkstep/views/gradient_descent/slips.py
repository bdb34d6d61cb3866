"""Likely wrong answers to the page's questions, and what leads to each."""

from collections.abc import Iterable, Iterator

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.gradient_descent.descent import Measured, Updated
from chalkstep.algorithms.gradient_descent.losses import SQUARED
from chalkstep.algorithms.gradient_descent.objective import Reduction, scale_of
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.questions import Slip

from .setup import Setup

IN_WORDS: dict[Reduction, str] = {
    "mean": "the mean",
    "half_mean": "half the mean",
    "sum": "the sum",
    "half_sum": "half the sum",
}


def other_books(settings: Settings, is_squared: bool) -> Iterator[tuple[Settings, str]]:
    """For descent and the network alike. Only a squared loss is ever halved."""
    here = settings["reduction"] if is_squared else settings["reduction"].removeprefix("half_")
    for other, words in IN_WORDS.items():
        if other != here and (is_squared or not other.startswith("half")):
            yield {"reduction": other}, f"the loss is {words}, but here it is {IN_WORDS[here]}"
    if settings["batch"] and settings["order"] == "shuffled":
        yield {"order": "given"}, "the rows are taken in order, but here they are shuffled"


def of_gradient(setup: Setup, step: Measured, points: int) -> list[Slip]:
    """For a loss with no penalty."""
    objective, g = setup.objective, step.on_batch.gradient
    here = IN_WORDS[objective.reduction]
    slips = [
        (
            g * scale_of(other, points) / step.on_batch.scale,
            f"That is right if the loss is {words}, but here it is {here}.",
        )
        for other, words in IN_WORDS.items()
        if objective.loss is SQUARED or not other.startswith("half")
    ]
    if setup.intercept:
        slips.append((np.full(len(g), g[0]), "For a weight, multiply each point's error by its x."))
    return _unlike(setup, g, slips)


def of_update(setup: Setup, step: Updated) -> list[Slip]:
    """For plain descent."""
    theta, g = step.measured.model, step.measured.on_batch.gradient
    move, rate = setup.rate * g, setup.letters.rate
    slips = [
        (theta + move, f"That goes uphill: descent subtracts {rate}g."),
        (theta - g, f"That leaves out the learning rate: multiply g by {rate} first."),
        (-move, "That is only the change: add it to the old weights."),
    ]
    if setup.objective.penalty == "l1":
        slips.append((theta - move, "Under the L1 penalty, a weight stops at zero."))
    return _unlike(setup, step.model, slips)


def _unlike(setup: Setup, right: Array, slips: Iterable[tuple[Array, str]]) -> list[Slip]:
    """Where two slips give the same numbers, the first is the likelier."""
    seen, kept = [right], []
    for values, remark in slips:
        if all(abs(values - other).max() > 1e-9 * abs(other).max() for other in seen):
            seen.append(values)
            kept.append(Slip(values[setup.learnt].tolist(), remark))
    return kept
