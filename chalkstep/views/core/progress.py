"""Long work says how far it has got. The page shows that, and may cancel the work from there."""

from collections.abc import Callable
from contextvars import ContextVar

Listener = Callable[[float | None, str], None]
listener: ContextVar[Listener] = ContextVar("listener", default=lambda share, doing: None)


class Abandoned(BaseException):
    """A listener raises this when nobody is waiting for the work any more."""


def report_progress(share: float | None = None, doing: str = "") -> None:
    """Cheap enough to call at every step. With no `share`, it only offers a chance to cancel."""
    listener.get()(share, doing)
