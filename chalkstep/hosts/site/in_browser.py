"""The Python that the site's web worker calls."""

import gc
import time
from collections.abc import Callable
from pathlib import Path

import msgspec

from chalkstep.engine import answer_json, lessons
from chalkstep.engine.protocol.scenes import Lesson
from chalkstep.views.core.progress import Abandoned, listener

LESSONS = Path(__file__).with_name("lessons.json")
# In seconds. Asking whether a reply is still wanted takes a millisecond or two.
INTERVAL = 0.05


def start() -> None:
    lessons.PUBLISHED.update(msgspec.json.decode(LESSONS.read_bytes(), type=dict[str, Lesson]))
    gc.freeze()
    gc.set_threshold(10_000, 5, 5)
    gc.enable()


def answer(request: str, is_wanted: Callable[[float, str], bool]) -> str:
    """`is_wanted` hears how far the work has got. Work that is not wanted gives ""."""
    due, latest = time.monotonic() + INTERVAL, (0.0, "Working")

    def hear(share: float | None, doing: str) -> None:
        nonlocal due, latest
        if share is not None or doing:
            latest = share or 0.0, doing or "Working"
        if time.monotonic() >= due:
            if not is_wanted(float(latest[0]), latest[1]):
                raise Abandoned
            due = time.monotonic() + INTERVAL

    listener.set(hear)
    try:
        return answer_json(request).decode()
    except Abandoned:
        return ""
