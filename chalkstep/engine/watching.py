"""A request that a host watches, so as to show its progress and to drop it if nobody waits."""

import time
from collections.abc import Callable

from chalkstep.progress import Abandoned, listener, report_progress

from . import answer_json
from .protocol.message import Progress

STARTED = Progress(0.0, "Working")


def answer_while(
    is_wanted: Callable[[Progress], bool], request: bytes | str, interval: float = 0
) -> bytes:
    """Answers a request for as long as it is wanted. `is_wanted` hears how far the work has got, at
    most once in each `interval` of seconds. Work that is not wanted gives b""."""
    due, latest = time.monotonic() + interval, STARTED

    def hear(share: float | None, doing: str) -> None:
        nonlocal due, latest
        if share is not None or doing:
            latest = Progress(min(1.0, max(0.0, float(share or 0))), doing or STARTED.doing)
        if time.monotonic() >= due:
            if not is_wanted(latest):
                raise Abandoned
            due = time.monotonic() + interval

    token = listener.set(hear)
    try:
        # It may have been dropped while it waited its turn.
        report_progress()
        return answer_json(request)
    except Abandoned:
        return b""
    finally:
        listener.reset(token)
