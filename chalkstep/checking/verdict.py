"""What a comparison comes to, in numbers and in words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from chalkstep.algorithms.core.recorder import replay
from chalkstep.contract import Checkable
from chalkstep.contract.states import State
from chalkstep.exports.step_numbers import every_step, flattened
from chalkstep.inputs.dataset import BadInput
from chalkstep.preparing.refusal import Refusal
from chalkstep.running.catalogue import PAGES
from chalkstep.running.run import Run
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Table
from chalkstep.vocabulary.text import count, first_few, listed

from .comparison import Reading, Reference, agreement, best_reading, reference_of
from .conventions import other_convention
from .given import Given

MOST_ENTRIES_SHOWN = 12
ONE_ARRAY = (
    "An array is the same in all your states. If you change an array in place, as with +=, "
    "keep a copy of it each time: w.copy()."
)


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of a check. `step` is where the states depart or run out, and `update` counts the
    updates to there. `expected` and `given` are the two states at that step, by part."""

    result: Literal["agrees", "departs", "too_few", "too_many"]
    summary: str
    remarks: Sequence[str] = ()
    step: int | None = None
    update: int | None = None
    expected: dict[str, Any] = field(default_factory=dict)
    given: dict[str, Any] = field(default_factory=dict)
    table: Table | None = None
    sentence: str = ""
    working: Sequence[Block] = ()

    def __bool__(self) -> bool:
        return self.result == "agrees"


def verdict_on(run: Run, settings: Settings, states: Iterable[Any], tolerance: float) -> Verdict:
    view = run.view
    if not isinstance(view, Checkable):
        raise Refusal(
            f"{run.page.name} makes no updates to check: compare your answers with .steps or "
            f".model. These pages do: {listed(_pages_with_updates())}."
        )
    if not 0 <= tolerance < 1:
        raise BadInput(f"tolerance must be at least 0 and less than 1, not {tolerance}.")
    given = [Given.read(state) for state in states]
    reference, name = reference_of(every_step(run), view, len(given) + 1), view.update_name
    reading = (
        best_reading(given, reference, tolerance) if given else Reading(0, 1, [], 0, [], None, 0)
    )
    remarks = list(_remarks(given, reference, reading))
    update, makes = (
        reading.first + reading.agreed,
        f"the run has {count(reference.updates, name)}",
    )
    if update > reference.updates:
        if not (extra := len(reading.places) - reading.agreed):
            start = "The start and all" if reading.first == 0 else "All"
            summary = f"{start} {count(reference.updates, name)} agree."
            if reference.updates <= 1:
                summary = f"Your states agree: {makes}."
            return Verdict("agrees", summary, remarks)
        summary = f"Too many: yours agree as far as the run goes, and then go on for {extra:,} more"
        return Verdict(
            "too_many",
            f"{summary}. It has {count(reference.updates, name)}.",
            [*remarks, run.outcome()],
        )

    number, state = (
        reference.steps[update].number,
        reference.states[update][reading.way],
    )
    frame = run.frame(replay(view.steps(), number, number + 1)[0], settings)
    expected = {n: np.asarray(state.parts[n]).tolist() for n in reading.parts or state.parts}
    told = frame.sentence, frame.working
    if reading.departure is None:
        summary = (
            f"Too few: {makes}, and your states stop after {update - 1:,}. "
            f"{'Those agree. ' if reading.agreed else ''}The next is at step {number:,}."
        )
        return Verdict("too_few", summary, remarks, number, update, expected, {}, None, *told)
    yours = {n: p.reshape(np.shape(state.parts[n])).tolist() for n, p in reading.departure.items()}
    where = f"{name} {update:,}" if update else "the start"
    summary = f"Your states depart at {where} (step {number:,}): "
    summary += f"states[{reading.places[reading.agreed]}] is the first to differ."
    marks = np.concatenate([*agreement(reading.departure, state, tolerance).values()])
    remarks += other_convention(view, given, reading, tolerance)
    if not reading.agreed and update:
        remarks.append(f"The run starts from {_in_brief(reference.states[0][reading.way])}.")
    if len(marks) > MOST_ENTRIES_SHOWN:
        remarks.append(f"Of {len(marks):,} numbers, {int((~marks).sum()):,} differ.")
    table = _side_by_side(flattened(expected), flattened(yours), marks.tolist())
    return Verdict("departs", summary, remarks, number, update, expected, yours, table, *told)


def _pages_with_updates() -> list[str]:
    return [name for name, page in PAGES.items() if hasattr(page.view, "update_step")]


def _remarks(given: Sequence[Given], reference: Reference, reading: Reading) -> Iterator[str]:
    if not given:
        return
    state = reference.states[0][reading.way]
    yield f"Each state is read as {', '.join(reading.parts)}. {state.remark}".strip()
    if repeats := len(given) - len(reading.places):
        yield f"Passed over: {count(repeats, 'repeat')} of the state before."
    parts = zip(*(one.pieces for one in given), strict=False)
    is_constant = any(
        len(first) > 1 and all(np.array_equal(first, later) for later in rest)
        for first, *rest in parts
    )
    if reading.departure and len(given) > 1 and is_constant:
        yield ONE_ARRAY


def _side_by_side(expected: dict[str, float], given: dict[str, float], agree: list[bool]) -> Table:
    """Sets two states side by side. A long state shows only the first entries that differ."""
    entries = list(zip(expected, agree, strict=True))
    if len(entries) > MOST_ENTRIES_SHOWN:
        entries = [entry for entry in entries if not entry[1]][:MOST_ENTRIES_SHOWN]
    rows = [[name, *_apart(expected[name], given[name], same)] for name, same in entries]
    lit = [place for place, (_, same) in enumerate(entries) if not same]
    return Table(["", "expected", "yours"], rows, lit)


def _apart(expected: float, given: float, agree: bool) -> list[str]:
    """Writes two numbers with enough digits to show any difference."""
    for digits in range(6, 18):
        texts = [_written(number, digits) for number in (expected, given)]
        if agree or texts[0] != texts[1]:
            break
    return texts


def _written(number: float, digits: int = 6) -> str:
    return f"{number + 0.0:.{digits}g}".replace("-", "−")


def _in_brief(state: State) -> str:
    def part(values: Any) -> str:
        text = first_few([*map(_written, np.ravel(values)[:7])], 6)
        return f"({text})" if np.ndim(values) else text

    return ", ".join(f"{name} = {part(values)}" for name, values in state.parts.items())
