"""The model for other programs: as JSON, and in scikit-learn."""

from typing import Any

from algorithms.core.steps import Array
from algorithms.losses import ABSOLUTE

from ..core.view import Estimator
from .setup import Setup


def describe(setup: Setup, theta: Array) -> dict[str, Any]:
    problem, basis, target = setup.problem, setup.basis, setup.target
    model = {
        "kind": setup.model,
        "inputs": setup.feature_names,
        **_weights(setup, basis.in_data_units(theta)),
        "loss": setup.objective.at(theta).loss,
        "rate": setup.rate,
        "largest_stable_rate": setup.stable_rate,
        "best_fit": target and _weights(setup, target.basis.in_data_units(target.weights)),
    }
    if problem.plan.standardise:
        scaling = {"mean": basis.shift.tolist(), "sd": basis.scale.tolist()}
        model["standardised"] = _weights(setup, theta.reshape(-1, setup.width)) | scaling
    if setup.model == "logistic":
        model |= {"positive": problem.classes[setup.plus], "threshold": setup.settings["threshold"]}
    elif setup.model == "softmax":
        model["classes"] = problem.classes
    return model


def _weights(setup: Setup, rows: Array) -> dict[str, Any]:
    weights = rows if setup.model == "softmax" else rows[0]
    return {"w": weights[..., 1:].tolist(), "b": weights[..., 0].tolist()}


def estimator(setup: Setup, converged: bool) -> Estimator | None:
    model = _regressor(setup) if setup.model == "linear" else _classifier(setup)
    if model is None:
        return None
    imports = [f"from sklearn.linear_model import {model.partition('(')[0]}"]
    if (degree := setup.settings["degree"]) > 1:
        scaler = ["StandardScaler"] * setup.problem.plan.standardise
        imports += [
            "from sklearn.pipeline import make_pipeline",
            f"from sklearn.preprocessing import {', '.join(['PolynomialFeatures', *scaler])}",
        ]
        stages = [f"PolynomialFeatures({degree}, include_bias=False)", *(f"{s}()" for s in scaler)]
        model = f"make_pipeline({', '.join(stages)}, {model})"
    if setup.model == "logistic" and (threshold := setup.settings["threshold"]) != 0.5:
        imports.append("from sklearn.model_selection import FixedThresholdClassifier")
        model = (
            f"FixedThresholdClassifier({model}, threshold={threshold!r}, pos_label={setup.plus})"
        )
    caveat = (
        "scikit-learn goes on to the minimum, which this run did not reach, so they may differ."
    )
    return Estimator(imports, model, "" if converged else caveat)


def _regressor(setup: Setup) -> str | None:
    penalty, half = setup.objective.penalty, setup.objective.strength / 2
    if setup.objective.loss is ABSOLUTE:
        return None if penalty == "l2" else f"QuantileRegressor(quantile=0.5, alpha={half!r})"
    return {
        "none": "LinearRegression()",
        "l2": f"Ridge(alpha={half * len(setup.points)!r})",
        "l1": f"Lasso(alpha={half!r}, tol=1e-10, max_iter=100_000)",
    }[penalty]


def _classifier(setup: Setup) -> str:
    penalty, strength = setup.objective.penalty, setup.objective.strength
    if setup.model == "softmax" and len(setup.problem.classes) == 2 and penalty == "l2":
        # Two classes share what scikit-learn holds in one vector, which halves the penalty.
        strength /= 2
    C = repr(1 / (strength * len(setup.points))) if strength else "np.inf"
    lasso = ', l1_ratio=1, solver="saga"' * (penalty == "l1")
    return f"LogisticRegression(C={C}{lasso}, tol=1e-10, max_iter=100_000)"
