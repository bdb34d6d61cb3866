"""Ways on from a run that fell short. One is offered only if it has been tried, and helped."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from chalkstep.algorithms.core.settings import Setting, write_number
from chalkstep.algorithms.core.steps import Stop
from chalkstep.algorithms.gradient_descent.descent import DescentStep, Stopped
from chalkstep.algorithms.gradient_descent.tuning import bias_runs_away
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.progress import report_progress
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Offer, Patch
from chalkstep.vocabulary.text import in_full

from .controls import DECLARED
from .setup import Setup
from .verdict import Finding, Verdict

MOST_UPDATES_TRIED = 2000
# Finding the curvature takes about as long as an update for every few features.
FEATURES_TO_AN_UPDATE = 8
# Shares of the way to the best fit: enough to look no further, and the least that is worth a click.
AMPLE, WORTHWHILE = 0.5, 0.02
OVERSHOT = Finding.DIVERGED, Finding.CYCLING, Finding.WORSE
AFRESH = {"rate": "auto", "epochs": "auto"}


def patched(
    problem: Problem, settings: Settings, patch: Patch, declared: Sequence[Setting]
) -> tuple[Problem, Settings]:
    """What taking an offer would lead to."""
    settings = {**settings, **{s.name: s.read(patch[s.name]) for s in declared if s.name in patch}}
    if "scale" in patch:
        problem = replace(problem, plan=replace(problem.plan, standardise=True))
    return problem, settings


def rate_offer(rate: float, times: float, letter: str = "η") -> Offer:
    rate = min(max(float(f"{rate * times:.3g}"), 1e-30), 1e6)
    return Offer(f"Try {letter} = {in_full(rate)}", {"rate": write_number(rate)})


def offers(verdict: Verdict) -> list[Offer]:
    setup, finding = verdict.setup, verdict.finding
    if finding is Finding.CONVERGED or (finding is Finding.CLOSE and not setup.always_descends):
        return []
    found = [] if finding is Finding.SHARPENING else _Trials(verdict).best()
    if setup.no_minimum and not (found or bias_runs_away(setup.objective)):
        patch = {"penalty": "l2", "strength": "0.01", **AFRESH}
        return [Offer("Add an L2 penalty, so that there is a minimum", patch)]
    return found


def _candidates(verdict: Verdict) -> Iterator[Offer]:
    """The smallest changes that suit the finding come first."""
    setup, finding = verdict.setup, verdict.finding
    is_too_bold = finding in (*OVERSHOT, Finding.SWINGING)
    sizes = setup.objective.column_sizes
    can_scale = not setup.problem.plan.standardise and sizes.max() > 2 * sizes.min()
    # With no bias to take up the shift, standardising would change the model.
    can_scale = can_scale and setup.intercept
    afresh = ", and start from zeros" if verdict.setup.start.any() else ""
    scaling = Offer(
        f"Standardise the features{afresh}", {"scale": "standardise", "start": "", **AFRESH}
    )
    if can_scale and finding is Finding.UNEVEN:
        yield scaling
    if setup.rate > setup.auto_rate if is_too_bold else setup.rate < setup.auto_rate / 2:
        yield Offer("Use the automatic learning rate", {"rate": "auto"})
    if is_too_bold:
        if setup.batch:
            yield Offer("Use every point for each step", {"batch": "auto", **AFRESH})
        yield rate_offer(setup.rate, 0.2, setup.letters.rate)
    elif finding is not Finding.ALIKE:
        more = str(min(5 * setup.epochs, 1_000_000))
        epochs = "auto" if setup.auto_epochs > setup.epochs else more
        yield Offer("Run for more epochs", {"epochs": epochs})
    if can_scale and finding is not Finding.UNEVEN:
        yield scaling
    if setup.settings["optimiser"] == "plain" and not is_too_bold:
        beta = "0.99" if finding is Finding.ALIKE else "0.9"
        yield Offer("Add momentum", {"optimiser": "momentum", "beta": beta, **AFRESH})
    if setup.settings["optimiser"] != "plain" or setup.batch:
        patch = {"optimiser": "plain", "batch": "auto", **AFRESH}
        yield Offer("Use plain descent on every point", patch)


class _Trials:
    """Together, they do at most a third of the work that a run may do."""

    def __init__(self, verdict: Verdict) -> None:
        self.verdict, self.setup = verdict, verdict.setup
        self.updates_left = self.setup.most_steps // 6
        self.loss = min(verdict.trend.first, verdict.trend.last)
        self.gap = self.loss - verdict.floor

    def best(self) -> list[Offer]:
        best, most = [], WORTHWHILE * self.gap
        for candidate in _candidates(self.verdict):
            offer, gain = self._tried(candidate)
            if gain > most:
                best, most = [offer], gain
            if best and most >= AMPLE * self.gap:
                break
        return best

    def _tried(self, offer: Offer) -> tuple[Offer, float]:
        """The offer, with the epochs that it was tried for, and how much lower it ends."""
        setup, verdict = self.setup, self.verdict
        self.updates_left -= setup.width // FEATURES_TO_AN_UPDATE
        if self.updates_left <= 0:
            return offer, 0.0
        try:
            trial = Setup(*patched(setup.problem, setup.settings, offer.patch, DECLARED))
        except Refusal:
            return offer, 0.0
        epochs = min(trial.epochs, min(self.updates_left, MOST_UPDATES_TRIED) // trial.batches)
        # Where each update lowers the loss, the start of a run vouches for the rest.
        is_sure = trial.always_descends and not setup.no_minimum
        if set(offer.patch) == {"epochs"} and epochs <= verdict.last.epoch:
            can_go_on = is_sure and 2 * verdict.last.updates < setup.most_steps / 2
            return offer, verdict.trend.gain / 2 * can_go_on
        if not epochs:
            return offer, 0.0
        if epochs < trial.epochs and not is_sure:
            offer = replace(offer, patch={**offer.patch, "epochs": str(epochs)})
        end = self._end_of(trial, epochs, self.loss - AMPLE * self.gap if is_sure else -1)
        self.updates_left -= end.updates
        if isinstance(end, Stopped) and end.reason in (Stop.DIVERGED, Stop.CYCLING):
            return offer, 0.0
        is_settled = verdict.finding not in (*OVERSHOT, Finding.SWINGING)
        if setup.no_minimum and is_settled and trial.wrong(end.model) >= verdict.wrong:
            return offer, 0.0
        return offer, self.loss - end.overall.loss

    def _end_of(self, trial: Setup, epochs: int, low_enough: float) -> DescentStep:
        for step in trial.steps(epochs):
            assert isinstance(step, DescentStep)
            report_progress()
            if step.overall.loss < low_enough:
                break
        assert isinstance(step, DescentStep)
        return step
