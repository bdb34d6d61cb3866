"""A choice of steps to export, written A:B."""

import re
from collections.abc import Sequence
from dataclasses import replace

from chalkstep.algorithms.core.recorder import Recorded, replay
from chalkstep.inputs.dataset import BadInput, excerpt
from chalkstep.running.run import Run

RANGE = re.compile(r"\s*(\d{1,9}|end|)\s*(?:(:|-|–|to)\s*(\d{1,9}|end|))?\s*")


def read_range(text: str, count: int) -> range:
    """Reads a range written A:B. Both ends are included. One that is left out is the run's own, and
    B may lie past that."""
    if not (found := RANGE.fullmatch(text)):
        raise BadInput(f"The steps must be a range such as 3:10, not {excerpt(text)}.")
    first, mark, last = (part.replace("end", str(count - 1)) for part in found.groups(""))
    start, end = int(first or 0), int((last if mark else first) or count - 1)
    if start >= count:
        raise BadInput(f"There is no step {start:,}: this run ends at step {count - 1:,}.")
    if end < start:
        raise BadInput(f"The steps {excerpt(text)} run backwards. Put the earlier one first.")
    return range(start, min(end + 1, count))


def steps_within(run: Run, steps: range) -> Sequence[Recorded]:
    """Returns every step in the range. If those are more than a run keeps, it returns those that
    were kept."""
    kept = [one for one in run.trace.kept if one.number in steps]
    if len(kept) == len(steps) or len(steps) > run.view.frame_budget:
        return kept
    return replay(run.view.steps(), steps.start, steps.stop)


def keeping(run: Run, steps: range) -> Run:
    """Returns the run with these steps at hand too, where they fell in its gaps."""
    kept, stop = {one.number: one for one in run.trace.kept}, min(steps.stop, run.trace.count)
    if all(number in kept for number in range(steps.start, stop)):
        return run
    kept |= {one.number: one for one in replay(run.view.steps(), steps.start, stop)}
    return replace(run, trace=replace(run.trace, kept=tuple(kept[n] for n in sorted(kept))))


def in_words(steps: range) -> str:
    return f"steps {steps[0]:,} to {steps[-1]:,}" if len(steps) > 1 else f"step {steps[0]:,}"
