"""How a run ended and why, decided from what was measured along it."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property

import numpy as np

from chalkstep.algorithms.core.steps import Stop
from chalkstep.algorithms.gradient_descent.descent import (
    NEAR,
    DescentStep,
    Started,
    Stopped,
    Updated,
)
from chalkstep.algorithms.gradient_descent.losses import ABSOLUTE, SQUARED
from chalkstep.algorithms.gradient_descent.tuning import bias_runs_away
from chalkstep.vocabulary.blocks import Block, Note, Offer
from chalkstep.vocabulary.sums import MOST_TERMS
from chalkstep.vocabulary.text import apart, count, in_full, num

from .history import History
from .notation import equation, fit_text
from .sensitivity import CHAOTIC, is_chaotic
from .setup import Setup
from .trend import Trend

# A run crawls if its second half gained less than this share of what is still to gain.
CRAWL = 0.5
# A valley is narrow where its features' sizes, or its curvatures, differ by these factors.
UNEVEN_SIZES = 5
UNEVEN_CURVATURES = 200
NARROW = "the loss is a narrow valley, and descent crawls along it"
LATELY = "in the run's second half"


class Finding(Enum):
    CONVERGED = auto()
    DIVERGED = auto()
    CYCLING = auto()
    WORSE = auto()
    SWINGING = auto()
    CLOSE = auto()
    SHARPENING = auto()
    UNEVEN = auto()
    ALIKE = auto()
    STILL = auto()
    FALLING = auto()


class Verdict:
    def __init__(self, setup: Setup, last: DescentStep, stop: Stop, history: History) -> None:
        self.setup, self.last, self.stop = setup, last, stop
        self.trend, self.overshoots = Trend.of(np.array(history.losses)), history.overshoots
        self.losses = history.losses
        self.lengths = np.array(history.lengths[-len(self.trend.late) :])

    @cached_property
    def finding(self) -> Finding:
        if self.stop is not Stop.OUT_OF_BUDGET:
            return Finding[self.stop.name]
        trend = self.trend
        if trend.ends_higher:
            return Finding.WORSE
        if trend.swings and num(trend.late.min()) != num(trend.late.max()):
            return Finding.SWINGING
        if self.is_close:
            return Finding.CLOSE
        if self.setup.no_minimum and not self.wrong:
            return Finding.SHARPENING
        if narrowness := self._narrowness():
            return narrowness
        is_falling = trend.gain > 0 and num(trend.recent) != num(trend.last)
        return Finding.FALLING if is_falling else Finding.STILL

    @cached_property
    def floor(self) -> float:
        """No loss is lower than this."""
        return self.setup.optimum.loss if self.setup.optimum else 0.0

    @cached_property
    def is_close(self) -> bool:
        slack = NEAR * self.floor + NEAR**2 * self.setup.objective.baseline
        return bool(self.setup.optimum) and self.trend.last - self.floor <= slack

    @cached_property
    def wrong(self) -> int:
        return self.setup.wrong(self.last.model)

    @cached_property
    def is_chaotic(self) -> bool:
        setup = self.setup

        def rerun(rate_factor: float) -> Iterator[float]:
            steps = setup.steps(setup.epochs, rate_factor)
            return (step.overall.loss for step in steps if isinstance(step, Started | Updated))

        # The automatic rate is a stable one, except that Adam rescales every step.
        is_bold = setup.rate > setup.auto_rate or setup.settings["optimiser"] == "adam"
        return is_bold and is_chaotic(self.losses, setup.objective.baseline, rerun)

    def sentence(self) -> str:
        """For the last step."""
        if self.finding is Finding.CONVERGED:
            return self._converged()
        if self.finding is Finding.DIVERGED:
            return (
                f"The learning rate is too large, so descent diverged: the loss has grown "
                f"{self._journey}. {self._rate_limit}"
            )
        if self.finding is Finding.CYCLING:
            return (
                "Descent never settles at this learning rate: each update jumps across the "
                "valley of the loss, and the next jumps back."
            )
        after = count(self.last.epoch, "epoch")
        return f"This is the {self.setup.shape_name} after {after}. {self._reason()}"

    def outcome(self) -> str:
        setup, step = self.setup, self.last
        after = f"after {count(step.epoch, 'epoch')}"
        if step.updates < step.epoch * setup.batches:
            after = f"after {count(step.updates, 'update')}"
        if self.finding is Finding.DIVERGED:
            return f"Diverged after {count(step.updates, 'update')}. {self._rate_limit}"
        if self.finding is Finding.CYCLING:
            return f"Cycling {after}: {self._rate} hops across the valley."
        state = f"{setup.loss_name} {num(step.overall.loss)}"
        if self.finding is Finding.WORSE:
            return f"Not converged {after}: {state}, higher than at the start. {self._rate_limit}"
        if len(step.model) <= 3:
            state = f"{fit_text(setup, step.model)}, {state}"
            after += ", in the data's units" * setup.problem.plan.standardise
        return (
            f"{'Converged' if self.stop is Stop.CONVERGED else 'Not converged'} {after}: {state}."
        )

    def notes(self) -> Iterator[Block]:
        setup, theta = self.setup, self.last.model
        if self.is_chaotic:
            yield Note(CHAOTIC)
        if setup.problem.plan.standardise:
            fit = " The table of weights has them in the data's units too."
            if setup.model != "softmax" and setup.width <= MOST_TERMS:
                fit = f" The result, in the data's units: {equation(setup, theta)}"
            yield Note(f"Inputs standardised.{fit * (self.stop is not Stop.DIVERGED)}")
        if setup.problem.plan.standardise and not setup.intercept:
            yield Note("With no bias term, the score is 0 at the features' mean, not at x = 0.")
            yield Offer("Use a bias term", {"intercept": "1"})
            yield Offer("Leave the inputs unscaled", {"scale": "none"})
        if (given := len(setup.settings["start"])) > (used := setup.objective.learnt.sum()):
            yield Note(f"Only the first {used} of the {given} starting weights are used.")
        if self.finding is Finding.UNEVEN:
            yield Note(f"{self._sizes}, so descent crawls.")
        elif self.finding is Finding.ALIKE:
            yield Note("The features are so alike that descent crawls.")
        elif not isinstance(self.last, Stopped):
            yield Note(self._reason())
        if bias_runs_away(setup.objective):
            yield Note("Every point is of one class, so there is no minimum, even with a penalty.")
        elif setup.no_minimum and self.finding is not Finding.UNEVEN:
            growth = ": the weights keep growing" * self._weights_grow
            yield Note(f"Some classes can be split cleanly, so there is no minimum{growth}.")

    def _converged(self) -> str:
        setup, first, last = self.setup, num(self.trend.first), num(self.last.overall.loss)
        if first == last:
            return f"The {setup.shape_name} began where the {setup.loss_name} is lowest: {last}."
        return (
            f"Gradient descent has moved the {setup.shape_name} until its "
            f"{setup.loss_in_full} is as low as it can be: {last}, down from {first}."
        )

    def _reason(self) -> str:
        setup, trend = self.setup, self.trend
        best = f" The best fit has {num(self.floor)}." * bool(setup.optimum)
        match self.finding:
            case Finding.WORSE:
                return f"The loss has grown {self._journey}. {self._rate_limit}"
            case Finding.SWINGING:
                span = f"between {num(trend.late.min())} and {num(trend.late.max())}"
                return f"The loss has been swinging {span}: {self._cause_of_swings}.{best}"
            case Finding.CLOSE:
                return f"The loss is all but down to the best fit's, {num(self.floor)}."
            case Finding.SHARPENING if self._weights_grow:
                growth = f"from {num(self.lengths[0])} to {num(self.lengths[-1])}"
                return f"Every point is right, yet the weights' length grew {growth} {LATELY}."
            case Finding.SHARPENING:
                return "Every point is right, though larger weights would lower the loss further."
            case Finding.UNEVEN:
                return f"{self._sizes}, so {NARROW}."
            case Finding.ALIKE:
                return f"The features are so alike that {NARROW}."
            case Finding.FALLING:
                fall = f"from {num(trend.late[0])} to {num(trend.last)}"
                return f"The loss is still falling: {fall} {LATELY}.{best}"
        return f"The loss has all but stopped falling, at {num(trend.last)}.{best}"

    @property
    def _sizes(self) -> str:
        sizes = self.setup.input_sizes
        return f"The features' sizes run from {roughly(sizes.min())} to {roughly(sizes.max())}"

    @property
    def _journey(self) -> str:
        return "from {} to {}".format(*apart(self.trend.first, self.trend.last))

    @property
    def _rate(self) -> str:
        return f"{self.setup.letters.rate} = {in_full(self.setup.rate)}"

    @property
    def _rate_limit(self) -> str:
        rate, limit = self.setup.rate, self.setup.stable_rate
        if limit and rate > limit:
            return f"{self._rate} is above the largest stable rate, {apart(rate, limit)[1]}."
        return f"At {self._rate}, {self._cause_of_swings}."

    @property
    def _cause_of_swings(self) -> str:
        if self.setup.batch:
            return "each batch pulls the weights its own way"
        if self.setup.objective.loss is ABSOLUTE:
            return "the steps hop across the corners of the absolute loss"
        return "the steps overshoot"

    @property
    def _weights_grow(self) -> bool:
        before, after = self.lengths[[0, -1]]
        return bool(after > before and after >= self.lengths.max() and num(before) != num(after))

    def _narrowness(self) -> Finding | None:
        """Why a run is crawling, where the rate is not to blame."""
        setup, objective, gap = self.setup, self.setup.objective, self.trend.last - self.floor
        has_far_to_go = setup.optimum or setup.no_minimum
        if not has_far_to_go or self.trend.gain > CRAWL * gap or setup.rate < setup.auto_rate / 3:
            return None
        sizes = setup.input_sizes
        if sizes.max() > UNEVEN_SIZES * sizes.min():
            return Finding.UNEVEN
        # In a bowl of curvature c, the height above the bottom is ‖g‖²/2c.
        along = float(np.square(self.last.overall.gradient).sum()) / (2 * gap)
        is_alike = objective.loss is SQUARED and objective.curvature() > UNEVEN_CURVATURES * along
        return Finding.ALIKE if is_alike and objective.width > 2 else None


def roughly(value: float) -> str:
    return num(float(f"{value:.2g}"))
