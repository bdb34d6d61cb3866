"""Draws an exercise: one example, and round weights for a small network."""

from random import Random
from typing import NamedTuple
from urllib.parse import quote

import numpy as np

from chalkstep.algorithms.neural_network.backpropagation import backpropagate, result_of
from chalkstep.algorithms.neural_network.layers import Training, training_for
from chalkstep.algorithms.neural_network.output_layer import scoring_for
from chalkstep.algorithms.preparation.features import expand, powers_for
from chalkstep.paper.exercise_table import packed

from .settings import NetworkSettings

INPUTS, TARGETS = (-2, -1, 1, 2), (0, 1)
TENTHS = [n / 10 for n in range(-6, 7) if n]
# These are larger, or little of the error would reach the layer before.
LATER_WEIGHTS = -1.5, -1, -0.5, 0.5, 1, 1.5
RATES = {"sigmoid": 1, "linear": 0.1}
MOST_WEIGHTS, MOST_DRAWS, LEAST_MOVE = 17, 40, 0.016


class Draw(NamedTuple):
    x: list[int]
    y: int
    hidden: str
    start: list[float]
    least_gradient: float


def new_exercise(settings: NetworkSettings, random: Random) -> str:
    """Returns the first draw in which every weight moves by more than marking allows, or else the
    draw that comes nearest."""
    output = scoring_for(0, settings.loss, settings.output, settings.reduction).output
    activation = "relu" if settings.activation == "relu" else "sigmoid"
    draws = list[Draw]()
    while len(draws) < MOST_DRAWS:
        draws.append(_draw(settings.changed(activation=activation, penalty="none"), random))
        if RATES[output] * draws[-1].least_gradient >= LEAST_MOVE:
            break
    (x1, x2), y, hidden, start, _ = max(draws, key=lambda draw: draw.least_gradient)
    return (
        f"points={packed({'x1': [x1], 'x2': [x2], 'y': [y]})}&hidden={hidden}"
        f"&start={','.join(map(str, start))}&optimiser=plain&rate={RATES[output]}"
        f"&activation={activation}&epochs=1&inspect=0&columns=all"
    )


def _draw(settings: NetworkSettings, random: Random) -> Draw:
    x, y = random.sample(INPUTS, 2), random.choice(TARGETS)
    features = expand(np.array([x], float), powers_for(2, settings.extra))

    def training_with(hidden: str) -> Training:
        arguments = settings.changed(hidden=hidden).arguments(training_for)
        return training_for(features, np.array([y], float), 0, **arguments)

    hidden = settings.hidden
    if training_with(hidden).network.size > MOST_WEIGHTS:
        hidden = "2"
    training = training_with(hidden)
    start = np.empty(training.network.size)
    for layer, places in enumerate(training.network.places):
        biases, weights = places[:, 0], places[:, 1:].ravel()
        start[biases] = random.sample(TENTHS, len(biases)) if settings.intercept else 0
        start[weights] = random.sample(LATER_WEIGHTS if layer else TENTHS, len(weights))
    gradient = result_of(backpropagate(training, start, None))
    learnt = training.network.learnt
    return Draw(x, y, quote(hidden), start[learnt].tolist(), abs(gradient[learnt]).min())
