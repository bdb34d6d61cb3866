"""One example forward and back through a small network, and the update that follows."""

from collections.abc import Sequence

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.neural_network.backpropagation import (
    Differentiated,
    Fed,
    Scored,
    Trained,
    backpropagate,
    outputs_of,
)
from chalkstep.algorithms.numerics.rounding import zero_if_tiny
from chalkstep.contract import Fact, ask
from chalkstep.paper.preparation import NOT_BY_HAND
from chalkstep.vocabulary.questions import Quantity, Question

from .epochs import MOST_WEIGHTS_BY_HAND
from .facts import pass_facts
from .setup import Setup

MOST_PRODUCTS = 40
# A ReLU's sum this near to zero could change its sign when it is rounded.
CLOSE = 0.02


def questions(setup: Setup, start: Array, trained: Trained) -> Sequence[Question]:
    steps = list(backpropagate(setup.training, start, np.array([setup.row])))
    *hidden, _ = (step for step in steps if isinstance(step, Fed))
    (scored,) = (step for step in steps if isinstance(step, Scored))
    backward = [step for step in steps if isinstance(step, Differentiated)]
    is_alone, (*earlier, last) = setup.training.rows == 1, setup.network.places
    which = "" if is_alone else f" for point {setup.point}"
    when = f"after the first {'update' if setup.learner.updates_per_epoch == 1 else 'epoch'}"

    def updated(units: str, places: list[Array]) -> Quantity:
        slots = np.intersect1d(np.concatenate(places, axis=None), setup.network.learnt).tolist()
        # A new weight may be so near the old that copying that would earn the mark.
        prompt = f"How much has each weight into the {units} changed {when}? Give new minus old."
        changes = zero_if_tiny(trained.model - start, abs(start))[slots]
        return ask(prompt, Fact(changes, [setup.weight_label(slot) for slot in slots]))

    parts = [
        _output(setup, scored, which),
        ask(
            f"Find each unit's error δ = ∂loss/∂z{which}.",
            *(pass_facts(setup, step)["deltas"] for step in backward),
        ),
        updated("outputs" if len(last) > 1 else "output", [last]),
    ]
    if not hidden:
        return parts
    prompt = f"At the starting weights, find each hidden unit's activation{which}."
    activations = ask(prompt, *(pass_facts(setup, step)["outputs"] for step in hidden))
    return [activations, *parts, updated("hidden units", earlier)]


def _output(setup: Setup, step: Scored, which: str) -> Quantity:
    facts = pass_facts(setup, step)
    without = "" if setup.training.penalty == "none" else ", without the penalty"
    prompt = f"At the starting weights, find the output and the loss{which}{without}."
    return ask(prompt, facts["outputs"], facts["loss"])


def flaw(setup: Setup, start: Array, trained: Trained | None) -> str | None:
    network, training = setup.network, setup.training
    if setup.problem.plan.standardise:
        return NOT_BY_HAND
    if network.size > MOST_WEIGHTS_BY_HAND or network.size * training.rows > MOST_PRODUCTS:
        return "There is too much to do by hand. Use fewer units, columns or rows."
    if trained is None:
        return "The first update overflows. Use smaller inputs, or a smaller learning rate."
    if not trained.gradient[network.places[0]].any():
        return "No error reaches the first layer."
    inputs = outputs_of(network, start, training.features)
    sums = [b + W @ a for (b, W), a in zip(network.layers(start)[:-1], inputs, strict=False)]
    if any((np.diff(np.sort(z[:, setup.row])) < 1e-9).any() for z in sums):
        return "Two units have the same sum."
    if network.activation.name == "relu" and any(abs(z).min() < CLOSE for z in sums):
        return "A ReLU's sum is so near zero that its slope turns on a tie."
    return None
