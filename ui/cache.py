"""A cache bounded in bytes, in which each value is computed once however many ask for it."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar

from views.core.progress import report_progress

Value = TypeVar("Value")


class Cache(Generic[Value]):
    """Work inside Streamlit's own caches can neither show progress nor be cancelled."""

    def __init__(self, most_bytes: int, size_of: Callable[[Value], int]) -> None:
        self.most_bytes, self.size_of = most_bytes, size_of
        self._values: OrderedDict[str, tuple[Value, int]] = OrderedDict()
        self._under_way: dict[str, threading.Event] = {}
        self._lock = threading.Lock()

    @property
    def bytes(self) -> int:
        return sum(size for _, size in self._values.values())

    def get(self, key: str, compute: Callable[[], Value]) -> Value:
        while True:
            with self._lock:
                if key in self._values:
                    self._values.move_to_end(key)
                    return self._values[key][0]
                if (done := self._under_way.get(key)) is None:
                    done = self._under_way[key] = threading.Event()
                    break
            # If whoever is computing it is cancelled, one of those waiting takes over.
            while not done.wait(0.2):
                report_progress()
        try:
            value = compute()
            self._keep(key, value, self.size_of(value))
            return value
        finally:
            with self._lock:
                del self._under_way[key]
            done.set()

    def _keep(self, key: str, value: Value, size: int) -> None:
        with self._lock:
            self._values[key] = value, size
            excess = self.bytes - self.most_bytes
            while excess > 0 and len(self._values) > 1:
                excess -= self._values.popitem(last=False)[1][1]
