"""The model for other programs: as JSON, and in scikit-learn."""

from collections.abc import Iterator
from typing import Any

from chalkstep.algorithms.core.steps import Array, Stop
from chalkstep.algorithms.neural_network.backpropagation import mean_loss
from chalkstep.contract.learner import Estimator
from chalkstep.vocabulary.literals import array
from chalkstep.vocabulary.text import listed

from .setup import Setup
from .verdict import Verdict

PREPROCESSING = "from sklearn.preprocessing import"
PRODUCTS = "PolynomialFeatures(2, interaction_only=True, include_bias=False)"
EXPANSIONS = {
    "product": PRODUCTS,
    "squares": "FunctionTransformer(lambda X: np.hstack([X, X**2]))",
    "quadratic": f"make_union({PRODUCTS}, FunctionTransformer(np.square))",
}


def describe(setup: Setup, theta: Array) -> dict[str, Any]:
    problem, network = setup.problem, setup.network
    model: dict[str, Any] = {
        "inputs": setup.names_from(list(problem.names)),
        "activation": network.activation.name,
        "output": setup.scoring.output,
        "layers": [{"w": W.tolist(), "b": b[:, 0].tolist()} for b, W in network.layers(theta)],
        "loss": mean_loss(setup.training, theta) + float(setup.training.cost(theta)),
    }
    if problem.classes:
        model["classes"] = problem.classes
    if setup.further:
        model["targets"] = setup.unit_names(network.depth)
    if setup.pair:
        model["positive"] = problem.classes[problem.plus]
    if problem.plan.standardise:
        model["standardised"] = {"mean": problem.shift.tolist(), "sd": problem.scale.tolist()}
    if setup.scales_target:
        model["target"] = {"mean": setup.y_shift, "sd": setup.y_scale}
    return model


def estimator(verdict: Verdict) -> Estimator | None:
    """scikit-learn trains the network where it would take the page's steps. Elsewhere, it is
    given the page's weights."""
    setup, obstacles = verdict.setup, _obstacles(verdict)
    squares_classes = setup.problem.classes and setup.scoring.is_squared
    if setup.squashes_amounts or squares_classes or setup.further:
        return None
    kind = "MLPClassifier" if setup.problem.classes else "MLPRegressor"
    chosen = _shape(setup) | ({"max_iter": 1} if obstacles else _arguments(verdict))
    arguments = ", ".join(f"{name}={value!r}" for name, value in chosen.items())
    imports = ["import warnings", "from sklearn.exceptions import ConvergenceWarning"]
    imports.append(f"from sklearn.neural_network import {kind}")
    model, network = f"{kind}({arguments})", "model"
    if setup.scales_target:
        imports += [
            "from sklearn.compose import TransformedTargetRegressor",
            f"{PREPROCESSING} StandardScaler",
        ]
        network += ".regressor_"
    if expansion := EXPANSIONS.get(setup.settings["extra"]):
        used = [name for name in ("FunctionTransformer", "PolynomialFeatures") if name in expansion]
        imports += [
            f"from sklearn.pipeline import make_pipeline{', make_union' * (len(used) > 1)}",
            f"{PREPROCESSING} {', '.join(used)}",
        ]
        model, network = f"make_pipeline({expansion}, {model})", f"{network}[-1]"
    if setup.scales_target:
        model = f"TransformedTargetRegressor({model}, transformer=StandardScaler())"
    imports += ["", 'warnings.simplefilter("ignore", ConvergenceWarning)  # the epochs are fixed']
    if not obstacles:
        return Estimator(imports, model, class_order=setup.pair)
    remark = (
        f"scikit-learn {listed(obstacles)}, so it cannot retrace this run. One epoch sets the "
        "network up, and it then takes the weights that the page trained. To train it here "
        "instead, raise max_iter and delete the lines that set coefs_ and intercepts_."
    )
    weights = list(_weights(setup, verdict.last.model, network))
    return Estimator(imports, model, remark, class_order=setup.pair, adjustments=weights)


def _obstacles(verdict: Verdict) -> list[str]:
    setup = verdict.setup
    is_erratic = verdict.stop is Stop.DIVERGED or verdict.trend.ever_rises
    differences = {
        "shuffles its own batches": setup.updates_per_epoch > 1,
        "draws its own starting weights": bool(setup.settings["start"]),
        "always learns biases": not setup.network.intercept,
        "has no L1 penalty": setup.training.penalty == "l1",
        "adds Adam's small constant in another place": setup.settings["optimiser"] == "adam",
        "rounds differently, which steps this large magnify": is_erratic,
    }
    return [text for text, applies in differences.items() if applies]


def _weights(setup: Setup, theta: Array, network: str) -> Iterator[str]:
    for layer, (b, W) in enumerate(setup.network.layers(theta)):
        yield f"{network}.coefs_[{layer}] = {array(W.T)}"
        yield f"{network}.intercepts_[{layer}] = {array(b[:, 0])}"


def _shape(setup: Setup) -> dict[str, Any]:
    return {
        "hidden_layer_sizes": setup.network.widths[1:-1],
        "activation": setup.settings["activation"].replace("sigmoid", "logistic"),
        "random_state": setup.settings["seed"],
    }


def _arguments(verdict: Verdict) -> dict[str, Any]:
    settings, training = verdict.setup.settings, verdict.setup.training
    # scikit-learn takes the mean, and halves the squared error.
    scoring, epochs = training.scoring, verdict.last.epoch
    factor = 2 * scoring.share if scoring.is_squared else 1
    factor *= training.rows if scoring.is_summed else 1
    return {
        "solver": "sgd",
        "momentum": settings["beta"] if settings["optimiser"] == "momentum" else 0.0,
        "nesterovs_momentum": False,
        "learning_rate_init": settings["rate"] * factor,
        "alpha": training.strength * training.rows / factor,
        "batch_size": training.rows,
        "max_iter": epochs,
        "n_iter_no_change": epochs,
    }
