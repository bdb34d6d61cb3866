"""The numbers of each of the network's steps."""

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.neural_network.backpropagation import (
    Differentiated,
    EpochStep,
    Fed,
    LayerStep,
    PassedBack,
    Scored,
)
from chalkstep.contract import Fact, Facts, State, facts_from, own_facts

from .setup import Setup
from .verdict import Curves

BY_UNIT = "Each W has a row for each unit."
BY_INPUT = "Each W has a column for each unit."
FLAT = "θ goes unit by unit: any bias, and then the weights."


def epoch_facts(setup: Setup, curves: Curves, step: EpochStep) -> Facts:
    found = own_facts(step, setup.problem) | _weight_facts(setup, step.model, exported=True)
    found["epoch"] = Fact(step.epoch, write=lambda epoch: f"{epoch:,}" if epoch else "start")
    if setup.training.penalty != "none":
        found["penalised"] = Fact(setup.learner.penalised_loss(step), exported=False)
    # A view that has not been run has no curves.
    if curves.test:
        found["test"] = Fact(curves.test[step.epoch], exported=False)
    return found


def pass_facts(setup: Setup, step: LayerStep) -> Facts:
    """Returns the numbers of each unit in a layer. The fact "worked" is the one number that the
    step works out in full, and that Predict asks for."""
    unit = setup.worked_unit(step.layer)

    def by_unit(letter: str, values: Array) -> Fact:
        return Fact(values[:, 0], [f"{letter} of {name}" for name in setup.unit_labels(step.layer)])

    def worked(name: str, value: float) -> Fact:
        return Fact(value, [name], exported=False)

    found = facts_from(row=setup.point, layer=step.layer)
    match step:
        case Fed():
            found |= facts_from(sums=by_unit("z", step.sums), outputs=by_unit("a", step.outputs))
            found["worked"] = worked("z", step.sums[unit, 0])
        case Scored():
            found |= facts_from(sums=by_unit("z", step.sums), losses=step.losses[:, 0])
            found["outputs"] = _outputs(setup, step)
            found["loss"] = worked("loss", step.losses.sum())
            found["deltas"] = by_unit("δ", step.deltas)
            found["worked"] = worked("δ", step.deltas[unit, 0])
        case Differentiated():
            found |= facts_from(deltas=by_unit("δ", step.deltas), gradient_W=step.gradient[:, 1:])
            found["gradient_b"] = Fact(step.gradient[:, 0], exported=setup.network.intercept)
            found["worked"] = worked(setup.notation.text("∂loss/∂$w"), step.gradient[unit, 1])
        case PassedBack():
            found |= facts_from(deltas=by_unit("δ", step.deltas), slopes=step.slopes[:, 0])
            found["worked"] = worked("δ", step.earlier[setup.worked_unit(step.layer - 1), 0])
    return found | _weight_facts(setup, step.model, exported=False)


def _outputs(setup: Setup, step: Scored) -> Fact:
    letter, labels = "ŷ" if setup.scoring.is_squared else "p", setup.unit_labels(step.layer)
    names = [f"{letter} of {label}" for label in labels] if len(labels) > 1 else [letter]
    return Fact(setup.scoring.outputs(step.sums[:, 0]), names, exported=False)


def _weight_facts(setup: Setup, theta: Array, exported: bool) -> Facts:
    found = {"theta": Fact(theta[setup.network.learnt], exported=False)}
    for layer, (b, W) in enumerate(setup.network.layers(theta), 1):
        found[f"W{layer}"] = Fact(W, exported=exported)
        if setup.network.intercept:
            found[f"b{layer}"] = Fact(b[:, 0], exported=exported)
    return found


def states_from(setup: Setup, facts: Facts) -> list[State]:
    """Returns the usual ways to keep a network's weights, the likeliest first."""
    layers, letters = range(1, setup.network.depth + 1), "Wb" if setup.network.intercept else "W"
    by_layer = [f"{letter}{layer}" for layer in layers for letter in letters]
    weights_first = [f"{letter}{layer}" for letter in letters for layer in layers]
    states = []
    for names in by_layer, weights_first:
        states.append(State({name: facts[name].value for name in names}, BY_UNIT))
        states.append(State({name: facts[name].value.T for name in names}, BY_INPUT))
    return [*states, State({"theta": facts["theta"].value}, FLAT)]
