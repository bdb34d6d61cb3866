"""Variants and safeguards wrap an algorithm's loop from outside, so that the loop stays plain."""

from collections.abc import Callable, Generator, Iterator
from typing import Any

from .steps import Step, Steps, Stop

# It passes each step on, perhaps altered, and may end the run early by returning why.
Relay = Generator[Step[Any], None, Stop | None]


class Wrapped(Generator[Step[Any], None, Stop]):
    """The steps of `loop`, as `wrapper` passes them on."""

    def __init__(self, loop: Steps, wrapper: Callable[[Iterator[Any]], Relay]) -> None:
        # The recorder follows this, as it does a `yield from`, so the loop's own line is lit.
        self.gi_yieldfrom = loop
        self._stop: Stop | None = None
        self._relay = wrapper(self._noting_the_stop(loop))

    def _noting_the_stop(self, loop: Steps) -> Iterator[Step[Any]]:
        self._stop = yield from loop

    def send(self, value: None = None) -> Step[Any]:
        try:
            return next(self._relay)
        except StopIteration as end:
            raise StopIteration(end.value or self._stop) from None

    # One call fewer for each step than the inherited method makes.
    __next__ = send

    def throw(self, *error: Any) -> Step[Any]:
        return self._relay.throw(*error)
