"""What an algorithm takes is declared on its signature, and `checked` holds the caller to it.

Tables, columns and lists become arrays. What would give a wrong answer is refused.
"""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Annotated, Any, ParamSpec, TypeVar, get_args, get_origin

import numpy as np

from .steps import Array, Unsuitable

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
# The arguments of one call, by name.
Call = Mapping[str, Any]

MOST_LABELS_NAMED = 4
ANY_DATA = "chalkstep.trace takes words, gaps and any labels."


def checked(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    parameters = inspect.signature(function).parameters
    readers = {
        name: get_args(parameter.annotation)[1]
        for name, parameter in parameters.items()
        if get_origin(parameter.annotation) is Annotated
        and parameter.kind is not parameter.KEYWORD_ONLY
    }

    @wraps(function)
    def call(*positional: Any, **named: Any) -> Any:
        given = dict(zip(parameters, positional, strict=False))
        if len(given) < len(positional) or given.keys() & named:
            # Python's own message says what is wrong with the call.
            return function(*positional, **named)
        given |= named
        present = [name for name in readers if name in given]
        for name in present:
            given[name] = readers[name](given[name], name, given)
        if len(present) > 1 and len({len(given[name]) for name in present}) > 1:
            sizes = " and ".join(f"{name} has {len(given[name]):,}" for name in present)
            raise Unsuitable(f"Each row needs one answer, but {sizes}.")
        return function(**given)  # type: ignore[call-arg]

    return call


def numbers(value: Any, name: str) -> Array:
    """Converts a value to an array of floats, without copying one that already is."""
    try:
        array = np.asarray(value)
        if array.dtype.kind not in "biufO":
            raise TypeError(array.dtype)
        array = np.asarray(array, float)
    except (TypeError, ValueError):
        raise Unsuitable(f"{name} must hold numbers alone, with no gaps. {ANY_DATA}") from None
    if array.size and not (np.isfinite(array.min()) and np.isfinite(array.max())):
        raise Unsuitable(f"{name} has a gap or an infinite number. {ANY_DATA}")
    return array


def table(value: Any, name: str, call: Call) -> Array:
    """Converts a value to a table. A flat list is one column."""
    array = numbers(value, name)
    if array.ndim not in (1, 2):
        raise Unsuitable(f"{name} must have a row for each example, not the shape {array.shape}.")
    return array if array.ndim == 2 else array[:, None]


def queries(value: Any, name: str, call: Call) -> Array:
    """Models are asked at every step, so an array is taken on trust."""
    is_ready = type(value) is np.ndarray and value.dtype.kind == "f"
    return value if is_ready else table(value, name, call)


def vector(value: Any, name: str, call: Call) -> Array:
    return numbers(value, name).reshape(-1)


def signs(value: Any, name: str, call: Call) -> Array:
    y = _column(value, name)
    if not _are_among(y, [-1, 1]) or y.dtype == bool:
        advice = f"Try np.where({name} == the_positive_label, 1, -1)."
        raise _refusal(y, name, "−1 and +1", advice)
    return np.asarray(y, int)


def class_numbers(value: Any, name: str, call: Call) -> Array:
    """Checks class numbers. If the call does not say how many classes there are, none may be
    skipped."""
    y = _column(value, name)
    count = call.get("classes") or len(set(y.tolist()))
    if not _are_among(y, range(count)):
        advice = f"Try np.unique({name}, return_inverse=True)[1]."
        raise _refusal(y, name, f"class numbers from 0 to {count - 1}", advice)
    return np.asarray(y, int)


def answers(value: Any, name: str, call: Call) -> Array:
    """Class numbers or, where the call has no classes, amounts."""
    classes = {"linear": 0, "logistic": 2}.get(call.get("model", ""), call.get("classes"))
    if classes == 0:
        return numbers(_column(value, name), name)
    return class_numbers(value, name, {"classes": classes})


def _column(value: Any, name: str) -> Array:
    y = np.asarray(value)
    if y.ndim != 1 and y.shape[1:] != (1,):
        raise Unsuitable(f"{name} must be one column, not of the shape {y.shape}.")
    return y.reshape(-1)


def _are_among(y: Array, allowed: Any) -> bool:
    return set(y.tolist()) <= set(allowed)


def _refusal(y: Array, name: str, wanted: str, advice: str) -> Unsuitable:
    labels = sorted(set(map(repr, y.tolist())))
    found = ", ".join(labels[:MOST_LABELS_NAMED])
    if len(labels) > MOST_LABELS_NAMED:
        found += ", …"
    return Unsuitable(f"{name} must hold {wanted}, but it has {found}. {advice} {ANY_DATA}")


Table = Annotated[Array, table]
Queries = Annotated[Array, queries]
Vector = Annotated[Array, vector]
Signs = Annotated[Array, signs]
ClassNumbers = Annotated[Array, class_numbers]
Answers = Annotated[Array, answers]
