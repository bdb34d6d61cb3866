"""A state as its owner wrote it down: a vector, a tuple of parts, or parts by name."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.contract.states import State
from chalkstep.inputs.dataset import BadInput, excerpt

# Entries that count or describe the updates, and are no part of a state.
BOOKKEEPING = {"step", "kind", "sentence", "epoch", "update", "updates", "round", "row", "loss"}
SYNONYMS = {
    "weights": "w",
    "bias": "b",
    "intercept": "b",
    "alphas": "alpha",
    "centers": "centres",
    "centroids": "centres",
    "pi": "weights",
    "mu": "means",
    "cov": "covariances",
    "var": "variances",
}


@dataclass(frozen=True)
class Given:
    """One state as a student wrote it down. Each piece is flat. It has `names` only if it came with
    them."""

    pieces: tuple[Array, ...]
    names: tuple[str, ...] = ()

    @classmethod
    def read(cls, state: Any) -> "Given":
        if isinstance(state, Mapping):
            named = {
                str(name).casefold(): value
                for name, value in state.items()
                if name not in BOOKKEEPING and not isinstance(value, str)
            }
            return cls(tuple(map(_flat, named.values())), tuple(named))
        return cls(tuple(map(_flat, state if isinstance(state, list | tuple) else [state])))

    @property
    def numbers(self) -> Array:
        return np.concatenate([np.zeros(0), *self.pieces])

    def by_name(self, state: State) -> dict[str, Array] | None:
        """Returns those of the state's parts that this one names: as w, or entry by entry as w_1 or
        w1."""
        parts, names = {}, [n if n in state.parts else SYNONYMS.get(n, n) for n in self.names]
        for name, part in state.parts.items():
            pattern = re.compile(rf"{re.escape(name.casefold())}(\d*)((?:_\d+)*)")
            matches = zip(map(pattern.fullmatch, names), self.pieces, strict=False)
            found = {tuple(map(int, re.findall(r"\d+", m[0]))): p for m, p in matches if m}
            if found:
                parts[name] = np.concatenate([found[place] for place in sorted(found)])
                if parts[name].size != np.size(part):
                    return None
        return parts or None

    def by_position(self, state: State) -> dict[str, Array] | None:
        sizes, own = [np.size(part) for part in state.parts.values()], [*map(len, self.pieces)]
        if sum(own) != sum(sizes):
            return None
        ends = np.cumsum(sizes)[:-1]
        # A piece may be cut into parts, or a part made of pieces, but the two must not straddle.
        cuts, joins = set(ends.tolist()), set(np.cumsum(own)[:-1].tolist())
        if not (cuts <= joins or joins <= cuts):
            return None
        return dict(zip(state.parts, np.split(self.numbers, ends), strict=True))


def _flat(value: Any) -> Array:
    if isinstance(value, Mapping):
        return Given.read(value).numbers
    if isinstance(value, list | tuple):
        return np.concatenate([np.zeros(0), *map(_flat, value)])
    try:
        if value is None or isinstance(value, str):
            raise TypeError
        return np.array(value, float).ravel()
    except (TypeError, ValueError):
        raise BadInput(f"A state must be made of numbers, not {excerpt(repr(value))}.") from None
