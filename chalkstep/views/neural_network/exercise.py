"""One example, and round weights for a small network."""

from random import Random
from typing import NamedTuple
from urllib.parse import quote

import numpy as np

from chalkstep.algorithms.neural_network.backpropagation import backpropagate, result_of
from chalkstep.algorithms.neural_network.layers import Training, training_for
from chalkstep.algorithms.neural_network.output_layer import scoring_for
from chalkstep.algorithms.preparation.features import expand, powers_for
from chalkstep.paper.exercise_table import packed
from chalkstep.settings.typed import Settings

INPUTS, TARGETS = (-2, -1, 1, 2), (0, 1)
TENTHS = [n / 10 for n in range(-6, 7) if n]
# Larger, or little of the error would reach the layer before.
LATER_WEIGHTS = -1.5, -1, -0.5, 0.5, 1, 1.5
RATES = {"sigmoid": 1, "linear": 0.1}
MOST_WEIGHTS, MOST_DRAWS, LEAST_MOVE = 17, 40, 0.016


class Draw(NamedTuple):
    x: list[int]
    y: int
    hidden: str
    start: list[float]
    least_gradient: float


def new_exercise(settings: Settings, random: Random) -> str:
    """Every weight should move by more than marking allows. Failing that, the best draw."""
    output = scoring_for(0, settings["loss"], settings["output"], settings["reduction"]).output
    activation = "relu" if settings["activation"] == "relu" else "sigmoid"
    draws = list[Draw]()
    while len(draws) < MOST_DRAWS:
        draws.append(_draw({**settings, "activation": activation}, random))
        if RATES[output] * draws[-1].least_gradient >= LEAST_MOVE:
            break
    (x1, x2), y, hidden, start, _ = max(draws, key=lambda draw: draw.least_gradient)
    return (
        f"points={packed({'x1': [x1], 'x2': [x2], 'y': [y]})}&hidden={hidden}"
        f"&start={','.join(map(str, start))}&optimiser=plain&rate={RATES[output]}"
        f"&activation={activation}&epochs=1&inspect=0&columns=all"
    )


def _draw(settings: Settings, random: Random) -> Draw:
    x, y = random.sample(INPUTS, 2), random.choice(TARGETS)
    features = expand(np.array([x], float), powers_for(2, settings["extra"]))
    names = "activation", "loss", "output", "reduction", "intercept"
    chosen = {name: settings[name] for name in names}

    def training_with(hidden: str) -> Training:
        return training_for(features, np.array([y], float), 0, hidden=hidden, **chosen)

    hidden = settings["hidden"]
    if training_with(hidden).network.size > MOST_WEIGHTS:
        hidden = "2"
    training = training_with(hidden)
    start = np.empty(training.network.size)
    for layer, places in enumerate(training.network.places):
        biases, weights = places[:, 0], places[:, 1:].ravel()
        start[biases] = random.sample(TENTHS, len(biases)) if settings["intercept"] else 0
        start[weights] = random.sample(LATER_WEIGHTS if layer else TENTHS, len(weights))
    gradient = result_of(backpropagate(training, start, None))
    learnt = training.network.learnt
    return Draw(x, y, quote(hidden), start[learnt].tolist(), abs(gradient[learnt]).min())
