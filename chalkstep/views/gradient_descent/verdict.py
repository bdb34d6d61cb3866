"""How a regression's descent ended and why, and what the page says about that."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from chalkstep.algorithms.core.steps import Array, Stop
from chalkstep.algorithms.gradient_descent.descent import (
    NEAR,
    DescentStep,
    Solved,
    Stopped,
)
from chalkstep.algorithms.gradient_descent.losses import SQUARED
from chalkstep.algorithms.gradient_descent.tuning import bias_runs_away, separates
from chalkstep.models.descent.learner import Optimum
from chalkstep.models.descent.sensitivity import CHAOTIC
from chalkstep.models.descent.verdict import LATELY, Finding, Verdict
from chalkstep.vocabulary.blocks import Block, Note, Offer
from chalkstep.vocabulary.sums import MOST_TERMS
from chalkstep.vocabulary.text import apart, count, num, some_of

from .history import History
from .setup import Setup
from .writing import equation, fit_text, roughly

# A run crawls if its second half gained less than this share of what is still to gain.
CRAWL = 0.5
# A valley is narrow where its features' sizes, or its curvatures, differ by these factors.
UNEVEN_SIZES = 5
UNEVEN_CURVATURES = 200
NARROW = "the loss is a narrow valley, and descent crawls along it"


class DescentVerdict(Verdict):
    def __init__(self, setup: Setup, last: DescentStep, stop: Stop, history: History) -> None:
        super().__init__(setup.learner, history.losses, last.model, stop)
        self.setup, self.last = setup, last
        self.lengths = np.array(history.lengths[-len(self.trend.late) :])

    @cached_property
    def no_minimum(self) -> bool:
        """Whether larger weights always lower the loss. The last weights can show that, where the
        table was too large to test beforehand."""
        return separates(self.setup.objective, self.model) or self.setup.learner.has_no_minimum

    @cached_property
    def optimum(self) -> Optimum | None:
        """The best fit, if it is known. Of many equal ones, it is the one that was reached."""
        if self.stop is Stop.CONVERGED:
            return Optimum(self.model, self.last.overall.loss, self.setup.basis, self.model)
        return None if self.no_minimum else self.setup.learner.find_optimum()

    def progress(self) -> Finding:
        trend = self.trend
        if trend.swings and num(trend.late.min()) != num(trend.late.max()):
            return Finding.SWINGING
        if self.is_close:
            return Finding.CLOSE
        if self.no_minimum and not self.training_errors:
            return Finding.SHARPENING
        if narrowness := self._narrowness():
            return narrowness
        is_falling = trend.gain > 0 and num(trend.recent) != num(trend.last)
        return Finding.FALLING if is_falling else Finding.LEVEL

    @cached_property
    def floor(self) -> float:
        """The lowest that the loss could be."""
        return self.optimum.loss if self.optimum else 0.0

    @cached_property
    def is_close(self) -> bool:
        slack = NEAR * self.floor + NEAR**2 * self.setup.objective.baseline
        return bool(self.optimum) and self.trend.last - self.floor <= slack

    @property
    def has_a_safe_rate(self) -> bool:
        # The automatic rate is a stable one, except that Adam rescales every step.
        learner = self.setup.learner
        if isinstance(self.last, Solved):
            return True
        return learner.rate <= learner.auto_rate and learner.settings.optimiser != "adam"

    def sentence(self) -> str:
        """Returns the sentence of the last step."""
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
        if step.updates < step.epoch * setup.learner.updates_per_epoch:
            after = f"after {count(step.updates, 'update')}"
        if self.finding is Finding.DIVERGED:
            return f"Diverged after {count(step.updates, 'update')}. {self._rate_limit}"
        if self.finding is Finding.CYCLING:
            return f"Cycling {after}: {self.setup.stated_rate} hops across the valley."
        state = f"{setup.loss_name} {num(step.overall.loss)}"
        if self.finding is Finding.WORSE:
            return f"Not converged {after}: {state}, higher than at the start. {self._rate_limit}"
        if isinstance(step, Solved):
            after = "exactly"
        if len(step.model) <= 3 and setup.kind != "softmax":
            state = f"{fit_text(setup, step.model)}, {state}"
            if setup.problem.plan.standardise:
                after += ", in the data's units"
        if isinstance(step, Solved):
            return f"Solved {after}: {state}."
        ending = "Converged" if self.stop is Stop.CONVERGED else "Not converged"
        return f"{ending} {after}: {state}."

    def notes(self) -> Iterator[Block]:
        setup, theta = self.setup, self.last.model
        if self.is_chaotic:
            yield Note(CHAOTIC)
        if setup.problem.plan.standardise:
            fit = " The table of weights has them in the data's units too."
            if setup.kind != "softmax" and setup.width <= MOST_TERMS:
                fit = f" The result, in the data's units: {equation(setup, theta)}"
            yield Note("Inputs standardised." + ("" if self.stop is Stop.DIVERGED else fit))
        if setup.problem.plan.standardise and not setup.intercept:
            yield Note("With no bias term, the score is 0 at the features' mean, not at x = 0.")
            yield Offer("Use a bias term", {"intercept": "1"})
            yield Offer("Leave the inputs unscaled", {"scale": "none"})
        if (given := len(setup.settings.start)) > (used := setup.objective.learnt.sum()):
            yield Note(f"Only the first {used} of the {given} starting weights are used.")
        if setup.settings.loss == "absolute" and setup.kind != "linear":
            yield Note("The absolute loss is for amounts, so these classes use cross-entropy.")
        yield from self._selection()
        if self.finding is Finding.UNEVEN:
            yield Note(f"{self._sizes}, so descent crawls.")
        elif self.finding is Finding.ALIKE:
            yield Note("The features are so alike that descent crawls.")
        elif not isinstance(self.last, Stopped):
            yield Note(self._reason())
        if bias_runs_away(setup.objective):
            yield Note("Every point is of one class, so there is no minimum, even with a penalty.")
        elif self.no_minimum and self.finding is not Finding.UNEVEN:
            growth = ": the weights keep growing" if self._weights_grow else ""
            yield Note(f"Some classes can be split cleanly, so there is no minimum{growth}.")

    def _selection(self) -> Iterator[Note]:
        """Names the features that the L1 penalty has switched off in the best fit."""
        setup = self.setup
        if setup.objective.penalty != "l1" or not self.optimum:
            return
        weights = np.vstack([self.optimum.theta, self.model]).reshape(-1, setup.width)[:, 1:]
        if unused := [setup.feature_names[j] for j in np.flatnonzero(~weights.any(axis=0))]:
            yield Note(
                f"Feature selection: the lasso gives {some_of(unused)} a weight of exactly 0."
            )

    def _converged(self) -> str:
        setup, first, last = self.setup, num(self.trend.first), num(self.last.overall.loss)
        if isinstance(self.last, Solved):
            return (
                f"With no descent, this is the {setup.shape_name} whose {setup.loss_in_full} is as "
                f"low as it can be: {last}."
            )
        if first == last:
            return f"The {setup.shape_name} began where the {setup.loss_name} is lowest: {last}."
        return (
            f"Gradient descent has moved the {setup.shape_name} until its "
            f"{setup.loss_in_full} is as low as it can be: {last}, down from {first}."
        )

    def _reason(self) -> str:
        best = f" The best fit has {num(self.floor)}." if self.optimum else ""
        match self.finding:
            case Finding.WORSE:
                return f"The loss has grown {self._journey}. {self._rate_limit}"
            case Finding.SWINGING:
                return f"{self.swinging('loss')}: {self._cause_of_swings}.{best}"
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
                return self.falling("loss") + best
        return f"The loss has all but stopped falling, at {num(self.trend.last)}.{best}"

    @property
    def _sizes(self) -> str:
        sizes = self._input_sizes
        return f"The features' sizes run from {roughly(sizes.min())} to {roughly(sizes.max())}"

    @property
    def _journey(self) -> str:
        return "from {} to {}".format(*apart(self.trend.first, self.trend.last))

    @property
    def _input_sizes(self) -> Array:
        return self.setup.objective.column_sizes[self.setup.learnt]

    @property
    def _rate_limit(self) -> str:
        rate, limit = self.setup.learner.rate, self.setup.learner.stable_rate
        if limit and rate > limit:
            largest = apart(rate, limit)[1]
            return f"{self.setup.stated_rate} is above the largest stable rate, {largest}."
        return f"At {self.setup.stated_rate}, {self._cause_of_swings}."

    @property
    def _cause_of_swings(self) -> str:
        if self.setup.learner.batch:
            return "each batch pulls the weights its own way"
        if self.setup.objective.loss.has_a_corner:
            return f"the steps hop across the corners of the {self.setup.settings.loss} loss"
        return "the steps overshoot"

    @property
    def _weights_grow(self) -> bool:
        before, after = self.lengths[[0, -1]]
        return bool(after > before and after >= self.lengths.max() and num(before) != num(after))

    def _narrowness(self) -> Finding | None:
        """Returns why the run is crawling, if it is and the rate is not to blame."""
        setup, objective, gap = self.setup, self.setup.objective, self.trend.last - self.floor
        has_far_to_go = self.optimum or self.no_minimum
        is_timid = setup.learner.rate < setup.learner.auto_rate / 3
        if not has_far_to_go or self.trend.gain > CRAWL * gap or is_timid:
            return None
        sizes = self._input_sizes
        if sizes.max() > UNEVEN_SIZES * sizes.min() and not setup.problem.images:
            return Finding.UNEVEN
        # In a bowl of curvature c, the height above the bottom is ‖g‖²/2c.
        along = float(np.square(self.last.overall.gradient).sum()) / (2 * gap)
        is_alike = objective.loss is SQUARED and objective.curvature() > UNEVEN_CURVATURES * along
        return Finding.ALIKE if is_alike and objective.width > 2 else None
