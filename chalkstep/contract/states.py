"""The ways in which a student's own code may keep the state that a run updates."""

from collections.abc import Iterator, Mapping

import numpy as np

from chalkstep.algorithms.core.steps import Array, Record

from .facts import Facts

STANDARDISED = "These are for standardised columns."
IN_DATA_UNITS = "These are in the data's own units."


class State(Record):
    """One way to write down what an update changes. The `remark` says which, if it is not plain."""

    parts: Mapping[str, Array | float]
    remark: str = ""


def states_of(facts: Facts, *names: str) -> list[State]:
    """Returns these facts as a state. A standardised run has one in each kind of units."""
    in_data = {name: facts[name].value for name in names}
    if all(facts[name].standardised is None for name in names):
        return [State(in_data)]
    as_worked = {name: facts[name].as_worked for name in names}
    return [State(as_worked, STANDARDISED), State(in_data, IN_DATA_UNITS)]


def linear_states(facts: Facts, without_bias: str = "") -> list[State]:
    """Returns the usual ways to write the facts w and b. If the model has no bias, the weights
    alone come first, under the name `without_bias`."""
    in_units = states_of(facts, "w", "b")
    states = [way for state in in_units for way in _arrangements(state)]
    if without_bias:
        states.insert(
            0, State({without_bias: np.asarray(facts["w"].as_worked)}, in_units[0].remark)
        )
    return states


def _arrangements(state: State) -> Iterator[State]:
    w, b, remark = np.asarray(state.parts["w"]), np.asarray(state.parts["b"]), state.remark
    yield State({"w": w, "b": b}, remark)
    yield State({"b": b, "w": w}, remark)
    if w.ndim == 2:
        yield State({"w": w.T, "b": b}, f"w has a column for each class. {remark}".strip())
    for where, parts in (("first", [b[..., None], w]), ("last", [w, b[..., None]])):
        theta = np.concatenate(parts, axis=-1)
        yield State({"theta": theta}, f"θ has the bias {where}. {remark}".strip())
