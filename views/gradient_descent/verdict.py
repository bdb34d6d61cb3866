"""How a run ended, why, and what to try next."""

from collections.abc import Iterator

from algorithms.core.steps import Stop
from algorithms.gradient_descent import FLAT, DescentStep, Stopped

from ..core.text import count, num
from ..core.working import Block, Note, Offer
from .notation import equation, weights_text
from .setup import Setup


def sentence(setup: Setup, step: Stopped) -> str:
    if step.reason is Stop.CONVERGED:
        ending = "but the valley is so flat that the bottom is still far off"
        if not _falls_short(setup, step):
            ending = "so the weights have stopped moving"
        return (
            f"Converged: the gradient is down to {num(FLAT)} of its first length or less, {ending}."
        )
    if step.reason is Stop.DIVERGED:
        return f"Diverged: each step overshoots by more than the last. {_rate_limit(setup)}"
    if step.reason is Stop.CYCLING:
        return "Cycling: each step jumps across the valley and the next jumps back, for ever."
    return f"That was the last of {count(step.epoch, 'epoch')}. {_obstacle(setup, step)}"


def outcome(setup: Setup, step: DescentStep, stop: Stop) -> str:
    after = f"after {count(step.epoch, 'epoch')}"
    if stop is Stop.DIVERGED:
        return f"Diverged after {count(step.updates, 'update')}. {_rate_limit(setup)}"
    if stop is Stop.CYCLING:
        return f"Cycling {after}: η = {num(setup.rate)} hops across the minimum."
    state = f"{setup.loss_name} {num(step.reading.loss)}"
    if len(step.model) <= 3:
        state = f"{weights_text(setup.basis.in_data_units(step.model)[0])}, {state}"
    return f"{'Converged' if stop is Stop.CONVERGED else 'Not converged'} {after}: {state}."


def notes(setup: Setup, step: DescentStep, stop: Stop) -> Iterator[Block]:
    standardised = setup.problem.plan.standardise
    if standardised:
        fit = f" In the data's units, the final fit is: {equation(setup, step.model)}"
        if setup.model == "softmax":
            fit = " The table of weights has them in the data's units too."
        yield Note(f"Inputs standardised.{fit * (stop is not Stop.DIVERGED)}")
    if (given := len(setup.settings["start"])) > len(step.model):
        yield Note(f"Only the first {len(step.model)} of the {given} starting weights are used.")
    if setup.no_minimum:
        yield Note(
            "Some boundary has no point on its wrong side. Sharpening it always lowers the loss, "
            "so there is no minimum and the weights keep growing."
        )
        yield Offer("Add an L2 penalty", {"penalty": "l2", "strength": "0.01"})
    elif stop in (Stop.DIVERGED, Stop.CYCLING):
        if setup.settings["rate"]:
            yield Offer("Take the rate from the curvature", {"rate": "auto"})
    elif not standardised and _falls_short(setup, step) and _is_narrow(setup):
        patch = {"scale": "standardise", "rate": "auto", "start": ""}
        yield Offer("The valley is long and narrow: standardise to round it", patch)


def _rate_limit(setup: Setup) -> str:
    rate = f"η = {num(setup.rate)}"
    if setup.stable_rate and setup.rate > setup.stable_rate:
        return f"{rate} is above the largest stable rate, {num(setup.stable_rate)}."
    return f"{rate} is too large here."


def _obstacle(setup: Setup, step: DescentStep) -> str:
    if setup.stable_rate and setup.rate > setup.stable_rate:
        return f"More would diverge: {_rate_limit(setup)}"
    if setup.no_minimum:
        return "More would only make the weights larger and the probabilities more extreme."
    if setup.batch:
        return "Each batch pulls its own way, so at a fixed rate the weights keep jittering."
    if setup.measure_name == "MAE":
        return "The absolute loss is steep right up to its minimum, so a fixed rate hops around it."
    if step.reading.loss > setup.objective.at(setup.start).loss:
        return f"The loss is higher than at the start: {_rate_limit(setup)}"
    return "The gradient has not vanished yet: try more epochs, or another rate or optimiser."


def _falls_short(setup: Setup, step: DescentStep) -> bool:
    if not setup.target:
        return False
    rounding = 1e-10 * setup.objective.at(setup.start).loss
    return step.reading.loss > 1.01 * setup.target.loss + rounding


def _is_narrow(setup: Setup) -> bool:
    sizes = setup.objective.column_sizes
    return bool(sizes.max() > 5 * sizes.min())
