"""Tunes the process for many users, whose requests have threads of their own."""

import ctypes
import gc
import platform

M_ARENA_MAX = -8


def tune() -> None:
    # A film is tens of thousands of short-lived objects. By default, the collector would take a
    # fifth of its time, mostly in walking the modules that have just been imported.
    gc.freeze()
    gc.set_threshold(10_000, 5, 5)
    if platform.libc_ver()[0] == "glibc":
        # With a heap for each thread, what one run frees is no use to the next, and memory creeps.
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
