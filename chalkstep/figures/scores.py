"""A score over a grid, as the player computes it in stage/scores.js."""

from collections.abc import Callable, Sequence

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.vocabulary.marks import Dense, KernelSum, Polynomial, Score


def sigmoid(z: Array) -> Array:
    return np.asarray((1 + np.tanh(z / 2)) / 2)


ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "sigmoid": sigmoid,
    "tanh": np.tanh,
    "relu": lambda z: np.maximum(z, 0),
}


def evaluate(score: Score, xs: Array, ys: Array) -> Array:
    """Evaluates a score on a grid, with a row for each y and a column for each x."""
    us, vs = (xs - score.shift[0]) / score.scale[0], (ys - score.shift[1]) / score.scale[1]
    match score:
        case Polynomial():
            return np.asarray(score.b + _features(score.powers, us, vs) @ score.w)
        case KernelSum():
            return score.b + _kernel_sum(score, us, vs)
        case Dense():
            return score.b + _unit(score, us, vs)
    raise TypeError(score)


def _features(powers: Sequence[Sequence[int]], us: Array, vs: Array) -> Array:
    p, q = np.reshape(powers, (-1, 2)).T
    return np.asarray(us[None, :, None] ** p * vs[:, None, None] ** q)


def _kernel_sum(score: KernelSum, us: Array, vs: Array) -> Array:
    w, (a, b) = score.w[score.w != 0], score.centres[score.w != 0].T
    if score.degree == 0:
        # A Gaussian is the product of one along each axis.
        across = np.exp(-score.gamma * (us - a[:, None]) ** 2)
        return np.asarray(w * np.exp(-score.gamma * (vs[:, None] - b) ** 2) @ across)
    across = score.gamma * np.outer(us, a) + score.coef0
    return np.array([(across + score.gamma * v * b) ** score.degree @ w for v in vs])


def _unit(score: Dense, us: Array, vs: Array) -> Array:
    network = score.network
    outputs, weights = _features(network.powers, us, vs), network.weights
    for layer, width in enumerate(network.widths[: score.layer], 1):
        own, weights = np.split(weights, [width * (outputs.shape[-1] + 1)])
        units = own.reshape(width, -1)
        outputs = units[:, 0] + outputs @ units[:, 1:].T
        if layer < len(network.widths):
            outputs = ACTIVATIONS[network.activation](outputs)
    return outputs[..., score.unit]
