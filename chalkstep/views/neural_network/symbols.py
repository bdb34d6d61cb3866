"""What each symbol in the formulas stands for."""

from ..gradient_descent.symbols import OF_DESCENT
from .setup import Setup

SYMBOLS = OF_DESCENT | {
    "x": "the point's inputs to the network",
    "w": "a weight, or all the weights into one unit",
    "w_1": "the weight on this unit's first input",
    "w_k": "the weight from this unit to unit k of the next layer",
    "b": "the unit's bias: its sum when every input is 0",
    "z": "a unit's weighted sum, before any activation function; at the output, the score",
    "a": "an activation: what a hidden unit passes on to the next layer",
    "f": "the activation function; f′(z) is its slope at z",
    "′": "prime: f′(z) is the slope of the activation function f at z",
    "δ": "delta, a unit's error: how fast the loss grows with its sum z",
    "δ_k": "the error of unit k of the next layer",
    "loss": "how badly the network does on this one point",
    "p_true": "the probability that the network gives to the point's true class",
}
IN_THETA = {"w": "θ", "w_1": "θ_1", "w_k": "θ_k", "b": "θ_0", "η": "α"}


def symbols_of(setup: Setup) -> dict[str, str]:
    symbols = SYMBOLS | _of_outputs(setup)
    if setup.scoring.is_squared and setup.scoring.output == "sigmoid":
        symbols["ŷ"] = "an output of the network: the sigmoid of its score z"
    symbols["c"] = "counts through the outputs"
    symbols["L"] = f"what training lowers: the {setup.loss_name}, plus any penalty"
    if setup.letters.w == "w":
        return symbols
    respelt = {IN_THETA.get(name, name): meaning for name, meaning in symbols.items()}
    return {name: meaning for name, meaning in respelt.items() if not name.startswith("w_")}


def _of_outputs(setup: Setup) -> dict[str, str]:
    if not setup.problem.classes:
        target = {"y": f"the target{', standardised' * setup.scales_target}"}
        return target | ({} if setup.scoring.is_squared else {"p": "the network's output, σ(z)"})
    whose = setup.problem.tags[setup.problem.plus] if setup.pair else "this output's class"
    return {
        "p": f"the probability that the network gives to {whose}",
        "y": f"1 if the point is of {whose}, and otherwise 0",
    }
