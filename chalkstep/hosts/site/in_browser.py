"""The Python that the site's web worker calls."""

import gc
from collections.abc import Callable
from pathlib import Path

import msgspec

from chalkstep.engine import lessons
from chalkstep.engine.protocol.scenes import Lesson
from chalkstep.engine.watching import answer_while

LESSONS = Path(__file__).with_name("lessons.json")
# In seconds. Asking whether a reply is still wanted takes a millisecond or two.
INTERVAL = 0.05


def start() -> None:
    lessons.PUBLISHED.update(msgspec.json.decode(LESSONS.read_bytes(), type=dict[str, Lesson]))
    gc.freeze()
    gc.set_threshold(10_000, 5, 5)
    gc.enable()


def answer(request: str, is_wanted: Callable[[float, str], bool]) -> str:
    """Returns the reply as JSON, or "" if `is_wanted`, which is given the progress, says no."""
    return answer_while(lambda now: is_wanted(now.share, now.doing), request, INTERVAL).decode()
