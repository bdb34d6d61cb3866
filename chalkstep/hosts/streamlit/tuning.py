"""Tunes the process for many users, whose requests have threads of their own."""

import ctypes
import gc
import math
import mmap
import platform
import sys
from pathlib import Path

M_ARENA_MAX = -8
GROWTH_BETWEEN_TRIMS = 100_000_000
HAS_GLIBC = platform.libc_ver()[0] == "glibc"


def switch_threads_sooner() -> None:
    """Shortens Python's switch interval.

    Each time that numpy releases the interpreter's lock, a small request waits that long to get it
    back from a large one.
    """
    sys.setswitchinterval(0.001)


def spare_memory() -> None:
    """Makes the garbage collector run less often, and makes all threads share one heap."""
    # A film is tens of thousands of short-lived objects. By default, the collector would take a
    # fifth of its time, mostly in walking the modules that have just been imported.
    gc.freeze()
    gc.set_threshold(10_000, 5, 5)
    if HAS_GLIBC:
        # With a heap for each thread, the next run cannot reuse what one frees, so memory grows.
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


class MemoryTrimmer:
    """Returns memory to the system whenever the process has grown by much.

    A run that has left the cache often has reference cycles, so it needs the garbage collector.
    glibc also keeps freed pieces that the next job cannot use.
    """

    def __init__(self) -> None:
        # The least that the process has held since the last trim.
        self._least = math.inf

    def trim_if_grown(self) -> None:
        if not HAS_GLIBC:
            return
        resident = _resident_bytes()
        self._least = min(self._least, resident)
        if resident > self._least + GROWTH_BETWEEN_TRIMS:
            gc.collect()
            ctypes.CDLL(None).malloc_trim(0)
            self._least = _resident_bytes()


def _resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE
