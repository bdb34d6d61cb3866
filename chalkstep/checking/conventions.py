"""Finds the convention, if any, under which states that depart from a run would be right."""

from collections.abc import Iterator, Sequence
from typing import Any

from chalkstep.algorithms.core.steps import Step
from chalkstep.contract.checkable import AnyCheckable

from .comparison import Reading, best_reading, reference_of
from .given import Given

# Enough to rule chance out, without running every convention to its end.
FURTHER_STATES = 20


def other_convention(
    view: AnyCheckable, given: Sequence[Given], reading: Reading, tolerance: float
) -> Iterator[str]:
    given = given[: reading.places[reading.agreed] + FURTHER_STATES]
    # An automatic rate would change with the loss.
    settings = view.settings.changed(**view.resolved())
    for changes, difference in view.other_conventions():
        other = type(view)(view.problem, settings.changed(**changes), None)
        reference = reference_of(_first_updates(other, len(given)), other, len(given))
        theirs = best_reading(given, reference, tolerance)
        if theirs.departure is None and theirs.agreed > reading.agreed:
            asked = ", ".join(f'{name}="{value}"' for name, value in changes.items())
            yield f"Yours would be right if {difference}. To follow that book, trace with {asked}."
            return


def _first_updates(view: AnyCheckable, most: int) -> Iterator[tuple[int, Step[Any]]]:
    for number, step in enumerate(view.steps()):
        yield number, step
        most -= isinstance(step, view.update_step)
        if not most:
            return
