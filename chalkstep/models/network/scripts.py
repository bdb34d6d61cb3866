"""The same network in scikit-learn."""

from collections.abc import Iterator, Sequence
from typing import Any

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.neural_network.backpropagation import EpochStep
from chalkstep.algorithms.neural_network.layers import Training
from chalkstep.contract import Estimator
from chalkstep.vocabulary.literals import array
from chalkstep.vocabulary.text import listed

from .settings import ModelSettings

PREPROCESSING = "from sklearn.preprocessing import"
PIPELINE = "from sklearn.pipeline import make_pipeline"
PRODUCTS = "PolynomialFeatures(2, interaction_only=True, include_bias=False)"
# For each kind of extra features, the stage that makes them, and its imports.
EXPANSIONS = {
    "product": (PRODUCTS, [PIPELINE, f"{PREPROCESSING} PolynomialFeatures"]),
    "squares": (
        "FunctionTransformer(lambda X: np.hstack([X, X**2]))",
        [PIPELINE, f"{PREPROCESSING} FunctionTransformer"],
    ),
    "quadratic": (
        f"make_union({PRODUCTS}, FunctionTransformer(np.square))",
        [f"{PIPELINE}, make_union", f"{PREPROCESSING} FunctionTransformer, PolynomialFeatures"],
    ),
}


def multilayer_perceptron(
    training: Training,
    settings: ModelSettings,
    last: EpochStep,
    *,
    is_erratic: bool,
    scales_target: bool,
    class_order: Sequence[int],
) -> Estimator:
    """Returns a network that scikit-learn trains, if it would take the same steps. Otherwise the
    network is given the weights of the `last` step."""
    obstacles = _obstacles(training, settings, is_erratic)
    kind = "MLPClassifier" if training.scoring.has_classes else "MLPRegressor"
    steps = {"max_iter": 1} if obstacles else _same_steps(training, settings, last.epoch)
    chosen = _shape(training, settings) | steps
    arguments = ", ".join(f"{name}={value!r}" for name, value in chosen.items())
    imports = ["import warnings", "from sklearn.exceptions import ConvergenceWarning"]
    imports.append(f"from sklearn.neural_network import {kind}")
    model, network = f"{kind}({arguments})", "model"
    if scales_target:
        imports += [
            "from sklearn.compose import TransformedTargetRegressor",
            f"{PREPROCESSING} StandardScaler",
        ]
        network += ".regressor_"
    if settings.extra != "none":
        expansion, its_imports = EXPANSIONS[settings.extra]
        imports += its_imports
        model, network = f"make_pipeline({expansion}, {model})", f"{network}[-1]"
    if scales_target:
        model = f"TransformedTargetRegressor({model}, transformer=StandardScaler())"
    imports += ["", 'warnings.simplefilter("ignore", ConvergenceWarning)  # the epochs are fixed']
    if not obstacles:
        return Estimator(imports, model, class_order=class_order)
    remark = (
        f"scikit-learn {listed(obstacles)}, so it cannot retrace this run. One epoch sets the "
        "network up, and it then takes the weights that the page trained. To train it here "
        "instead, raise max_iter and delete the lines that set coefs_ and intercepts_."
    )
    weights = list(_setting_weights(training, last.model, network))
    return Estimator(imports, model, remark, class_order=class_order, adjustments=weights)


def _obstacles(training: Training, settings: ModelSettings, is_erratic: bool) -> list[str]:
    """Returns each reason why scikit-learn would take other steps."""
    differences = {
        "shuffles its own batches": (settings.batch or training.rows) < training.rows,
        "draws its own starting weights": bool(settings.start),
        "always learns biases": not settings.intercept,
        "has no L1 penalty": training.penalty == "l1",
        "adds Adam's small constant in another place": settings.optimiser == "adam",
        "rounds differently, which steps this large magnify": is_erratic,
    }
    return [text for text, applies in differences.items() if applies]


def _setting_weights(training: Training, theta: Array, network: str) -> Iterator[str]:
    for layer, (b, W) in enumerate(training.network.layers(theta)):
        yield f"{network}.coefs_[{layer}] = {array(W.T)}"
        yield f"{network}.intercepts_[{layer}] = {array(b[:, 0])}"


def _shape(training: Training, settings: ModelSettings) -> dict[str, Any]:
    return {
        "hidden_layer_sizes": training.network.widths[1:-1],
        "activation": "logistic" if settings.activation == "sigmoid" else settings.activation,
        "random_state": settings.seed,
    }


def _same_steps(training: Training, settings: ModelSettings, epochs: int) -> dict[str, Any]:
    # scikit-learn takes the mean, and halves the squared error.
    scoring = training.scoring
    factor = 2 * scoring.share if scoring.is_squared else 1
    factor *= training.rows if scoring.is_summed else 1
    return {
        "solver": "sgd",
        "momentum": settings.beta if settings.optimiser == "momentum" else 0.0,
        "nesterovs_momentum": False,
        "learning_rate_init": settings.rate * factor,
        "alpha": training.strength * training.rows / factor,
        "batch_size": training.rows,
        "max_iter": epochs,
        "n_iter_no_change": epochs,
    }
