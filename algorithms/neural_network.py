"""A multilayer perceptron, trained by backpropagation (Rumelhart, Hinton and Williams, 1986).

Arrays have a row for each unit and a column for each point. Layer 0 is the features.
"""

from collections.abc import Generator
from typing import Annotated, Any, TypeVar

import numpy as np

from .core.settings import Numbers, Range, Seed
from .core.steps import Array, Step, Steps, Stop
from .gradient_descent import BLOWN_UP, Rate
from .layers import Architecture, Training
from .optimisers import BatchSize, Beta, Method, at_rest, epochs_of_batches
from .rounding import without_dust

Epochs = Annotated[int, Range(1, 100_000, log=True)]
Result = TypeVar("Result")
Working = Generator[Step[Any], None, Result]

# Squashing units can hide runaway weights from the loss, so the weights are watched too.
LARGEST_WEIGHT = 1e18
MOST_TERMS_BY_HAND = 8


class EpochStep(Step[Array]):
    """The network between epochs. `loss` is the mean over all the points, without the penalty."""

    epoch: int
    loss: float


class Started(EpochStep):
    pass


class Trained(EpochStep):
    """The epoch's last update went from `before`, with this `gradient` and `direction`."""

    before: Array
    gradient: Array
    direction: Array


class Stopped(EpochStep):
    """After a divergence, this is the last network that was sound."""

    reason: Stop


class LayerStep(Step[Array]):
    """Part of a pass through the network, at one `layer`, which receives `inputs`."""

    layer: int
    inputs: Array


class Fed(LayerStep):
    sums: Array
    outputs: Array


class Scored(LayerStep):
    sums: Array
    losses: Array
    deltas: Array


class Differentiated(LayerStep):
    deltas: Array
    gradient: Array


class PassedBack(LayerStep):
    """This layer's `deltas` become `earlier`, those of the layer before."""

    deltas: Array
    slopes: Array
    earlier: Array


def train(
    training: Training,
    row: int = 0,
    *,
    rate: Rate = 0.03,
    epochs: Epochs = 200,
    optimiser: Method = "adam",
    beta: Beta = 0.9,
    batch: BatchSize | None = None,
    start: Numbers = (),
    inspect: Annotated[int, Range(0, 100_000)] = 0,
    seed: Seed = 0,
) -> Steps:
    """After epoch `inspect`, one `row`'s pass is shown layer by layer. That changes no weight."""
    batches = epochs_of_batches(training.rows, batch, seed)
    theta = training.network.starting_weights(start, seed)  #: θ ← small random weights
    state, loss = at_rest(optimiser, len(theta), beta), mean_loss(training, theta)
    ceiling = BLOWN_UP * max(loss, 1.0)
    sound: EpochStep = Started(theta, 0, loss)
    yield sound
    if inspect == 0:
        yield from backpropagate(training, theta, np.array([row]))
    for epoch in range(1, epochs + 1):  #: for each epoch, and each batch of points in it
        with np.errstate(over="ignore", invalid="ignore"):
            for rows in next(batches):
                g = result_of(backpropagate(training, theta, rows))  #: g ← ∇L, by the passes below
                g = g + training.pull(theta, g)
                before, state = theta, state.after(g)
                theta = training.moved(theta, -rate * state.direction, g)  #: θ ← θ − ηd
            loss = mean_loss(training, theta)
        if not (loss < ceiling and abs(theta).max() < LARGEST_WEIGHT):
            break
        yield (sound := Trained(theta, epoch, loss, before, g, state.direction))
        if epoch == min(inspect, epochs):
            yield from backpropagate(training, theta, np.array([row]))
    reason = Stop.OUT_OF_BUDGET if sound.epoch == epochs else Stop.DIVERGED
    yield Stopped(sound.model, sound.epoch, sound.loss, reason)  #: stop (early, if L blows up)
    return reason


def feed_forward(network: Architecture, theta: Array, features: Array) -> Working[list[Array]]:
    """Returns every layer's outputs. The last layer's are its sums: the scores."""
    a = [features]
    for layer, (b, W) in enumerate(network.layers(theta), 1):  #: forward: z ← b + Wa, a ← f(z)
        z = _exact(b + W @ a[-1], W, a[-1])
        a.append(z if layer == network.depth else network.activation.apply(z))
        yield Fed(theta, layer, a[-2], z, a[-1])
    return a


def backpropagate(training: Training, theta: Array, rows: Array | None) -> Working[Array]:
    """Returns the gradient of the mean loss over these rows. δ is ∂loss/∂z."""
    network, (features, targets) = training.network, training.batch(rows)
    a = yield from feed_forward(network, theta, features)
    losses, errors = training.loss.measure(a[-1], targets)
    delta, gradients = training.loss.factor * errors, []  #: at the output: δ ← ∂loss/∂z
    yield Scored(theta, network.depth, a[-2], a[-1], losses, delta)
    layers = network.layers(theta)
    for layer in range(network.depth, 0, -1):  #: backward, at each layer: ∂loss/∂W ← δaᵀ
        inputs, (_, W) = a[layer - 1], layers[layer - 1]
        sums = np.column_stack([delta.sum(axis=1), _exact(delta @ inputs.T, delta, inputs.T)])
        gradients.append(sums / features.shape[1])
        yield Differentiated(theta, layer, inputs, delta, gradients[-1])
        if layer > 1:
            later, slopes = delta, network.activation.slope(inputs)
            delta = slopes * _exact(
                W.T @ delta, W.T, delta
            )  #: δ ← f′(z) · Wᵀδ, for the layer before
            yield PassedBack(theta, layer, inputs, later, slopes, delta)
    return np.concatenate([gradient.ravel() for gradient in reversed(gradients)])


def outputs_of(network: Architecture, theta: Array, features: Array) -> list[Array]:
    return result_of(feed_forward(network, theta, features))


def mean_loss(training: Training, theta: Array) -> float:
    scores = outputs_of(training.network, theta, training.features)[-1]
    return float(training.loss.measure(scores, training.targets)[0].sum()) / training.rows


def _exact(sums: Array, left: Array, right: Array) -> Array:
    """Where the products left @ right are few enough to do by hand, zero stays zero."""
    if max(right.shape) > MOST_TERMS_BY_HAND:
        return sums
    return without_dust(sums, np.minimum(abs(left) @ abs(right), 1e300) / 100)


def result_of(working: Working[Result]) -> Result:
    """Does the work without showing its steps."""
    try:
        while True:
            next(working)
    except StopIteration as end:
        result: Result = end.value
        return result
