"""Long work says how far it has got, and large work says so before it takes its memory.
A host shows the progress, and may stop the work at either point."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[float | None, str], None]
listener: ContextVar[Listener] = ContextVar("listener", default=lambda share, doing: None)
_on_large_work: ContextVar[Callable[[], None]] = ContextVar("on_large_work", default=lambda: None)


class Interruption(BaseException):
    """A host raises this to stop the work, so no handler of errors may swallow it."""


class Abandoned(Interruption):
    """A listener raises this when nobody is waiting for the work any more."""


def report_progress(share: float | None = None, doing: str = "") -> None:
    """Tells the host how far the work has got. It is cheap enough to call at every step. With no
    `share`, it only offers a chance to cancel."""
    listener.get()(share, doing)


@contextmanager
def reported_as(share: float, doing: str) -> Iterator[None]:
    """Reports one piece of a larger work as a whole, since its own reports would only flicker."""
    outer = listener.get()
    token = listener.set(lambda *_: outer(share, doing))
    try:
        report_progress()
        yield
    finally:
        listener.reset(token)


def announce_large_work() -> None:
    """Comes before work that may take more than a few tens of megabytes."""
    _on_large_work.get()()


@contextmanager
def when_large(act: Callable[[], None]) -> Iterator[None]:
    token = _on_large_work.set(act)
    try:
        yield
    finally:
        _on_large_work.reset(token)
