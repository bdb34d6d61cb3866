"""Tunes the process for many users, whose requests have threads of their own."""

import ctypes
import gc
import platform
import socket
import sys
from contextlib import suppress

M_ARENA_MAX = -8


def send_without_delay() -> None:
    """Otherwise a reply's body waits 40 ms for its headers to be acknowledged.

    Streamlit makes its socket in a way that asyncio does not know for TCP, and hands it to nobody.
    Connections inherit the option from it.
    """
    for one in gc.get_objects():
        if type(one) is socket.socket:
            with suppress(OSError):
                one.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def switch_threads_sooner() -> None:
    """Each time that numpy lets other threads run, a small request waits this long for its turn."""
    sys.setswitchinterval(0.001)


def spare_memory() -> None:
    # A film is tens of thousands of short-lived objects. By default, the collector would take a
    # fifth of its time, mostly in walking the modules that have just been imported.
    gc.freeze()
    gc.set_threshold(10_000, 5, 5)
    if platform.libc_ver()[0] == "glibc":
        # With a heap for each thread, what one run frees is no use to the next, and memory creeps.
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
