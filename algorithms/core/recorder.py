"""Drains a generator of steps, noting the line that each came from, in bounded memory."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from types import CodeType
from typing import Any, NamedTuple

from .steps import Step, Steps, Stop

Located = tuple[int, Step[Any], CodeType, int]


class Recorded(NamedTuple):
    number: int
    step: Step[Any]
    code: CodeType
    line: int


@dataclass(frozen=True)
class Trace:
    kept: tuple[Recorded, ...]
    count: int
    stop: Stop
    reached_limit: bool

    @property
    def last(self) -> Step[Any]:
        return self.kept[-1].step


def record(
    steps: Steps,
    *,
    keep: int = 4000,
    limit: int = 1_000_000,
    watch: Callable[[int, Step[Any]], None] = lambda number, step: None,
) -> Trace:
    """Runs for at most `limit` steps. `watch` sees every one, and at most `keep` are kept. A longer
    run keeps its start, its end, and evenly spaced pairs of adjacent steps between, because single
    steps at a stride would show an oscillation as a constant."""
    head, ending = min(300, keep // 3), max(1, min(100, keep // 6))
    # Plain tuples, as most are dropped again.
    tail: deque[Located] = deque(maxlen=ending)
    body: list[Located] = []
    count, stride = 0, 2

    def wanted(number: int) -> bool:
        return number < head or (number - head) % stride < 2

    def kept() -> tuple[Recorded, ...]:
        return tuple(map(Recorded._make, [*body, *tail]))

    while True:
        try:
            step = next(steps)
        except StopIteration as end:
            if not count:
                raise LookupError(f"{_name_of(steps)} yielded no step.") from None
            # A generator that just comes to its end has done all that it set out to.
            return Trace(kept(), count, end.value or Stop.CONVERGED, reached_limit=False)
        if not isinstance(step, Step):
            raise TypeError(f"{_name_of(steps)} must yield steps, not a {type(step).__name__}.")
        if count == limit:
            return Trace(kept(), count, Stop.OUT_OF_BUDGET, reached_limit=True)
        watch(count, step)
        if count >= ending and wanted(count - ending):
            body.append(tail[0])
            if len(body) + ending > keep:
                stride *= 2
                body = [located for located in body if wanted(located[0])]
        tail.append(_locate(count, step, steps))
        count += 1


def replay(steps: Steps, start: int, stop: int) -> list[Recorded]:
    """Steps `start` to `stop` − 1 of a fresh run."""
    wanted = islice(enumerate(steps), start, stop)
    return [Recorded(*_locate(number, step, steps)) for number, step in wanted]


def final_model(steps: Steps) -> Any:
    return deque(steps, maxlen=1)[0].model


def _locate(number: int, step: Step[Any], generator: Any) -> Located:
    while generator.gi_yieldfrom is not None:
        generator = generator.gi_yieldfrom
    return number, step, generator.gi_code, generator.gi_frame.f_lineno


def _name_of(steps: Steps) -> str:
    return str(getattr(steps, "__name__", "The algorithm"))
