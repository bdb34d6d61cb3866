"""Reads a yielded dict as a step."""

import math
import reprlib
from collections.abc import Mapping
from types import CodeType
from typing import Any, NamedTuple

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.preparing.problem import Problem

from .copying import Copier
from .model import Model, OwnPredictor, weights_shape

MOST_CENTRES, ROWS_TRIED = 100, 8
SPELLINGS = {"centers": "centres"}
RINGED = ("row", "rows")
Value = bool | int | float | str | Array


class Place(NamedTuple):
    """A line of the user's file, and the function that it is in."""

    code: CodeType
    line: int


class Yielded(Step[Model]):
    """`values` are all but the sentence and `predict`. The `ringed` are training rows, by name."""

    place: Place
    values: Mapping[str, Value]
    ringed: Mapping[str, Array]
    say: str

    @property
    def rows(self) -> Array:
        return np.unique(np.concatenate([np.zeros(0, int), *self.ringed.values()]))


class Failed(Step[Model]):
    place: Place
    error: str


class Reader:
    """What cannot be drawn is still listed, and one of the `remarks` says why."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.copier, self.model = problem, Copier(), Model()
        self.remarks: dict[str, None] = {}
        # Whether each `predict` has stayed between 0 and 1, on the rows that it was tried on.
        self.gives_shares = True

    def step(self, yielded: Mapping[Any, Any], place: Place) -> Yielded:
        given = {str(name): value for name, value in yielded.items() if value is not None}
        say, predict = str(given.pop("say", "")), given.pop("predict", None)
        values = {name: self._copied(name, value) for name, value in given.items()}
        latest: dict[str, Any] = {}
        for name, value in values.items():
            part = SPELLINGS.get(name, name)
            if part in ("w", "b", "centres", "clusters") and self._fits(part, value):
                latest[part] = self.copier.array(name, np.asarray(value))
        if callable(predict):
            latest["rule"] = self._rule(self.copier.function(predict))
        elif predict is not None:
            self.remarks["predict is not drawn, as it must be a function of X."] = None
        self.model = self.model.changed(**latest)
        named = ((name, self._rows(name, values[name])) for name in RINGED if name in values)
        ringed = {name: rows for name, rows in named if rows is not None}
        return Yielded(self.model, place, values, ringed, say)

    def _copied(self, name: str, value: Any) -> Value:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, bool | float | str) or (isinstance(value, int) and abs(value) < 2**63):
            return value
        try:
            array = np.asarray(sorted(value) if isinstance(value, set | frozenset) else value)
        except (TypeError, ValueError):
            return reprlib.repr(value)
        if array.dtype.kind not in "biuf":
            return reprlib.repr(value)
        return self.copier.array(name, array) if array.ndim else array.item()

    def _rule(self, function: Any) -> OwnPredictor:
        if self.model.rule and self.model.rule.function is function:
            return self.model.rule
        rule = OwnPredictor.of(function, self.problem.X)
        self.gives_shares &= are_shares(rule(self.problem.X[:ROWS_TRIED]))
        return rule

    def _fits(self, name: str, value: Value) -> bool:
        (points, inputs), weights = self.problem.X.shape, weights_shape(self.problem)
        shape = tuple(length for length in np.shape(value) if length != 1)
        if name == "w":
            fits = shape == tuple(length for length in weights if length != 1)
            needs = f"an array of shape {weights}, with any bias apart, as b"
        elif name == "b":
            fits, needs = shape in ((), weights[:-1]), "one number, or one for each row of w"
        elif name == "centres":
            is_table = np.shape(value)[-1:] == (inputs,) or inputs == 1
            fits = is_table and len(shape) <= 2 and math.prod(shape) <= MOST_CENTRES * inputs
            needs = f"up to {MOST_CENTRES} rows, each with a number for every column of X"
        else:
            fits = np.shape(value) == (points,) and _are_whole(value)
            needs = "a whole number for each row of X"
        if name == "centres" and not isinstance(value, str) and np.isnan(value).any():
            self.remarks["A centre is NaN, as an empty cluster's mean is, so is not drawn."] = None
        if isinstance(value, str) or not fits:
            self.remarks[f"{name} is not drawn, as it must be {needs}."] = None
            return False
        return True

    def _rows(self, name: str, value: Value) -> Array | None:
        rows, points = np.ravel(value), len(self.problem.X)
        if rows.dtype == bool and len(rows) == points:
            return np.flatnonzero(rows)
        if rows.dtype != bool and _are_whole(rows) and ((rows >= 0) & (rows < points)).all():
            return rows.astype(int)
        self.remarks[f"{name} is not ringed, as it must index X, from 0 to {points - 1:,}."] = None
        return None


def are_shares(scores: Array) -> bool:
    return not ((scores < 0) | (scores > 1)).any()


def _are_whole(value: Value) -> bool:
    array = np.asarray(value)
    return array.dtype.kind != "U" and bool(((abs(array) < 2**53) & (array // 1 == array)).all())
