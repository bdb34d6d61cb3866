"""Labelled rows, and the encoding that is learnt from them."""

from dataclasses import replace

import numpy as np

from ..core.steps import Array, Record
from ..numerics.rounding import mean_of, spreads_of, zero_if_tiny
from .gaps import filled, medians

MADE_UP = -1


class Examples(Record):
    """Some rows `X` with their answers `y`, which are amounts if `classes` is 0.

    `rows` has the place that each came from, or MADE_UP. Word columns hold codes, a column of
    messages holds their tokens, and a gap is NaN. Of two classes, a model with a single score
    gives it to the `positive` one.
    """

    X: Array
    y: Array
    rows: Array
    classes: int
    is_word: tuple[bool, ...]
    positive: int = 1

    def __len__(self) -> int:
        return len(self.y)

    @property
    def groups(self) -> Array:
        """The group of each row, by which a split is stratified."""
        return self.y if self.classes else np.zeros(len(self), int)

    @property
    def numeric(self) -> Array:
        return np.flatnonzero(np.logical_not(self.is_word))

    @property
    def holds_messages(self) -> bool:
        return bool(self.X.dtype == object)

    @property
    def without_gaps(self) -> "Examples":
        """These examples, with each gap filled by their own median."""
        return replace(self, X=learn_encoding(self, standardise=False, keep_codes=True)(self.X))

    def taking(self, places: Array) -> "Examples":
        return replace(self, X=self.X[places], y=self.y[places], rows=self.rows[places])


class Encoding(Record):
    """Turns rows into a model's inputs. It puts the `fills` in any gaps, makes one-hot columns
    for the `words` of each word column, and then takes (x − shift) / scale. A word that was not
    seen in training is 0 in every column."""

    words: tuple[Array | None, ...]
    shift: Array | float = 0.0
    scale: Array | float = 1.0
    fills: Array | None = None

    @property
    def width(self) -> int:
        return sum(1 if words is None else len(words) for words in self.words)

    @property
    def standardises(self) -> bool:
        return isinstance(self.scale, np.ndarray)

    def __call__(self, X: Array) -> Array:
        if self.fills is not None:
            X = filled(X, np.isnan(X), self.fills)
        if any(words is not None for words in self.words):
            columns = zip(X.T[:, :, None], self.words, strict=True)
            X = np.hstack([x if words is None else x == words for x, words in columns], dtype=float)
        if not self.standardises:
            return X
        Z = zero_if_tiny(X - self.shift, np.minimum(np.abs(self.shift), 1e3 * self.scale))
        Z /= self.scale
        return Z


def learn_encoding(training: Examples, standardise: bool, keep_codes: bool = False) -> Encoding:
    """Returns the encoding that these rows give. With `keep_codes`, word columns pass through
    untouched, for a model that takes words."""
    columns = zip(training.X.T, training.is_word, strict=True)
    words = tuple(_dictionary(x) if is_word and not keep_codes else None for x, is_word in columns)
    fills = None if training.holds_messages else medians(training.X, np.isnan(training.X))
    unscaled = Encoding(words, fills=fills)
    if not standardise:
        return unscaled
    X, is_code = unscaled(training.X), training.is_word if keep_codes else False
    shift, scale = np.where(is_code, 0, mean_of(X)), np.where(is_code, 1, spreads_of(X))
    return replace(unscaled, shift=shift, scale=scale)


def _dictionary(codes: Array) -> Array:
    """Returns the words that get an input. Of two, one is enough, as the other would repeat it."""
    words = np.unique(codes)
    return words[1:] if len(words) == 2 else words
