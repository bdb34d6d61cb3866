"""What is said and worked out as training goes on, epoch by epoch."""

from unicodedata import normalize

import numpy as np

from chalkstep.algorithms.gradient_descent.losses import sigmoid
from chalkstep.algorithms.neural_network.backpropagation import (
    EpochStep,
    Stopped,
    Trained,
    outputs_of,
)
from chalkstep.algorithms.numerics.rounding import zero_if_tiny
from chalkstep.vocabulary.blocks import Block, Formula, Note, Offer, Table, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.questions import Quantity
from chalkstep.vocabulary.sums import all_terms
from chalkstep.vocabulary.text import as_shown, count, factor, from_log, in_full, listed, num, vec

from ..gradient_descent.templates import loss_formula, loss_in_symbols, update_rule
from .setup import Setup
from .slips import slips
from .verdict import Verdict

EPOCHS_ASKED_ABOUT = 3
MOST_NAMES = 5
MOST_UPDATES_LISTED = 13


def frame_of(verdict: Verdict, step: EpochStep, is_drawn: bool) -> Frame:
    setup = verdict.setup
    if isinstance(step, Trained):
        return _trained(setup, step, verdict.curves.losses[step.epoch - 1])
    working = [*_loss(setup, step), ends(setup), _opener(setup, step)]
    if isinstance(step, Stopped):
        return Frame(verdict.sentence(is_drawn), working)
    origin = "given" if setup.settings["start"] else "random"
    widths = setup.network.widths
    hidden = f"hidden layers of {listed([*map(str, widths[1:-1])])} units"
    if len(widths) <= 3:
        hidden = (
            f"a hidden layer of {count(widths[1], 'unit')}" if widths[2:] else "no hidden layer"
        )
    loss = f"loss, the {setup.loss_name}," if setup.training.penalty == "none" else setup.loss_name
    weights = count(len(setup.network.learnt), f"{origin} weight")
    biases = " and biases" if setup.network.intercept else ", and has no biases"
    sentence = (
        f"A neural network with {hidden} starts from {weights}{biases}. "
        f"Its {loss} is {num(step.loss)}."
    )
    return Frame(sentence, working)


def _trained(setup: Setup, step: Trained, earlier: float) -> Frame:
    settings, updates = setup.settings, setup.updates_per_epoch
    change = f"{'falls' if step.loss < earlier else 'rises'} from {num(earlier)} to"
    if num(earlier) == num(step.loss):
        change = "stays at about"
    work = "every weight takes one step"
    if updates > 1:
        work = f"the weights take {updates:,} steps, one for each batch"
    sentence = f"Epoch {step.epoch:,}: {work}, and the {setup.loss_name} {change} {num(step.loss)}."

    learnt = setup.network.learnt
    slot = int(learnt[abs(step.gradient[learnt]).argmax()])
    old, new, g, d = (v[slot] for v in (step.before, step.model, step.gradient, step.direction))
    plain, rate = settings["optimiser"] == "plain", settings["rate"]
    free = float(zero_if_tiny(old - rate * d, abs(old)))
    held = new == 0 and free != 0
    name = _weight_name(setup, slot)
    about = f"The steepest gradient{' in the last batch' * (updates > 1)} is for {name}"
    method = settings["optimiser"].title()
    about += "." if plain else f": g = {num(g)}. {method} turns g into the direction d."
    numbers = num(old), in_full(rate), factor(d), num(free)
    update = formula(update_rule("w", settings["optimiser"]), *numbers)
    working: list[Block] = [Note(about + " L1 holds it at zero." * bool(held)), update]
    working += [*_every_update(setup, step), *_loss(setup, step)]
    questions = []
    if plain and step.epoch <= EPOCHS_ASKED_ABOUT:
        prompt = f"Next, {name} is {num(old)} and has the gradient {num(g)}."
        prompt += (
            f" With {setup.letters.rate} = {in_full(rate)}{' and the L1 penalty' * bool(held)}, "
            "what does it become?"
        )
        worked = 0.0 if held else as_shown(old) - rate * as_shown(g)
        likely = slips(
            new,
            (old + rate * g, "That adds the step, but descent goes against the gradient."),
            (old - g, "That leaves out the learning rate."),
            (-rate * g, "That is the change, which is still to be added to the old value."),
        )
        questions = [Quantity(prompt, [setup.letters.w], [new], [worked], slips=likely)]
    return Frame(sentence, [*working, _opener(setup, step)], questions=questions)


def _every_update(setup: Setup, step: Trained) -> list[Block]:
    """In view after the backward pass of a small network, and otherwise a click away."""
    columns = {"old": step.before, "g": step.gradient, "d": step.direction, "new": step.model}
    if setup.settings["optimiser"] == "plain":
        del columns["d"]

    def line(place: int) -> list[str]:
        slot = int(setup.network.learnt[place])
        return [weight_label(setup, slot), *(num(values[slot]) for values in columns.values())]

    head, size = ["weight", *columns], len(setup.network.learnt)
    if size <= MOST_UPDATES_LISTED and step.epoch == setup.inspected + 1:
        return [Table(head, [line(place) for place in range(size)])]
    return [all_terms(size, head, line, "updates")]


