"""What is said and worked out as training goes on, epoch by epoch."""

from collections.abc import Sequence
from unicodedata import normalize

import numpy as np

from chalkstep.algorithms.neural_network.backpropagation import (
    EpochStep,
    Started,
    Stopped,
    Trained,
    outputs_of,
)
from chalkstep.algorithms.numerics.rounding import zero_if_tiny
from chalkstep.contract import Fact, ask, tells
from chalkstep.models.descent.rules import loss_rule, worked_loss, worked_update
from chalkstep.vocabulary.blocks import AllTerms, Block, Formula, Note, Offer
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.notation import Terms
from chalkstep.vocabulary.questions import Quantity
from chalkstep.vocabulary.sums import all_terms
from chalkstep.vocabulary.text import as_shown, count, factor, from_log, in_full, listed, num, vec

from .rules import point_loss
from .setup import Setup
from .slips import slips
from .verdict import NetworkVerdict

EPOCHS_ASKED_ABOUT = 3
MOST_NAMES = 5
MOST_UPDATES_LISTED = 13
# A key lists every update of a network with this many weights, and a worksheet can be set on it.
MOST_WEIGHTS_BY_HAND = 21


class EpochSteps:
    """Tells the start, each epoch and the end."""

    def __init__(self, verdict: NetworkVerdict, is_drawn: bool) -> None:
        self.setup, self.verdict, self.is_drawn = verdict.setup, verdict, is_drawn

    @tells
    def started(self, step: Started) -> Frame:
        setup, hidden = self.setup, self.setup.network.widths[1:-1]
        layers = "no hidden layer"
        if len(hidden) == 1:
            layers = f"a hidden layer of {count(hidden[0], 'unit')}"
        elif hidden:
            layers = f"hidden layers of {listed([*map(str, hidden)])} units"
        origin = "given" if setup.settings.start else "random"
        weights = count(len(setup.network.learnt), f"{origin} weight")
        biases = " and biases" if setup.network.intercept else ", and has no biases"
        loss = (
            f"loss, the {setup.loss_name}," if setup.training.penalty == "none" else setup.loss_name
        )
        sentence = (
            f"A neural network with {layers} starts from {weights}{biases}. "
            f"Its {loss} is {num(step.loss)}."
        )
        return Frame(sentence, [*_loss(setup, step), ends(setup), _follow_offer(setup, step)])

    @tells
    def trained(self, step: Trained) -> Frame:
        setup, earlier = self.setup, self.verdict.curves.losses[step.epoch - 1]
        change = f"{'falls' if step.loss < earlier else 'rises'} from {num(earlier)} to"
        if num(earlier) == num(step.loss):
            change = "stays at about"
        work = "every weight takes one step"
        if (updates := setup.learner.updates_per_epoch) > 1:
            work = f"the weights take {updates:,} steps, one for each batch"
        loss = f"{setup.loss_name} {change} {num(step.loss)}"
        steepest = SteepestWeight(setup, step)
        working = [*steepest.working(), *_every_update(setup, step), *_loss(setup, step)]
        is_asked = setup.settings.optimiser == "plain" and step.epoch <= EPOCHS_ASKED_ABOUT
        return Frame(
            f"Epoch {step.epoch:,}: {work}, and the {loss}.",
            [*working, _follow_offer(setup, step)],
            questions=[steepest.question()] if is_asked else [],
        )

    @tells
    def stopped(self, step: Stopped) -> Frame:
        working = [*_loss(self.setup, step), ends(self.setup), _follow_offer(self.setup, step)]
        return Frame(self.verdict.sentence(self.is_drawn), working)


class SteepestWeight:
    """An epoch's last update, at the weight that had the steepest gradient."""

    def __init__(self, setup: Setup, step: Trained) -> None:
        learnt = setup.network.learnt
        slot = int(learnt[abs(step.gradient[learnt]).argmax()])
        self.setup, self.name, self.rate = setup, setup.weight_name(slot), setup.settings.rate
        self.old, self.g, self.d = step.before[slot], step.gradient[slot], step.direction[slot]
        self.new = Fact(step.model[slot], [setup.notation.text("$w")])
        # This is where the update leads, unless an L1 penalty holds the weight at zero.
        self.free = float(zero_if_tiny(self.old - self.rate * self.d, abs(self.old)))
        self.is_held = self.new.value == 0 and self.free != 0

    def working(self) -> list[Block]:
        setup, method = self.setup, self.setup.settings.optimiser
        where = " in the last batch" if setup.learner.batch else ""
        about = f"The steepest gradient{where} is for {self.name}"
        if method == "plain":
            about += "."
        else:
            about += f": g = {num(self.g)}. {method.title()} turns g into the direction d."
        if self.is_held:
            about += " L1 holds it at zero."
        numbers = num(self.old), in_full(self.rate), factor(self.d), num(self.free)
        return [Note(about), worked_update(setup.notation, "$w", method, numbers)]

    def question(self) -> Quantity:
        old, g, rate = self.old, self.g, self.rate
        penalty = " and the L1 penalty" if self.is_held else ""
        return ask(
            f"Next, {self.name} is {num(old)} and has the gradient {num(g)}. With "
            f"{self.setup.notation.text('$rate')} = {in_full(rate)}{penalty}, what does it become?",
            self.new,
            worked=[0.0 if self.is_held else as_shown(old) - rate * as_shown(g)],
            slips=slips(
                self.new.value,
                (old + rate * g, "That adds the step, but descent goes against the gradient."),
                (old - g, "That leaves out the learning rate."),
                (-rate * g, "That is the change, which is still to be added to the old value."),
            ),
        )


