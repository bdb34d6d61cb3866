"""Finds the facts that a challenge names."""

from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Stop
from chalkstep.contract.challenges import Trial
from chalkstep.contract.page import Page
from chalkstep.contract.predicting import AnyPredictor
from chalkstep.running.catalogue import VIEWS

Measure = Callable[[Trial[Any]], float]


def measured(page: Page, trial: Trial[Any], fact: str) -> float:
    """Returns a fact from the page's measures.py, from those that pages share, or else from the
    last step."""
    if measure := _own_measures(page).get(fact) or SHARED.get(fact):
        return float(measure(trial))
    return float(trial.view.facts(trial.view.last)[fact].value)


@cache
def _own_measures(page: Page) -> Mapping[str, Measure]:
    module = f"{VIEWS}.{page.name}.measures"
    return vars(import_module(module)) if find_spec(module) else {}


def _mistakes(view: AnyPredictor, X: Array, y: Array) -> int:
    return int(np.count_nonzero(view.predict(view.last.model, X) != y))


SHARED: Mapping[str, Measure] = {
    "converged": lambda trial: trial.view.trace.stop is Stop.CONVERGED,
    "points": lambda trial: len(trial.view.problem.table),
    "added": lambda trial: len(trial.view.problem.table) - len(trial.start.problem.table),
    "classes": lambda trial: len(np.unique(trial.view.problem.y)),
    "wrong": lambda trial: _mistakes(trial.view, trial.view.problem.X, trial.view.problem.y),
    "test_wrong": lambda trial: _mistakes(
        trial.view, trial.view.problem.X_test, trial.view.problem.y_test
    ),
}
