"""The facts of a run that a lecturer's answer can name, such as {cost} or {w at step 5}."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from chalkstep.contract.facts import Fact, Facts
from chalkstep.inputs.dataset import BadInput, excerpt
from chalkstep.running.run import Run
from chalkstep.running.scene import Scene
from chalkstep.vocabulary.marks import Group, Mark, Rings
from chalkstep.vocabulary.text import some_of, subscript

from .protocol.forms import Option

NAMED = re.compile(r"\{\s*(?P<name>[^{}]{1,60}?)(?: at step (?P<step>\d{1,9}))?\s*\}")
MOST_NAMED, MOST_NUMBERS = 30, 12


def fact_named(run: Run, scene: Scene, text: str) -> tuple[str, Fact]:
    """Returns the name and the fact that a text such as {cost} stands for."""
    if not (found := NAMED.fullmatch(text.strip())):
        raise BadInput(f"A fact is written as {{cost}} or {{w at step 5}}, not {excerpt(text)}.")
    name, step = found["name"], int(found["step"]) if found["step"] else None
    facts = _facts(run, scene, step)
    # As in a trace's columns, w_2 is the second entry of w.
    whole, *places = [name] if name in facts else re.split(r"_(?=\d{1,4}(?:_\d{1,4})*$)", name)
    if whole not in facts:
        when = "The run's end" if step is None else f"Step {step:,}"
        known = some_of(list(facts), MOST_NAMED)
        raise BadInput(f"{when} has no fact called {excerpt(name)}. It has {known}.")
    if not places:
        return name, facts[whole]
    index, array = tuple(int(place) - 1 for place in places), np.asarray(facts[whole].as_worked)
    if len(index) > array.ndim or not all(
        0 <= n < most for n, most in zip(index, array.shape, strict=False)
    ):
        raise BadInput(f"{excerpt(whole)} has no entry {', '.join(places)}. They count from 1.")
    return name, Fact(array[index])


def offered_facts(run: Run, scene: Scene, steps: list[int]) -> Iterator[Option]:
    """Yields what can be named at the end and at these steps, each with its value."""
    for step in [None, *(one for one in steps if one < run.trace.count)]:
        for name, fact in _facts(run, scene, step).items():
            if np.size(fact.value) <= MOST_NUMBERS:
                when = "" if step is None else f" at step {step}"
                yield Option(f"{{{name}{when}}}", str(fact.text))


def _facts(run: Run, scene: Scene, step: int | None) -> Facts:
    last = run.trace.count - 1
    if step is not None and step > last:
        raise BadInput(f"This run ends at step {last:,}, so it has no step {step:,}.")
    (kept,) = run.around(last if step is None else step, 0)
    facts = (_of_the_whole_run(run) if step is None else {}) | run.view.facts(kept.step)
    if ringed := sorted({*_ringed(run.frame(kept, scene.settings, rough=True).marks)}):
        facts["ringed"] = Fact(run.problem.rows[ringed] + 1)
    return {name: fact for name, fact in facts.items() if _can_be_asked(fact.value)}


def _of_the_whole_run(run: Run) -> Facts:
    found = {"points": len(run.problem.rows), **run.view.describe()}
    if run.errors and run.page.tasks and not run.page.takes.judges_itself:
        found |= run.errors.in_the_end
    return {name: Fact(value) for name, value in found.items()}


def _ringed(marks: Sequence[Mark]) -> Iterator[int]:
    for mark in marks:
        if isinstance(mark, Rings):
            yield from map(int, mark.rows)
        elif isinstance(mark, Group):
            yield from _ringed(mark.marks)


def _can_be_asked(value: object) -> bool:
    """Says whether the value is a word or some numbers."""
    try:
        array = np.asarray(value)
    except ValueError:
        return False
    return isinstance(value, str) or (array.dtype.kind in "biuf" and array.size > 0)


def numbers_in(name: str, fact: Fact) -> tuple[list[str], list[float]]:
    """Returns a name for each of the fact's numbers, and those numbers. A count stays an int."""
    values = np.ravel(fact.as_worked).tolist()
    if isinstance(fact.value, str):
        raise BadInput(f"{excerpt(name)} is a word, so the question needs choices.")
    if len(values) > MOST_NUMBERS:
        raise BadInput(
            f"{excerpt(name)} has {len(values):,} numbers. Name one, as in {{{name}_1}}."
        )
    if not np.isfinite(values).all():
        raise BadInput(f"{excerpt(name)} is not a finite number in this run.")
    names = [name] if len(values) == 1 else [name + subscript(n + 1) for n in range(len(values))]
    return list(fact.names) if len(fact.names) == len(values) else names, [x + 0 for x in values]
