"""What is said and worked out as training goes on, epoch by epoch."""

from collections.abc import Iterator
from unicodedata import normalize

import numpy as np

from algorithms.core.steps import Stop
from algorithms.neural_network import EpochStep, Stopped, Trained

from ..core.text import count, factor, listed, num
from ..core.view import Frame
from ..core.working import Block, Formula, Note, Offer, Quantity, formula
from .setup import Setup

EPOCHS_ASKED_ABOUT = 3
MOST_NAMES = 5


def frame_of(setup: Setup, step: EpochStep, losses: list[float]) -> Frame:
    """`losses` holds the mean loss after each epoch."""
    if isinstance(step, Trained):
        return _trained(setup, step, losses[step.epoch - 1])
    working = [_loss(setup, step), *_glossary(setup), _opener(setup, step)]
    if isinstance(step, Stopped):
        return Frame(ending(setup, step), working)
    origin = "given" if setup.settings["start"] else "random"
    sentence = (
        f"A {'–'.join(map(str, setup.network.widths))} network starts with "
        f"{setup.network.size:,} {origin} weights and biases. "
        f"Its {setup.loss_name} is {num(step.loss)}."
    )
    return Frame(sentence, working)


def ending(setup: Setup, step: Stopped) -> str:
    if step.reason is Stop.DIVERGED:
        return (
            f"Diverged in epoch {step.epoch + 1:,}: the steps overshot, and the loss blew up. "
            "This is the network from just before."
        )
    return f"Training ends after {count(step.epoch, 'epoch')}, with {standing(setup, step)}."


def standing(setup: Setup, step: EpochStep) -> str:
    problem = setup.problem
    if not problem.classes:
        return f"MSE {num(step.loss * setup.y_scale**2)}"
    wrong = int((setup.predict(step.model, problem.X) != problem.y).sum())
    # With a penalty, the loss L of the working is more than this.
    name = "loss" if setup.training.penalty == "none" else setup.loss_name
    return f"{name} {num(step.loss)} and {wrong:,} of {len(problem.y):,} wrong"


def _trained(setup: Setup, step: Trained, earlier: float) -> Frame:
    settings, updates = setup.settings, setup.updates_per_epoch
    change = f"{'falls' if step.loss < earlier else 'rises'} from {num(earlier)} to"
    if num(earlier) == num(step.loss):
        change = "stays at about"
    work = "every weight takes a step" if updates == 1 else f"{updates:,} batches each take a step"
    sentence = f"Epoch {step.epoch:,}: {work}, and the {setup.loss_name} {change} {num(step.loss)}."

    slot = int(abs(step.gradient).argmax())
    old, new, g, d = (v[slot] for v in (step.before, step.model, step.gradient, step.direction))
    plain, rate = settings["optimiser"] == "plain", settings["rate"]
    held = new == 0 and old != rate * d
    name = _weight_name(setup, slot)
    about = f"{'Steepest' if updates == 1 else 'Steepest in the last batch'}: {name}"
    about += "." if plain else f", with g = {num(g)}. {settings['optimiser'].title()} makes that d."
    update = formula(
        rf"w \leftarrow w - \eta\, {'g' if plain else 'd'} = @ - @ \cdot @ = @",
        *(num(old), num(rate), factor(d), num(old - rate * d)),
    )
    working = [_loss(setup, step), Note(about + " L1 holds it at zero." * bool(held)), update]
    questions = []
    if plain and step.epoch <= EPOCHS_ASKED_ABOUT:
        prompt = f"Next, {name} is {num(old)} and has the gradient {num(g)}."
        questions = [Quantity(f"{prompt} With η = {num(rate)}, what does it become?", ["w"], [new])]
    return Frame(sentence, [*working, _opener(setup, step)], questions=questions)


def _loss(setup: Setup, step: EpochStep) -> Formula:
    training = setup.training
    each = r"-\ln\, p_{\text{true}}" if setup.problem.classes else "(z - y)^2"
    if training.penalty == "none":
        total, rows = num(step.loss * training.rows), f"{training.rows:,}"
        return formula(rf"L = \text{{mean}}({each}) = @ / @ = @", total, rows, num(step.loss))
    cost = float(training.cost(step.model))
    penalty = r"\lambda \Sigma |w|" if training.penalty == "l1" else r"\lambda \|w\|^2 / 2"
    numbers = map(num, (step.loss, cost, step.loss + cost))
    return formula(rf"L = \text{{mean}}({each}) + {penalty} = @ + @ = @", *numbers)


def _glossary(setup: Setup) -> Iterator[Block]:
    problem = setup.problem
    pairs = zip(setup.feature_names, problem.names[:MOST_NAMES], strict=False)
    inputs = [
        symbol if normalize("NFKC", symbol) == name else f"{symbol} is {name}"
        for symbol, name in pairs
    ]
    if len(problem.names) > MOST_NAMES:
        inputs.append("so on")
    yield Note(f"Inputs: {listed(inputs)}{', standardised' * problem.plan.standardise}.")
    if len(problem.classes) == 2:
        yield Note(f"The output's score z gives p = σ(z), the probability of {problem.tags[1]}.")
    elif problem.classes:
        yield Note("Each class has an output. Softmax turns their scores into probabilities.")


def _opener(setup: Setup, step: EpochStep) -> Offer:
    patch = {"inspect": str(step.epoch), "step": str(step.epoch + 1)}
    return Offer(f"Follow point {setup.point} through this network", patch)


def _weight_name(setup: Setup, slot: int) -> str:
    places = setup.network.places
    layer = next(n for n, place in enumerate(places, 1) if slot <= place[-1, -1])
    unit, column = np.argwhere(places[layer - 1] == slot)[0]
    owner = setup.unit_name(layer, unit)
    if column == 0:
        return f"the bias of {owner}"
    return f"the weight from {setup.unit_names(layer - 1)[column - 1]} to {owner}"
