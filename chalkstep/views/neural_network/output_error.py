"""Works out one point's loss, and the error δ at the output, for each kind of output and loss."""

from typing import NamedTuple

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.gradient_descent.losses import sigmoid
from chalkstep.algorithms.neural_network.backpropagation import Scored
from chalkstep.contract import Facts
from chalkstep.vocabulary.blocks import Block, Formula, Table, formula
from chalkstep.vocabulary.prose import FromPoint
from chalkstep.vocabulary.text import as_shown, factor, num

from .rules import point_loss
from .setup import Setup
from .tables import by_unit

DERIVATIVE = r"\delta = \frac{\partial\,\text{loss}}{\partial z}"


class Worked(NamedTuple):
    """The `working`, and what a question about δ needs: what it is `given`, the answer that its
    `rounded` numbers lead to, and the likely `wrong` answers with a remark on each."""

    working: list[Block]
    given: str
    rounded: float
    wrong: list[tuple[float, str]]


class OutputError:
    def __init__(self, setup: Setup, step: Scored, facts: Facts) -> None:
        self.setup, self.step, self.delta = setup, step, facts["worked"].value
        self.z, self.outputs = facts["sums"].value, facts["outputs"].value
        self.y = setup.training.targets[:, setup.row]
        self.unit, self.loss = setup.worked_unit(step.layer), facts["loss"].text
        self.is_halved = setup.scoring.is_halved
        self.half = r"\frac{1}{2}\," if self.is_halved else ""
        self.squared = "half the squared error" if self.is_halved else "squared"

    def worked(self) -> Worked:
        if self.setup.scoring.output == "linear":
            return self._linear()
        return self._squared_sigmoid() if self.setup.scoring.is_squared else self._cross_entropy()

    def _linear(self) -> Worked:
        z, y, half = self.z[self.unit], self.y[self.unit], self.half
        pair = num(z), FromPoint(factor(y), self.setup.point)
        working: list[Block]
        if len(self.z) > 1:
            table = self._table({"z": self.z, "y": self.y})
            working = [table, _loss(self._rule("z"), self.loss)]
        else:
            working = [_loss(f"{self._rule('z')} = {half}(@ - @)^2", *pair, self.loss)]
        slope = "z - y = @ - @" if self.is_halved else r"2\,(z - y) = 2\,(@ - @)"
        return Worked(
            [*working, formula(f"{DERIVATIVE} = {slope} = @", *pair, num(self.delta))],
            f"The output is z = {num(z)}, the target is {num(y)} and the loss is {self.squared}.",
            2 * self.setup.scoring.share * (as_shown(z) - as_shown(y)),
            [self._other_half()],
        )

    def _squared_sigmoid(self) -> Worked:
        setup, outputs, half = self.setup, self.outputs, self.half
        a, y, times = outputs[self.unit], self.y[self.unit], 2 * setup.scoring.share
        pair, shown = (num(a), FromPoint(num(y), setup.point)), as_shown(a)
        rule = self._rule()
        working: list[Block]
        if len(outputs) > 1:
            working = [self._table({"ŷ = σ(z)": outputs, "y": self.y}), _loss(rule, self.loss)]
        else:
            total = _loss(f"{rule} = {half}(@ - @)^2", *pair, self.loss)
            working = [probability(self.z[0], a, r"\hat{y}"), total]
        twice = "" if self.is_halved else r"2\,"
        slope = rf"{twice}(\hat{{y}} - y)\,\hat{{y}}\,(1 - \hat{{y}})"
        template = rf"{DERIVATIVE} = {slope} = {twice}(@ - @) \cdot @ \cdot (1 - @) = @"
        return Worked(
            [*working, formula(template, *pair, num(a), num(a), num(self.delta))],
            f"For {setup.unit_name(self.step.layer, self.unit)}, the sigmoid gives ŷ = {num(a)}, "
            f"and y = {num(y)}. The loss is {self.squared}.",
            times * (shown - as_shown(y)) * shown * (1 - shown),
            [
                self._other_half(),
                (a - y, "That is right for cross-entropy, but here the slope ŷ(1 − ŷ) counts too."),
                (times * (a - y), "That leaves out the sigmoid's slope, ŷ(1 − ŷ)."),
            ],
        )

    def _cross_entropy(self) -> Worked:
        setup, problem, outputs = self.setup, self.setup.problem, self.outputs
        z, p, y = self.z[self.unit], outputs[self.unit], self.y[self.unit]
        numbers = num(p), FromPoint(num(y), setup.point), num(self.delta)
        error = formula(f"{DERIVATIVE} = p - y = @ - @ = @", *numbers)
        owner = setup.unit_name(self.step.layer, self.unit)
        if setup.learner.pair:
            owner = problem.tags[problem.plus]
        remark = "That is right for half the squared error, not cross-entropy."
        return Worked(
            [*self._cross_entropy_loss(), error],
            f"For {owner}, z = {num(z)} gives p = {num(p)}, and y = {num(y)}. "
            "The loss is cross-entropy.",
            as_shown(p) - y,
            [(self.delta * p * (1 - p), remark)] if len(outputs) == 1 else [],
        )

    def _cross_entropy_loss(self) -> list[Block]:
        z, p, y, loss = self.z, self.outputs, self.y, self.loss
        if self.setup.further:
            return [self._table({"p = σ(z)": p, "y": y}), _loss(self._rule(), loss)]
        if not self.setup.problem.classes:
            return [probability(z[0], p[0]), _loss(self._rule(), loss)]
        in_numbers = self._rule("@")
        if len(z) > 1:
            table = self._table({"z": z, "p = softmax(z)": p}, errors="δ = p − y")
            return [table, _loss(f"{self._rule()} = {in_numbers}", num(float(p @ y)), loss)]
        # σ(−z) is 1 − p, and it keeps its digits where p rounds to 1.
        chance, right = ("p", p[0]) if y[0] else ("(1 - p)", float(sigmoid(-z[0])))
        total = _loss(f"{self._rule(chance)} = {in_numbers}", num(right), loss)
        return [probability(z[0], p[0]), total]

    def _rule(self, answer: str = "") -> str:
        return self.half + point_loss(self.setup.scoring, len(self.z), answer).alone

    def _table(self, rows: dict[str, Array], errors: str = "δ") -> Table:
        return by_unit(self.setup, self.step.layer, rows | {errors: self.step.deltas})

    def _other_half(self) -> tuple[float, str]:
        """Returns the answer of a book that halves the squared error if this run does not, or the
        other way round."""
        if self.is_halved:
            return 2 * self.delta, "That is right if the loss has no ½, but here it has."
        return self.delta / 2, "That is right if the loss has a ½, but here it has none."


def _loss(rule: str, *values: str | FromPoint) -> Formula:
    return formula(rf"\text{{loss}} = {rule} = @", *values)


def probability(z: float, output: float, symbol: str = "p") -> Formula:
    """Shows how the sigmoid turns a score into this output."""
    template = symbol + r" = \sigma(z) = \frac{1}{1 + e^{@}} = @"
    return formula(template, num(-z), num(output))
