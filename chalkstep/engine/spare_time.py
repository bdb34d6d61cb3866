"""An allowance of time for work that nobody is waiting for yet."""

import time
from collections.abc import Iterator
from contextlib import contextmanager


class SpareTime:
    """A budget of time for frames that nobody has asked for yet. It grows by `share` of each
    second, up to `most` seconds. One user never spends it all, and a class that does cannot take
    more than that share from the work that it is waiting for."""

    def __init__(self, share: float, most: float) -> None:
        self.share, self.most = share, most
        self._left, self._counted = most, time.monotonic()

    def __bool__(self) -> bool:
        now = time.monotonic()
        self._left = min(self.most, self._left + self.share * (now - self._counted))
        self._counted = now
        return self._left > 0

    @contextmanager
    def spent(self) -> Iterator[None]:
        start = time.monotonic()
        try:
            yield
        finally:
            self._left = max(-self.most, self._left - (time.monotonic() - start))
