"""Shows progress in the terminal, and handles Ctrl-C.

This module imports little, so that both work from the moment that the command starts.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from chalkstep.progress import listener

# In seconds: how long work may take before its progress is shown, and how often after that.
PROGRESS_DELAY = 2.0
INTERVAL = 0.25
INTERRUPTED = 130
# No terminal is narrower, and a line that wrapped could not be erased.
WIDTH = 40

_drawing = threading.RLock()


def stop_at_ctrl_c() -> None:
    """Makes Ctrl-C end the process at once, unless it was started with Ctrl-C switched off.

    KeyboardInterrupt would not do, as a library may catch it, or turn it into an ImportError.
    """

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
    """Ignores Ctrl-C during brief work that must not be left half done."""
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


@contextmanager
def showing_progress() -> Iterator[None]:
    """Shows a line of progress on stderr, if that is a terminal.

    A thread draws the line, so its clock keeps running during work that reports nothing.
    """
    if not sys.stderr.isatty():
        yield
        return
    start, done, latest = time.monotonic(), threading.Event(), "Starting"

    def update(share: float | None, doing: str) -> None:
        nonlocal latest
        if doing:
            latest = doing if share is None else f"{doing}, {share:.0%}"

    def tick() -> None:
        if done.wait(PROGRESS_DELAY):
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
    """Overwrites the last line, padding with spaces, as some consoles lack escape codes."""
    with _drawing:
        _write(f"\r{line:{WIDTH}.{WIDTH}}\r")


def _write(text: str) -> None:
    # This bypasses sys.stderr's buffer, which may be in use when a signal arrives. It fails if the
    # terminal has been closed.
    with suppress(OSError):
        os.write(sys.stderr.fileno(), text.encode())
