"""How the network's training ended and why, and what the page says about that."""

import numpy as np

from chalkstep.algorithms.core.steps import Stop
from chalkstep.algorithms.neural_network.backpropagation import (
    EpochStep,
    mean_loss,
)
from chalkstep.models.descent.verdict import Finding, Verdict
from chalkstep.vocabulary.text import apart, count, in_full, num

from .setup import Setup

# A change in a loss is worth mentioning from this share of it,
MARKED = 0.05
# unless it is under this share of the loss of a network that has learnt nothing.
SLIGHT = 0.005
# A network has learnt little while its loss is above this share of that.
UNTAUGHT = 0.7
# The loss on fewer test rows than this rises and falls by chance.
FEWEST_TEST_ROWS = 5


class Curves:
    """Each epoch's loss: on the training rows, with the penalty added, and on the test rows."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.losses: list[float] = []
        self.penalised: list[float] = []
        self.test: list[float] = []

    def add(self, step: EpochStep) -> None:
        self.losses.append(step.loss)
        self.penalised.append(self.setup.learner.penalised_loss(step))
        if self.setup.testing.rows:
            self.test.append(mean_loss(self.setup.testing, step.model))


class NetworkVerdict(Verdict):
    def __init__(self, curves: Curves, last: EpochStep, stop: Stop) -> None:
        super().__init__(curves.setup.learner, curves.penalised, last.model, stop)
        self.setup, self.curves, self.last = curves.setup, curves, last
        self.best_epoch = int(np.argmin(curves.test)) if curves.test else 0

    def progress(self) -> Finding:
        trend, baseline = self.trend, self.setup.learner.baseline
        if self._overfits:
            return Finding.OVERFITTING
        if trend.swings and self._is_marked(trend.late.min(), trend.late.max()):
            return Finding.SWINGING
        if min(trend.gain, 3 * (trend.recent - trend.last)) > MARKED * trend.last:
            return Finding.FALLING
        return Finding.UNTAUGHT if self.last.loss > UNTAUGHT * baseline > 0 else Finding.LEVEL

    @property
    def has_more_to_learn(self) -> bool:
        if self.setup.problem.classes:
            return self.training_errors > 0
        return self.last.loss > MARKED * self.setup.learner.baseline

    def outcome(self) -> str:
        setup, step = self.setup, self.last
        if self.finding is Finding.DIVERGED:
            return f"Diverged in epoch {step.epoch + 1:,}."
        name = setup.short_loss_name
        loss = num(setup.learner.in_data_units(step.loss))
        if setup.learner.scales_target:
            loss += " in the data's units"
        without = "" if setup.training.penalty == "none" else ", without the penalty"
        return f"{count(step.epoch, 'epoch')}: {name} {loss}{without}."

    @property
    def _kind(self) -> str:
        """The words that tell the loss that training lowers from the one in the outcome."""
        penalised = "" if self.setup.training.penalty == "none" else "penalised "
        return penalised + ("standardised " if self.setup.learner.scales_target else "")

    def sentence(self, is_drawn: bool) -> str:
        """Returns the sentence of the last step."""
        if self.finding is Finding.DIVERGED:
            return (
                f"Diverged in epoch {self.last.epoch + 1:,}: the steps overshot, and the numbers "
                "blew up. This is the network from just before."
            )
        after = f"after {count(self.last.epoch, 'epoch')}"
        if not is_drawn or self.finding not in (Finding.FALLING, Finding.LEVEL):
            return f"This is the network {after}. {self.reason()}"
        picture = "shading is the class" if self.setup.problem.classes else "curve is the value"
        state = "is still falling" if self.finding is Finding.FALLING else "has about levelled off"
        return (
            f"The {picture} that the network predicts at each place, {after} of training. "
            f"Its {self._kind}loss went from {num(self.trend.first)} to {num(self.trend.last)}, "
            f"and {state}."
        )

    def reason(self) -> str:
        setup, trend, test = self.setup, self.trend, self.curves.test
        name = setup.loss_name if setup.training.penalty == "none" else f"{self._kind}loss"
        match self.finding:
            case Finding.DIVERGED:
                rate = f"{setup.notation.text('$rate')} = {in_full(setup.settings.rate)}"
                return f"The numbers blew up: steps at {rate} overshoot."
            case Finding.WORSE:
                first, last = apart(trend.first, trend.last)
                return f"The {name} ended higher than it began: {last}, from {first}."
            case Finding.OVERFITTING:
                return (
                    f"Since epoch {self.best_epoch:,} the training loss has fallen, but the test "
                    f"loss has risen from {num(min(test))} to {num(test[-1])}: overfitting."
                )
            case Finding.SWINGING:
                return f"{self.swinging(name)}."
            case Finding.UNTAUGHT:
                return (
                    f"It has learnt little: its {setup.loss_name} is {num(self.last.loss)}, and "
                    f"giving every point the same answer would score {num(setup.learner.baseline)}."
                )
            case Finding.FALLING:
                return self.falling(name)
        return f"The {name} has about levelled off, at {num(trend.last)}."

    @property
    def _overfits(self) -> bool:
        curves, best = self.curves, self.best_epoch
        has_fallen = best > 0 and curves.losses[-1] < curves.losses[best]
        can_tell = self.setup.testing.rows >= FEWEST_TEST_ROWS
        return can_tell and has_fallen and self._is_marked(curves.test[best], curves.test[-1])

    def _is_marked(self, low: float, high: float) -> bool:
        return high - low > max(MARKED * low, SLIGHT * self.setup.learner.baseline)
