"""Ways on from a run that fell short. One is offered only if it has been tried, and helped."""

from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.core.steps import Stop
from chalkstep.algorithms.neural_network.backpropagation import Stopped, mean_loss
from chalkstep.preparing.refusal import Refusal
from chalkstep.progress import report_progress
from chalkstep.vocabulary.blocks import Offer
from chalkstep.vocabulary.text import count

from ..gradient_descent.remedies import patched, rate_offer
from .controls import DECLARED
from .setup import MOST_WORK, Setup
from .verdict import MARKED, Finding, Verdict

MOST_UPDATES_TRIED = 1000
# Inputs beyond this size saturate freshly drawn units, and those under its inverse barely count.
LARGE_INPUT = 30
OVERSHOT = Finding.DIVERGED, Finding.WORSE, Finding.SWINGING


def offers(verdict: Verdict) -> list[Offer]:
    setup = verdict.setup
    if verdict.finding is Finding.OVERFITTING:
        best = verdict.best_epoch
        label = f"Stop early, at epoch {best:,}: the test points then serve as validation"
        return [Offer(label, {"epochs": str(best)})]
    if verdict.finding not in OVERSHOT and not verdict.has_more_to_learn:
        return []
    # Together, the trials do at most half the work that a run may do.
    work_left = MOST_WORK // 2
    for offer in _candidates(verdict):
        try:
            trial = Setup(*patched(setup.problem, setup.settings, offer.patch, DECLARED))
        except Refusal:
            continue
        wanted, most = trial.settings["epochs"], MOST_UPDATES_TRIED // trial.updates_per_epoch
        epochs = min(wanted, most, work_left // trial.work_of_an_epoch)
        if epochs <= verdict.last.epoch * (set(offer.patch) == {"epochs"}):
            continue
        if epochs < wanted:
            label = offer.label + f", for {count(epochs, 'epoch')}" * ("epochs" not in offer.patch)
            offer = Offer(label, {**offer.patch, "epochs": str(epochs)})
        work_left -= epochs * trial.work_of_an_epoch
        if _helps(verdict, trial, _end_of(trial, epochs)):
            return [offer]
    return []


def _candidates(verdict: Verdict) -> Iterator[Offer]:
    setup, finding = verdict.setup, verdict.finding
    rate, epochs = setup.settings["rate"], setup.settings["epochs"]
    if _has_awkward_units(setup):
        yield Offer(
            "Numbers of these sizes are hard to learn from: standardise", {"scale": "standardise"}
        )
    if finding in OVERSHOT or verdict.is_chaotic:
        yield from (rate_offer(rate, times) for times in (0.1, 0.01, 1e-4))
        patch = {"optimiser": "adam", "rate": "0.03", "epochs": str(max(epochs, 200))}
        yield Offer("Use Adam at η = 0.03", patch)
        return
    if finding is Finding.UNTAUGHT and setup.network.depth == 1:
        afresh = ", and start from random weights" if setup.settings["start"] else ""
        yield Offer(f"Add hidden layers{afresh}", {"hidden": "4,4", "start": ""})
    if finding is Finding.FALLING:
        yield Offer("Train for more epochs", {"epochs": str(min(3 * epochs, 100_000))})
    if finding is Finding.UNTAUGHT:
        yield rate_offer(rate, 0.1 if verdict.trend.ever_rises else max(10, 0.03 / rate))
        yield Offer("Train for more epochs", {"epochs": str(min(max(3 * epochs, 200), 100_000))})


def _has_awkward_units(setup: Setup) -> bool:
    X = setup.problem.X
    sizes = np.maximum(X.max(axis=0), -X.min(axis=0))
    is_large = max(sizes.max(), abs(setup.training.targets).max()) > LARGE_INPUT
    is_small = sizes[sizes > 0].min(initial=1) < 1 / LARGE_INPUT
    return bool(is_large or is_small) and not setup.problem.plan.standardise


def _end_of(trial: Setup, epochs: int) -> Stopped:
    for step in trial.steps(epochs):
        if isinstance(step, Stopped):
            break
        report_progress()
    assert isinstance(step, Stopped)
    return step


def _helps(verdict: Verdict, trial: Setup, end: Stopped) -> bool:
    """A lower loss, which for a sound run must not come at the cost of more mistakes."""
    setup, curves = verdict.setup, verdict.curves
    to_beat = setup.in_data_units(min(curves.losses[0], curves.losses[-1]))
    if end.reason is Stop.DIVERGED or trial.in_data_units(end.loss) > (1 - MARKED) * to_beat:
        return False
    if verdict.finding in OVERSHOT:
        return True
    if curves.test:
        test_loss = trial.in_data_units(mean_loss(trial.testing, end.model))
        if test_loss > setup.in_data_units(curves.test[-1]):
            return False
    return not setup.problem.classes or trial.wrong(end.model) < verdict.wrong
