"""A mixture for other programs: as JSON, and as a student's code may keep it."""

from collections.abc import Iterator
from itertools import permutations
from typing import Any, get_args

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.gaussian_mixture import Collapsed, Mixture, Scored
from chalkstep.algorithms.numerics.covariances import Covariance, variances_of
from chalkstep.contract.states import IN_DATA_UNITS, STANDARDISED, State
from chalkstep.settings.typed import Settings

from .components import Components
from .rivals import bic


def parameters(model: Mixture) -> dict[str, Array]:
    return {"weights": model.weights, "means": model.means, "covariances": model.covariances}


def described(components: Components, settings: Settings, last: Scored) -> dict[str, Any]:
    log_likelihood, shape = components.log_likelihood(last), settings["covariance"]
    fitted = parameters(components.in_data_units(last.model))
    description = {
        "inputs": components.problem.names,
        "k": components.k,
        "covariance": shape,
        "log_likelihood": log_likelihood,
        **{name: part.tolist() for name, part in fitted.items()},
        "sizes": np.bincount(
            components.sharing(last.model).members, minlength=components.k
        ).tolist(),
        "rounds": last.round,
    }
    if isinstance(last, Collapsed):
        return description | {"collapsed": last.component + 1}
    if settings["learn"] == "all":
        description["bic"] = bic(log_likelihood, components.X, components.k, shape)
    return description


def states(components: Components, model: Mixture, settings: Settings) -> list[State]:
    if not components.problem.plan.standardise:
        return [*_ways(model, settings, "")]
    in_data_units = components.in_data_units(model)
    return [*_ways(model, settings, STANDARDISED), *_ways(in_data_units, settings, IN_DATA_UNITS)]


def _ways(model: Mixture, settings: Settings, units: str) -> Iterator[State]:
    variances, shape = variances_of(model.covariances), settings["covariance"]
    spreads = [("covariances", model.covariances, "")]
    if shape != "full" or variances.shape[1] == 1:
        variances = variances[:, 0] if shape == "spherical" else variances
        spreads += [
            ("covariances", variances, ""),
            ("variances", variances, ""),
            ("sigma", np.sqrt(variances), "The spreads are standard deviations."),
        ]
    for name, spread, remark in spreads:
        parts = [("weights", model.weights), ("means", model.means), (name, spread)]
        for order in permutations(parts):
            yield State(dict(order), f"{remark} {units}".strip())
    if settings["learn"] == "means":
        yield State({"means": model.means}, units)


def other_books(settings: Settings, width: int) -> Iterator[tuple[Settings, str]]:
    if settings["learn"] == "all":
        yield {"learn": "means"}, "the weights and variances were known"
    for shape in get_args(Covariance):
        if width > 1 and shape != settings["covariance"]:
            yield {"covariance": shape}, f"the covariances were {shape}"
