"""Long work says how far it has got, and work that is large or can wait says so as it begins.
A host shows the progress, and may stop the work at either point."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[float | None, str], None]
listener: ContextVar[Listener] = ContextVar("listener", default=lambda share, doing: None)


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


class Announcement:
    """Work calls this to tell its host what kind of work is about to follow."""

    def __init__(self, name: str) -> None:
        self._act: ContextVar[Callable[[], None]] = ContextVar(name, default=lambda: None)

    def __call__(self) -> None:
        self._act.get()()

    @contextmanager
    def heard_by(self, act: Callable[[], None]) -> Iterator[None]:
        token = self._act.set(act)
        try:
            yield
        finally:
            self._act.reset(token)


# The work may take more than a few tens of megabytes.
announce_large_work = Announcement("large")
# The work adds to a picture that its user already has, so anyone else's picture comes first.
announce_follow_up = Announcement("follow-up")
