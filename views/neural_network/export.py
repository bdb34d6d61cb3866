"""The model for other programs: as JSON, and in scikit-learn."""

from typing import Any

from algorithms.core.steps import Array
from algorithms.neural_network import mean_loss

from ..core.view import Estimator
from .setup import Setup

PREPROCESSING = "from sklearn.preprocessing import"
EXPANSIONS = {
    "product": "PolynomialFeatures(2, interaction_only=True, include_bias=False)",
    "squares": "FunctionTransformer(lambda X: np.hstack([X, X**2]))",
    "quadratic": "PolynomialFeatures(2, include_bias=False)",
}


def describe(setup: Setup, theta: Array) -> dict[str, Any]:
    problem, network = setup.problem, setup.network
    model: dict[str, Any] = {
        "inputs": setup.names_from(list(problem.names)),
        "activation": network.activation.name,
        "output": {0: "linear", 2: "sigmoid"}.get(len(problem.classes), "softmax"),
        "layers": [{"w": W.tolist(), "b": b[:, 0].tolist()} for b, W in network.layers(theta)],
        "loss": mean_loss(setup.training, theta) + float(setup.training.cost(theta)),
    }
    if problem.classes:
        model["classes"] = problem.classes
    if problem.plan.standardise:
        model["standardised"] = {"mean": problem.shift.tolist(), "sd": problem.scale.tolist()}
    if setup.scales_target:
        model["target"] = {"mean": setup.y_shift, "sd": setup.y_scale}
    return model


def estimator(setup: Setup) -> Estimator | None:
    if setup.training.penalty == "l1":
        return None
    settings, kind = setup.settings, "MLPClassifier" if setup.problem.classes else "MLPRegressor"
    arguments = ", ".join(f"{name}={value!r}" for name, value in _arguments(setup).items())
    imports, model = [f"from sklearn.neural_network import {kind}"], f"{kind}({arguments})"
    if expansion := EXPANSIONS.get(settings["extra"]):
        imports += [
            "from sklearn.pipeline import make_pipeline",
            f"{PREPROCESSING} {expansion.partition('(')[0]}",
        ]
        model = f"make_pipeline({expansion}, {model})"
    if setup.scales_target:
        imports += [
            "from sklearn.compose import TransformedTargetRegressor",
            f"{PREPROCESSING} StandardScaler",
        ]
        model = f"TransformedTargetRegressor({model}, transformer=StandardScaler())"
    differences = {
        "shuffles its own batches": setup.updates_per_epoch > 1,
        "draws its own starting weights": bool(settings["start"]),
        "orders the features differently": settings["extra"] == "quadratic",
        "adds Adam's small constant in another place": settings["optimiser"] == "adam",
    }
    found = " and ".join(text for text, applies in differences.items() if applies)
    return Estimator(imports, model, found and f"scikit-learn {found}, so the two may drift apart.")


def _arguments(setup: Setup) -> dict[str, Any]:
    settings, training = setup.settings, setup.training
    batch = min(settings["batch"] or training.rows, training.rows)
    # scikit-learn halves the squared error. Adam's steps do not depend on the loss's scale.
    adam, factor = settings["optimiser"] == "adam", training.loss.factor
    solver = {"solver": "adam", "beta_1": settings["beta"]}
    if not adam:
        momentum = settings["beta"] if settings["optimiser"] == "momentum" else 0.0
        solver = {"solver": "sgd", "momentum": momentum, "nesterovs_momentum": False}
    return {
        "hidden_layer_sizes": setup.network.widths[1:-1],
        "activation": settings["activation"].replace("sigmoid", "logistic"),
        **solver,
        "learning_rate_init": settings["rate"] * (1 if adam else factor),
        "alpha": training.strength * batch / factor,
        "batch_size": batch,
        "max_iter": settings["epochs"],
        "n_iter_no_change": settings["epochs"],
        "random_state": settings["seed"],
    }
