"""The command line's progress and its answer to Ctrl-C. Quick to import, so both start at once."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from chalkstep.progress import listener

PATIENCE = 2.0
INTERVAL = 0.25
INTERRUPTED = 130
# No terminal is narrower, and a line that wrapped could not be rubbed out.
WIDTH = 40

_drawing = threading.RLock()


def stop_at_ctrl_c() -> None:
    """Ends the process there and then: a library may catch a KeyboardInterrupt, or turn it into
    an ImportError. A process that was started with Ctrl-C switched off stays that way."""

    def stop(*_: object) -> None:
        with _drawing:
            if sys.stderr.isatty():
                _draw("")
            _write("chalkstep: interrupted.\n")
            os._exit(INTERRUPTED)

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, stop)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """For a moment's work that must not be left half done."""
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


@contextmanager
def showing_progress() -> Iterator[None]:
    """A thread draws the line, so its clock runs on through work that reports nothing."""
    if not sys.stderr.isatty():
        yield
        return
    start, done, latest = time.monotonic(), threading.Event(), "Starting"

    def update(share: float | None, doing: str) -> None:
        nonlocal latest
        if doing:
            latest = doing if share is None else f"{doing}, {share:.0%}"

    def tick() -> None:
        if done.wait(PATIENCE):
            return
        while not done.is_set():
            _draw(f"{latest} ({time.monotonic() - start:.0f} s)")
            done.wait(INTERVAL)
        _draw("")

    token, clock = listener.set(update), threading.Thread(target=tick, daemon=True)
    clock.start()
    try:
        yield
    finally:
        done.set()
        clock.join()
        listener.reset(token)


def _draw(line: str) -> None:
    """Spaces rub out the line before; not every console knows escape codes."""
    with _drawing:
        _write(f"\r{line:{WIDTH}.{WIDTH}}\r")


def _write(text: str) -> None:
    # Past sys.stderr's buffer, which a signal may find in use. The terminal may have gone.
    with suppress(OSError):
        os.write(sys.stderr.fileno(), text.encode())