def _loss(setup: Setup, step: EpochStep) -> list[Block]:
    training, problem, scoring = setup.training, setup.problem, setup.scoring

    def line(row: int) -> list[str]:
        features, targets = training.batch(np.array([row]))
        scores = outputs_of(setup.network, step.model, features)[-1]
        loss = float(scoring.measure(scores, targets)[0].sum())
        if scoring.output == "sigmoid":
            scores = sigmoid(scores)
        if problem.classes and not scoring.is_squared:
            fit = problem.tags[problem.y[row]], from_log(-loss)
        elif setup.further:
            fit = vec(targets[:, 0]), vec(scores[:, 0])
        elif len(scores) > 1:
            fit = problem.tags[problem.y[row]], vec(scores[:, 0])
        else:
            fit = num(targets[0, 0]), num(scores[0, 0])
        return [str(problem.number(row)), *fit, num(loss)]

    head = ["point", "y", "ŷ" if scoring.is_squared else "p", "loss"]
    if problem.classes and not scoring.is_squared:
        head = ["point", "true class", "its p", "loss"]
    cost = float(training.cost(step.model))
    remarks = []
    if training.penalty != "none":
        remarks.append(f"L is the {setup.loss_name}, {num(step.loss)}, plus the penalty.")
    if setup.scales_target:
        name, in_data = setup.short_loss_name, num(setup.in_data_units(step.loss))
        remarks.append(f"Here y is standardised. In the data's units, the {name} is {in_data}.")
    return [
        _loss_formula(setup, step.loss, cost),
        *[all_terms(training.rows, head, line, "points")] * (training.rows > 1),
        *[Note(" ".join(remarks))] * bool(remarks),
    ]


def _loss_formula(setup: Setup, loss: float, cost: float) -> Formula:
    scoring, penalty, rows = setup.scoring, setup.training.penalty, setup.training.rows
    is_usual = scoring.is_squared != scoring.has_classes and not setup.further
    if is_usual and not (scoring.is_halved or scoring.is_summed):
        return loss_formula(setup.short_loss_name, penalty, rows, loss, cost)
    symbols = loss_in_symbols(point_loss(setup), scoring.reduction, penalty)
    numbers, values = "@", [num(loss)]
    if is_divided := scoring.reduction != "sum":
        divisor = scoring.divisor(rows) * (1 + scoring.is_halved)
        numbers, values = r"\frac{@}{@}", [num(loss * divisor), f"{divisor:,}"]
    if penalty != "none":
        template = f"L = {symbols} = {numbers} + @ = @"
        return formula(template, *values, num(cost), num(loss + cost))
    if is_divided:
        return formula(f"L = {symbols} = {numbers} = @", *values, num(loss))
    return formula(f"L = {symbols} = @", num(loss))


def point_loss(setup: Setup) -> str:
    """As LaTeX, and without any half."""
    if setup.scoring.is_squared:
        is_several = setup.network.widths[-1] > 1
        return r"\sum_{c} (\hat{y}_{ic} - y_{ic})^2" if is_several else r"(\hat{y}_i - y_i)^2"
    if setup.further:
        return r"\sum_{c} ({-}y_{ic} \ln\,p_{ic} - (1 - y_{ic}) \ln(1 - p_{ic}))"
    if setup.scoring.has_classes:
        return r"({-}\ln\,p_{i,\text{true}})"
    return r"({-}y_i \ln\,p_i - (1 - y_i) \ln(1 - p_i))"


def _plain(name: str) -> str:
    """x₁, x1, X1 and x_1 are one name."""
    return normalize("NFKC", name).casefold().replace("_", "")


def ends(setup: Setup) -> Note:
    problem = setup.problem
    pairs = zip(setup.feature_names, problem.names[:MOST_NAMES], strict=False)
    inputs = [
        symbol if _plain(name) == _plain(symbol) else f"{symbol} is {name}"
        for symbol, name in pairs
    ]
    if len(problem.names) > MOST_NAMES:
        inputs.append("so on")
    said = f"Inputs: {listed(inputs)}{', standardised' * problem.plan.standardise}."
    if setup.pair:
        positive = problem.tags[problem.plus]
        said += f" The output gives the probability of {positive}."
    elif setup.further:
        said += f" Each target has a {setup.scoring.output} output."
    elif setup.squashes_amounts:
        said += " The output is a sigmoid unit."
    elif setup.scoring.output == "sigmoid":
        said += " Each class has a sigmoid output, whose target is 1 for it and 0 for the others."
    elif problem.classes:
        said += " Each class has an output, and softmax turns them into probabilities."
    return Note(said)


def _opener(setup: Setup, step: EpochStep) -> Offer:
    patch = {"inspect": str(step.epoch), "step": str(step.epoch + 1)}
    return Offer(f"Follow point {setup.point} through this network", patch)


def _place_of(setup: Setup, slot: int) -> tuple[int, int, int]:
    """A weight's layer, unit and column."""
    places = setup.network.places
    layer = next(n for n, place in enumerate(places, 1) if slot <= place[-1, -1])
    first = places[layer - 1][0]
    return layer, *divmod(slot - int(first[0]), len(first))


def weight_label(setup: Setup, slot: int) -> str:
    layer, unit, column = _place_of(setup, slot)
    source = setup.unit_names(layer - 1)[column - 1] if column else "bias"
    return f"{source} → {setup.unit_labels(layer)[unit]}"


def _weight_name(setup: Setup, slot: int) -> str:
    layer, unit, column = _place_of(setup, slot)
    owner = setup.unit_name(layer, unit)
    if column == 0:
        return f"the bias of {owner}"
    return f"the weight from {setup.unit_names(layer - 1)[column - 1]} to {owner}"
