"""The usual ways to write a linear model down."""

import numpy as np
from numpy.typing import ArrayLike

from .abilities import State

STANDARDISED = "These are for standardised columns."
IN_DATA_UNITS = "These are in the data's own units."


def linear_states(weights: ArrayLike, bias: ArrayLike, remark: str = "") -> list[State]:
    w, b = np.asarray(weights), np.asarray(bias)
    states = [State({"w": w, "b": b}, remark), State({"b": b, "w": w}, remark)]
    if w.ndim == 2:
        states.append(State({"w": w.T, "b": b}, f"w has a column for each class. {remark}".strip()))
    for where, parts in (("first", [b[..., None], w]), ("last", [w, b[..., None]])):
        theta = np.concatenate(parts, axis=-1)
        states.append(State({"theta": theta}, f"θ has the bias {where}. {remark}".strip()))
    return states
