"""The ways in which a student's own code may keep a mixture, and the conventions it may follow."""

from collections.abc import Iterator
from itertools import permutations
from typing import get_args

import numpy as np

from chalkstep.algorithms.numerics.covariances import Covariance, variances_of
from chalkstep.contract import Facts, State, states_of
from chalkstep.settings import Settings

from .facts import PARAMETERS
from .settings import MixtureSettings


def mixture_states(facts: Facts, settings: MixtureSettings) -> list[State]:
    return [way for state in states_of(facts, *PARAMETERS) for way in _ways(state, settings)]


def _ways(state: State, settings: MixtureSettings) -> Iterator[State]:
    """Gives the parts in every order, and with each form that the spreads may take."""
    weights, means, covariances = (np.asarray(state.parts[name]) for name in PARAMETERS)
    variances, shape = variances_of(covariances), settings.covariance
    spreads = [("covariances", covariances, "")]
    if shape != "full" or variances.shape[1] == 1:
        variances = variances[:, 0] if shape == "spherical" else variances
        spreads += [
            ("covariances", variances, ""),
            ("variances", variances, ""),
            ("sigma", np.sqrt(variances), "The spreads are standard deviations."),
        ]
    for name, spread, remark in spreads:
        for order in permutations([("weights", weights), ("means", means), (name, spread)]):
            yield State(dict(order), f"{remark} {state.remark}".strip())
    if settings.learn == "means":
        yield State({"means": means}, state.remark)


def other_conventions(settings: MixtureSettings, width: int) -> Iterator[tuple[Settings, str]]:
    if settings.learn == "all":
        yield {"learn": "means"}, "the weights and variances were known"
    for shape in get_args(Covariance):
        if width > 1 and shape != settings.covariance:
            yield {"covariance": shape}, f"the covariances were {shape}"
