"""A multilayer perceptron, trained by backpropagation (Rumelhart, Hinton and Williams, 1986).

Arrays have a row for each unit and a column for each point. Layer 0 is the features.
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import islice
from typing import Annotated, Any, TypeVar

import numpy as np

from ..core.settings import Numbers, Range, Seed
from ..core.steps import Array, Step, Steps, Stop
from ..core.wrapping import Relay, Wrapped
from ..gradient_descent.descent import BLOWN_UP, Rate
from ..gradient_descent.optimisers import (
    Batches,
    BatchSize,
    Beta,
    Method,
    Optimiser,
    Order,
    at_rest,
    epochs_of_batches,
)
from .layers import Architecture, Training
from .products import dot

Epochs = Annotated[int, Range(1, 100_000, log=True)]
Result = TypeVar("Result")
Calculation = Generator[Step[Any], None, Result]

# Squashing units can hide runaway weights from the loss, so the weights are watched too.
LARGEST_WEIGHT = 1e18


class EpochStep(Step[Array]):
    """The network between epochs. `loss` is that of all the points, without the penalty."""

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
    """The end of training. If it diverged, the model is the last one before that."""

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


def descend(
    training: Training,
    start: Array,
    rate: float,
    optimiser: Optimiser,
    epochs: Iterable[Batches],
    show_a_pass: Callable[[EpochStep], Calculation[None]],
) -> Steps:
    theta = start  #: θ ← small random weights
    whole = WholePass(training, theta)
    first = Started(theta, 0, whole.loss)
    yield first
    yield from show_a_pass(first)
    last: EpochStep = first
    reason = Stop.OUT_OF_BUDGET
    for epoch, batches in enumerate(epochs, 1):  #: for each epoch, and each batch of points in it
        for rows in batches:
            one_pass = whole.rest if rows is None else backpropagate(training, theta, rows)
            g = result_of(one_pass)  #: g ← ∇L, by backpropagation
            g = g + training.penalty_gradient(theta, g)
            before, optimiser = theta, optimiser.after(g, theta)
            d = optimiser.direction  #: d ← g (momentum and Adam smooth it)
            theta = theta - rate * d  #: θ ← θ − ${rate}d
            theta = training.stopped_at_zero(theta, before, g)
        whole = WholePass(training, theta)
        if _has_blown_up(theta, whole.loss, first.loss):
            reason = Stop.DIVERGED
            break
        last = Trained(theta, epoch, whole.loss, before, g, d)
        yield last
        yield from show_a_pass(last)
    yield Stopped(last.model, last.epoch, last.loss, reason)  #: stop (early, if it diverges)
    return reason


def feed_forward(network: Architecture, theta: Array, features: Array) -> Calculation[list[Array]]:
    """Returns every layer's outputs. The last layer's are its sums: the scores.
    `dot(W, a, plus=b)` is W @ a + b."""
    a, outputs, f = features, [features], network.activation.apply
    for layer, (b, W) in enumerate(network.layers(theta), 1):  #: forward, at each layer
        z = dot(W, a, plus=b)  #: z ← $bias_plus${W}a, a ← f(z)
        a = f(z) if layer < network.depth else z
        yield Fed(theta, layer, outputs[-1], z, a)
        outputs.append(a)
    return outputs


def backpropagate(training: Training, theta: Array, rows: Array | None) -> Calculation[Array]:
    """Returns the gradient of the loss over these rows. δ is ∂loss/∂z."""
    network, (features, targets) = training.network, training.batch(rows)
    outputs = yield from feed_forward(network, theta, features)
    losses, delta = training.scoring.measure(outputs[-1], targets)  #: at the output: δ ← ∂loss/∂z
    yield Scored(theta, network.depth, outputs[-2], outputs[-1], losses, delta)
    layers, gradients = network.layers(theta), []
    divisor = training.scoring.divisor(features.shape[1])
    for layer in range(network.depth, 0, -1):  #: backward, at each layer
        a, (_, W) = outputs[layer - 1], layers[layer - 1]
        db, dW = delta.sum(axis=1), dot(delta, a.T)  #: ∂loss/∂$W ← δaᵀ
        gradients.append(network.as_table(db, dW) / divisor)
        yield Differentiated(theta, layer, a, delta, gradients[-1])
        if layer > 1:
            later, slopes = delta, network.activation.slope(a)
            delta = slopes * dot(W.T, delta)  #: δ ← f′(z) · ${W}ᵀδ, for the layer before
            yield PassedBack(theta, layer, a, later, slopes, delta)
    return np.concatenate([gradient.ravel() for gradient in reversed(gradients)])


def train(
    training: Training,
    row: int = 0,
    *,
    rate: Rate = 0.03,
    epochs: Epochs = 200,
    optimiser: Method = "adam",
    beta: Beta = 0.9,
    batch: BatchSize | None = None,
    order: Order = "shuffled",
    start: Numbers = (),
    inspect: Annotated[int, Range(0, 100_000)] = 0,
    seed: Seed = 0,
) -> Steps:
    """Trains the network. After epoch `inspect`, the steps show one `row`'s pass layer by layer,
    which changes no weight."""

    def show_a_pass(step: EpochStep) -> Calculation[None]:
        if step.epoch == min(inspect, epochs):
            yield from backpropagate(training, step.model, np.array([row]))

    theta = training.network.starting_weights(start, seed)
    batches = islice(epochs_of_batches(training.rows, batch, seed, order), epochs)
    rested = at_rest(optimiser, len(theta), beta)
    return Wrapped(descend(training, theta, rate, rested, batches, show_a_pass), _quietly)


def _quietly(steps: Iterator[Step[Array]]) -> Relay:
    """Silences numpy's warnings when runaway weights overflow, as the run itself reports that."""
    while True:
        with np.errstate(over="ignore", invalid="ignore"):
            step = next(steps, None)
        if step is None:
            return None
        yield step


def _has_blown_up(theta: Array, loss: float, first_loss: float) -> bool:
    # The test is written with `not`, so that NaN counts too.
    return not (loss < BLOWN_UP * max(first_loss, 1.0) and abs(theta).max() < LARGEST_WEIGHT)


def outputs_of(network: Architecture, theta: Array, features: Array) -> list[Array]:
    return result_of(feed_forward(network, theta, features))


class WholePass:
    """A pass over all the points, paused once it has their `loss`. That is their mean loss, or
    their sum where the scoring says so. The `rest` of the pass gives the gradient."""

    def __init__(self, training: Training, theta: Array) -> None:
        self.rest = backpropagate(training, theta, None)
        scored = next(step for step in self.rest if isinstance(step, Scored))
        self.loss = float(scored.losses.sum()) / training.scoring.divisor(training.rows)


def mean_loss(training: Training, theta: Array) -> float:
    return WholePass(training, theta).loss


def result_of(calculation: Calculation[Result]) -> Result:
    """Does the work without showing its steps."""
    try:
        while True:
            next(calculation)
    except StopIteration as end:
        result: Result = end.value
        return result
