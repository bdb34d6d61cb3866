"""Finds how far the given states follow a run, in whichever way of reading them goes furthest."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.contract.checkable import AnyCheckable
from chalkstep.contract.states import State
from chalkstep.inputs.dataset import BadInput
from chalkstep.vocabulary.text import count, listed

from .given import Given


class Numbered(NamedTuple):
    number: int
    step: Step[Any]


class Reference(NamedTuple):
    """A run's start and as many of its `updates` as are needed, each with its ways of writing."""

    steps: list[Numbered]
    states: list[Sequence[State]]
    updates: int


@dataclass(frozen=True)
class Reading:
    """One way to take the given states: those at `places` stand for the run's from update `first`
    (0 is the start). The first `agreed` do. If the next does not, `departure` has its parts."""

    way: int
    first: int
    places: Sequence[int]
    agreed: int
    parts: Sequence[str]
    departure: dict[str, Array] | None
    distance: float


def reference_of(
    numbered: Iterable[tuple[int, Step[Any]]], view: AnyCheckable, most: int
) -> Reference:
    """Collects the run's start and its first updates. The start is the first step to hold the state
    that the first update begins from."""
    steps: list[Numbered] = []
    updates = 0
    for number, step in numbered:
        if isinstance(step, view.update_step):
            updates += 1
            if updates <= most:
                steps.append(Numbered(number, step))
        elif not steps or (not updates and _is_another_start(view, steps[0].step, step)):
            steps = [Numbered(number, step)]
    return Reference(steps, [view.states(view.facts(step)) for _, step in steps], updates)


def _is_another_start(view: AnyCheckable, earlier: Step[Any], step: Step[Any]) -> bool:
    """Says whether this step adds to the start, which k-means++ builds up over several steps."""
    before, after = (_numbers(view.states(view.facts(one))[0]) for one in (earlier, step))
    return len(after) > len(before)


def _numbers(state: State) -> Array:
    return np.concatenate([np.ravel(part) for part in state.parts.values()])


def best_reading(given: Sequence[Given], reference: Reference, tolerance: float) -> Reading:
    def merit(reading: Reading) -> tuple[object, ...]:
        is_whole = len(reading.places) + reading.first == reference.updates + 1
        return (
            reading.agreed,
            reading.departure is None and is_whole,
            len(reading.places) == len(given),
            is_whole,
            reading.first,
            len(reading.parts) if given[0].names else 0,
            -reading.distance,
        )

    readings = list(_readings(given, reference, tolerance))
    if not readings:
        raise BadInput(_misfit(given[0], 0, reference.states[0]))
    return max(readings, key=merit)


def _readings(given: Sequence[Given], reference: Reference, tolerance: float) -> Iterator[Reading]:
    every = range(len(given))
    # A loop may note its state at every row or round, whether or not that changed it.
    changes = (not np.array_equal(a.numbers, b.numbers) for a, b in pairwise(given))
    changed = [0, *(place for place, differs in enumerate(changes, 1) if differs)]
    choices = [every, changed] if 1 < len(changed) < len(given) else [every]
    is_named = any(given[0].by_name(state) for state in reference.states[0])
    match = Given.by_name if is_named else Given.by_position
    for (way, start), first, places in product(enumerate(reference.states[0]), (0, 1), choices):
        if not (names := match(given[0], start)):
            continue
        agreed, departure, distance = 0, None, 0.0
        for place, states in zip(places, reference.states[first:], strict=False):
            if (parts := match(given[place], states[way])) is None:
                if agreed:
                    raise BadInput(_misfit(given[place], place, states))
                break
            if not all(marks.all() for marks in agreement(parts, states[way], tolerance).values()):
                departure, distance = parts, _distance(parts, states[way])
                break
            agreed += 1
        yield Reading(way, first, places, agreed, list(names), departure, distance)


def agreement(parts: dict[str, Array], state: State, tolerance: float) -> dict[str, Array]:
    """Says which entries agree. Near zero the tolerance is absolute, unless the whole state is
    tiny."""
    least = tolerance * min(1.0, 100 * float(abs(_numbers(state)).max()) or 1.0)
    return {
        name: np.isclose(part, np.ravel(state.parts[name]), rtol=tolerance, atol=least)
        for name, part in parts.items()
    }


def _distance(parts: dict[str, Array], state: State) -> float:
    with np.errstate(over="ignore", invalid="ignore"):
        total = sum(abs(part - np.ravel(state.parts[name])).sum() for name, part in parts.items())
    return float(total) if np.isfinite(total) else np.inf


def _misfit(given: Given, place: int, states: Sequence[State]) -> str:
    shapes = {
        frozenset(state.parts): listed(
            [f"{name} ({count(np.size(part), 'number')})" for name, part in state.parts.items()]
        )
        for state in reversed(states)
    }
    sizes = " + ".join(str(len(piece)) for piece in given.pieces[:8]) or "no"
    if len(given.pieces) > 8:
        sizes += " + …"
    has = "1 number" if sizes == "1" else f"{sizes} numbers"
    wanted = "; or ".join(shapes[key] for key in dict.fromkeys(frozenset(s.parts) for s in states))
    return f"states[{place}] has {has}, but a state of this run is {wanted}."