def all_updates(setup: Setup, step: Trained) -> AllTerms:
    """Returns a button that opens a table of every weight's update."""
    columns = {"old": step.before, "g": step.gradient, "d": step.direction, "new": step.model}
    if setup.settings.optimiser == "plain":
        del columns["d"]

    def line(place: int) -> list[str]:
        slot = int(setup.network.learnt[place])
        return [setup.weight_label(slot), *(num(values[slot]) for values in columns.values())]

    is_small = setup.network.size <= MOST_WEIGHTS_BY_HAND
    head = ["weight", *columns]
    return all_terms(len(setup.network.learnt), head, line, "updates", in_key=is_small)


def _every_update(setup: Setup, step: Trained) -> Sequence[Block]:
    """Returns the table itself just after a small network's pass, and otherwise its button."""
    button, is_short = all_updates(setup, step), len(setup.network.learnt) <= MOST_UPDATES_LISTED
    return button.blocks() if is_short and step.epoch == setup.inspected + 1 else [button]


def _loss(setup: Setup, step: EpochStep) -> list[Block]:
    training, problem, scoring = setup.training, setup.problem, setup.scoring

    def line(row: int) -> list[str]:
        features, targets = training.batch(np.array([row]))
        scores = outputs_of(setup.network, step.model, features)[-1]
        loss = float(scoring.measure(scores, targets)[0].sum())
        outputs = scoring.outputs(scores)
        if problem.classes and not scoring.is_squared:
            fit = problem.tags[problem.y[row]], from_log(-loss)
        elif setup.further:
            fit = vec(targets[:, 0]), vec(outputs[:, 0])
        elif len(outputs) > 1:
            fit = problem.tags[problem.y[row]], vec(outputs[:, 0])
        else:
            fit = num(targets[0, 0]), num(outputs[0, 0])
        return [problem.point(row, ""), *fit, num(loss)]

    head = ["point", "y", "ŷ" if scoring.is_squared else "p", "loss"]
    if problem.classes and not scoring.is_squared:
        head = ["point", "true class", "its p", "loss"]
    cost = float(training.cost(step.model))
    remarks = []
    if training.penalty != "none":
        remarks.append(f"L is the {setup.loss_name}, {num(step.loss)}, plus the penalty.")
    if setup.learner.scales_target:
        name, in_data = setup.short_loss_name, num(setup.learner.in_data_units(step.loss))
        remarks.append(f"Here y is standardised. In the data's units, the {name} is {in_data}.")
    blocks: list[Block] = [_loss_formula(setup, step.loss, cost)]
    if training.rows > 1:
        blocks.append(all_terms(training.rows, head, line, "points"))
    return [*blocks, Note(" ".join(remarks))] if remarks else blocks


def _loss_formula(setup: Setup, loss: float, cost: float) -> Formula:
    scoring, penalty, outputs = setup.scoring, setup.training.penalty, setup.network.widths[-1]
    of_points = Terms("@", [num(loss)])
    if scoring.reduction != "sum":
        divisor = scoring.divisor(setup.training.rows) * (2 if scoring.is_halved else 1)
        of_points = Terms(r"\frac{@}{@}", [num(loss * divisor), f"{divisor:,}"])
    # Only the usual losses have a name: cross-entropy for classes, and MSE for one amount.
    is_usual = scoring.is_squared != scoring.has_classes and not setup.further
    return worked_loss(
        setup.notation,
        loss_rule(point_loss(scoring, outputs).term, scoring.reduction, penalty),
        of_points,
        cost=None if penalty == "none" else cost,
        loss=loss + cost,
        name=setup.short_loss_name if is_usual and scoring.reduction == "mean" else "",
    )


def _plain(name: str) -> str:
    """Returns a spelling in which x₁, x1, X1 and x_1 are the same."""
    return "".join(letter for letter in normalize("NFKC", name).casefold() if letter != "_")


def ends(setup: Setup) -> Note:
    """Says what the network's inputs and outputs stand for."""
    problem = setup.problem
    pairs = zip(setup.feature_names, problem.names[:MOST_NAMES], strict=False)
    inputs = [
        symbol if _plain(name) == _plain(symbol) else f"{symbol} is {name}"
        for symbol, name in pairs
    ]
    if len(problem.names) > MOST_NAMES:
        inputs.append("so on")
    said = f"Inputs: {listed(inputs)}{', standardised' if problem.plan.standardise else ''}."
    if setup.learner.pair:
        positive = problem.tags[problem.plus]
        said += f" The output gives the probability of {positive}."
    elif setup.further:
        said += f" Each target has a {setup.scoring.output} output."
    elif setup.learner.squashes_amounts:
        said += " The output is a sigmoid unit."
    elif setup.scoring.output == "sigmoid":
        said += " Each class has a sigmoid output, whose target is 1 for it and 0 for the others."
    elif problem.classes:
        said += " Each class has an output, and softmax turns them into probabilities."
    return Note(said)


def _follow_offer(setup: Setup, step: EpochStep) -> Offer:
    patch = {"inspect": str(step.epoch), "step": str(step.epoch + 1)}
    return Offer(f"Follow point {setup.point} through this network", patch)
