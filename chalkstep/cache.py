"""A cache bounded in bytes, in which each value is computed once however many ask for it."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any, Generic, TypeVar, cast
from weakref import WeakSet

from chalkstep.progress import report_progress

Value = TypeVar("Value")
OfText = TypeVar("OfText", bound=Callable[..., Any])
# What an entry takes beside its value.
ENTRY_BYTES = 1000
# In seconds: how often whoever waits for another's work gives a host the chance to stop it.
REPORT_INTERVAL = 0.1
# All the caches together hold no more than this, beside the latest entry.
MOST_IN_ALL = 170_000_000
MOST_TEXTS, LONGEST_TEXT = 2048, 200

_lock = threading.Lock()
_caches: "WeakSet[Cache[Any]]" = WeakSet()


class Cache(Generic[Value]):
    """Work inside Streamlit's own caches can neither show progress nor be cancelled.

    Keys are small: one that held a dataset would keep it alive, uncounted.
    """

    def __init__(self, most_bytes: int, size_of: Callable[[Value], int]) -> None:
        self.most_bytes, self.size_of = most_bytes, size_of
        self._values: OrderedDict[Hashable, tuple[Value, int]] = OrderedDict()
        self._under_way: dict[Hashable, threading.Event] = {}
        self.bytes = 0
        _caches.add(self)

    def get(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        while True:
            with _lock:
                if key in self._values:
                    self._values.move_to_end(key)
                    return self._values[key][0]
                if (done := self._under_way.get(key)) is None:
                    done = self._under_way[key] = threading.Event()
                    break
            # If whoever is computing it is cancelled, one of those waiting takes over.
            while not done.wait(REPORT_INTERVAL):
                report_progress()
        try:
            value = compute()
            self._keep(key, value, self.size_of(value) + ENTRY_BYTES)
            return value
        finally:
            with _lock:
                del self._under_way[key]
            done.set()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._values

    def _keep(self, key: Hashable, value: Value, size: int) -> None:
        with _lock:
            self._values[key] = value, size
            self.bytes += size
            while self.bytes > self.most_bytes and len(self._values) > 1:
                self._drop_oldest()
            others = [cache for cache in _caches if cache is not self]
            while sum(cache.bytes for cache in _caches) - size > MOST_IN_ALL:
                fullest = max(others, key=lambda cache: cache.bytes)
                (fullest if fullest.bytes > self.bytes - size else self)._drop_oldest()

    def _drop_oldest(self) -> None:
        _, (_, size) = self._values.popitem(last=False)
        self.bytes -= size


def cached_if_short(function: OfText) -> OfText:
    """Caches a function of a text, for short texts only. A table's cell may be of any length, and
    must not be kept alive."""
    cached = lru_cache(MOST_TEXTS)(function)

    @wraps(function)
    def either(text: str, *more: Any, **named: Any) -> Any:
        return (cached if len(text) <= LONGEST_TEXT else function)(text, *more, **named)

    return cast(OfText, either)
