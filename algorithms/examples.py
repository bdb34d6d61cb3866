"""Labelled rows, and the encoding that is learnt from them."""

from dataclasses import replace

import numpy as np

from .core.steps import Array, Record

MADE_UP = -1


class Examples(Record):
    """`rows` says where each came from, or MADE_UP. Word columns hold codes. With `classes` = 0,
    `y` holds amounts."""

    X: Array
    y: Array
    rows: Array
    classes: int
    is_word: tuple[bool, ...]

    def __len__(self) -> int:
        return len(self.y)

    @property
    def groups(self) -> Array:
        """What a split is stratified by."""
        return self.y if self.classes else np.zeros(len(self), int)

    @property
    def numeric(self) -> Array:
        return np.flatnonzero(np.logical_not(self.is_word))

    def taking(self, places: Array) -> "Examples":
        return replace(self, X=self.X[places], y=self.y[places], rows=self.rows[places])


class Encoding(Record):
    """One-hot columns for the `words` of each word column, and then (x − shift) / scale.
    A word that was not seen in training is 0 in every column."""

    words: tuple[Array | None, ...]
    shift: Array | float = 0.0
    scale: Array | float = 1.0

    def __call__(self, X: Array) -> Array:
        columns = [
            column[:, None] if words is None else column[:, None] == words
            for column, words in zip(X.T, self.words, strict=True)
        ]
        return np.asarray((np.hstack(columns) - self.shift) / self.scale)


def learn_encoding(training: Examples, standardise: bool, keep_codes: bool = False) -> Encoding:
    """With `keep_codes`, word columns pass through untouched, for a model that takes words."""
    columns = zip(training.X.T, training.is_word, strict=True)
    words = tuple(_dictionary(x) if is_word and not keep_codes else None for x, is_word in columns)
    if not standardise:
        return Encoding(words)
    X, is_code = Encoding(words)(training.X), training.is_word if keep_codes else False
    return Encoding(words, np.where(is_code, 0, X.mean(axis=0)), np.where(is_code, 1, spreads(X)))


def spreads(X: Array) -> Array:
    """Each column's standard deviation, or 1 where it is constant."""
    return np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1.0)


def _dictionary(codes: Array) -> Array:
    """A two-valued column needs only one input: the second would repeat it."""
    words = np.unique(codes)
    return words[1:] if len(words) == 2 else words
