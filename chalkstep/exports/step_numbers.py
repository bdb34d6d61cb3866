"""Each step's real numbers, for the JSON and for a DataFrame."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Step
from chalkstep.contract.facts import exported
from chalkstep.contract.view import AnyView
from chalkstep.running.run import Run
from chalkstep.vocabulary.text import listed

MOST_NUMBERS = 1000


class StepNumbers:
    """Gives each step's numbers, and remembers for its `notes` which were too large to give."""

    def __init__(self, view: AnyView) -> None:
        self.view, self.too_large = view, dict[str, None]()

    def of(self, step: Step[Any]) -> dict[str, Any]:
        """Returns the step's exported facts as Python's own numbers and lists."""
        numbers = {}
        # The weights of a run that diverges may overflow in the data's units.
        with np.errstate(over="ignore", invalid="ignore"):
            arrays = exported(self.view.facts(step))
        for name, array in arrays.items():
            if array.size > MOST_NUMBERS:
                self.too_large[name] = None
            else:
                numbers[name] = array.tolist()
        return numbers

    @property
    def notes(self) -> list[str]:
        if not self.too_large:
            return []
        names = listed(list(self.too_large))
        return [f"The steps leave out {names}: there are over {MOST_NUMBERS:,} numbers in each."]


def every_step(run: Run) -> Iterator[tuple[int, Step[Any]]]:
    """Yields every step with its number. A long run has kept only some, so it is run again."""
    if len(run.trace.kept) == run.trace.count:
        return ((kept.number, kept.step) for kept in run.trace.kept)
    return islice(enumerate(run.view.steps()), run.trace.count)


def flattened(numbers: Mapping[str, Any]) -> dict[str, Any]:
    """Gives each entry of a list a name of its own, counted from 1: w_1, w_2, or centres_2_1."""
    flat: dict[str, Any] = {}
    for name, value in numbers.items():
        if isinstance(value, list):
            flat |= flattened({f"{name}_{place}": one for place, one in enumerate(value, 1)})
        else:
            flat[name] = value
    return flat
