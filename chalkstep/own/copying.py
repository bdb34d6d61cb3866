"""Copies what a generator yields, since its next line may change that in place."""

import pickle
from collections.abc import Callable
from typing import Any

import cloudpickle
import numpy as np

from chalkstep.algorithms.core.steps import Array


class Copier:
    """A value that has not changed since it was last copied under its name gets the same copy.
    `size` is the bytes of all the copies."""

    def __init__(self) -> None:
        self.size = 0
        self._arrays: dict[object, Array] = {}
        self._function: tuple[object, Callable[..., Any]] | None = None

    def array(self, name: object, array: Array) -> Array:
        kept = self._arrays.get(name)
        if kept is None or kept.dtype != array.dtype or not np.array_equal(kept, array):
            self._arrays[name] = array.copy()
            self.size += array.nbytes
        return self._arrays[name]

    def function(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Returns the function with its own copy of each variable that it uses."""
        buffers: list[pickle.PickleBuffer] = []
        code = cloudpickle.dumps(function, protocol=5, buffer_callback=buffers.append)
        arrays = [self.array(n, np.asarray(one.raw())) for n, one in enumerate(buffers)]
        identity = code, [*map(id, arrays)]
        if not self._function or self._function[0] != identity:
            self._function = identity, pickle.loads(code, buffers=arrays)
            self.size += len(code)
        return self._function[1]
