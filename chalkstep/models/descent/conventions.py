"""The other ways in which textbooks set a descent, which explain many of a student's answers."""

from collections.abc import Iterator

from chalkstep.algorithms.gradient_descent.objective import Reduction, is_halved
from chalkstep.settings import Settings

from .base import DescendingSettings

IN_WORDS: dict[Reduction, str] = {
    "mean": "the mean",
    "half_mean": "half the mean",
    "sum": "the sum",
    "half_sum": "half the sum",
}


def other_reductions(used: Reduction, is_squared: bool) -> Iterator[tuple[Reduction, str]]:
    """Yields each other way to combine the points' losses, and says how it differs from the one
    that is `used`. Only a squared loss is ever halved."""
    for other, words in IN_WORDS.items():
        if other != used and (is_squared or not is_halved(other)):
            yield other, f"the loss is {words}, but here it is {IN_WORDS[used]}"


def other_conventions(
    settings: DescendingSettings, used: Reduction, is_squared: bool
) -> Iterator[tuple[Settings, str]]:
    for other, difference in other_reductions(used, is_squared):
        yield {"reduction": other}, difference
    if settings.batch and settings.order == "shuffled":
        yield {"order": "given"}, "the rows are taken in order, but here they are shuffled"
