"""One problem with its learner, and the names that the page gives to the network's parts."""

from chalkstep.algorithms.neural_network.output_layer import Scoring
from chalkstep.models.network.learner import HeldOut, Network
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.notation import Terms
from chalkstep.vocabulary.text import monomial, num, subscript

from .rules import notation_for
from .settings import NetworkSettings
from .targets import further_of


class Setup:
    """All that is known of a run before it starts. The pass that is shown follows the training
    `row`, which the user knows as `point`, after the epoch that is `inspected`."""

    def __init__(self, problem: Problem, settings: NetworkSettings) -> None:
        self.problem, self.settings = problem, settings
        self.further, further = further_of(problem, settings)
        self.row = int((problem.rows[problem.train] + 1 == settings.point).argmax())
        self.point = problem.number(self.row)
        self.inspected = min(settings.inspect, settings.epochs)

        test = HeldOut(problem.X_test, problem.y_test, further[problem.is_test])
        self.learner = Network(problem.examples, settings, further[problem.train], self.row, test)
        self.network, self.scoring = self.learner.architecture, self.learner.scoring
        self.training, self.testing = self.learner.training, self.learner.testing

        self.loss_name, self.short_loss_name = _loss_names(self.scoring)
        if self.learner.scales_target:
            self.loss_name = f"standardised {self.short_loss_name}"
        numbered = [f"x{subscript(n)}" for n, _ in enumerate(problem.names, 1)]
        self.feature_names = self.features_from(numbered if len(numbered) > 1 else ["x"])
        self.notation = notation_for(settings, self._tips())

    def _tips(self) -> dict[str, str]:
        """Returns the tips that depend on the data and on the kind of output."""
        problem, scoring = self.problem, self.scoring
        tips = {"L": f"what training lowers: the {self.loss_name}, plus any penalty"}
        if scoring.is_squared and scoring.output == "sigmoid":
            tips["ŷ"] = "an output of the network: the sigmoid of its score z"
        if problem.classes:
            whose = problem.tags[problem.plus] if self.learner.pair else "this output's class"
            tips["p"] = f"the probability that the network gives to {whose}"
            tips["y"] = f"1 if the point is of {whose}, and otherwise 0"
            return tips
        tips["y"] = "the target, standardised" if self.learner.scales_target else "the target"
        return tips if scoring.is_squared else tips | {"p": "the network's output, σ(z)"}

    def features_from(self, inputs: list[str]) -> list[str]:
        """Returns the features' names, given those of the inputs."""
        powers = self.learner.powers
        return inputs if powers is None else [monomial(row, inputs) for row in powers]

    def layer_name(self, layer: int) -> str:
        if layer == self.network.depth:
            return "the output layer"
        return "the hidden layer" if self.network.depth == 2 else f"hidden layer {layer}"

    def unit_names(self, layer: int) -> list[str]:
        """Returns short names for a table of one layer."""
        width = self.network.widths[layer]
        if layer == 0:
            return self.feature_names
        if layer < self.network.depth:
            return [f"unit\N{NO-BREAK SPACE}{n}" for n in range(1, width + 1)]
        if self.further:
            return [self.problem.plan.target or "", *self.further]
        return list(self.problem.tags) if width > 1 else ["output"]

    def unit_labels(self, layer: int) -> list[str]:
        """Returns short names for a table of several layers."""
        where = f", layer {layer}" if self.network.depth > 2 and layer < self.network.depth else ""
        return [name + where for name in self.unit_names(layer)]

    def unit_name(self, layer: int, unit: int) -> str:
        """Returns a name that can stand alone in a sentence."""
        name = self.unit_names(layer)[unit]
        if layer == self.network.depth:
            return f"the output for {name}" if self.network.widths[layer] > 1 else "the output"
        return f"{name} of {self.layer_name(layer)}" if layer else name

    def weight_label(self, slot: int) -> str:
        """Names an entry of θ for a table."""
        layer, unit, column = self._place_of(slot)
        source = self.unit_names(layer - 1)[column - 1] if column else "bias"
        return f"{source} → {self.unit_labels(layer)[unit]}"

    def weight_name(self, slot: int) -> str:
        """Names an entry of θ for a sentence."""
        layer, unit, column = self._place_of(slot)
        owner = self.unit_name(layer, unit)
        if column == 0:
            return f"the bias of {owner}"
        return f"the weight from {self.unit_names(layer - 1)[column - 1]} to {owner}"

    def _place_of(self, slot: int) -> tuple[int, int, int]:
        """Returns a weight's layer, unit and column."""
        places = self.network.places
        layer = next(n for n, place in enumerate(places, 1) if slot <= place[-1, -1])
        first = places[layer - 1][0]
        return layer, *divmod(slot - int(first[0]), len(first))

    def after_bias(self, b: float, products: Terms) -> Terms:
        """Returns the terms of a unit's sum: any bias, and then the products."""
        if not self.network.intercept:
            return products
        return Terms(f"@ + {products.template}", [num(b), *products.values])

    def worked_unit(self, layer: int) -> int:
        """Returns the unit of a layer whose numbers are worked out."""
        return min(self.settings.unit, self.network.widths[layer]) - 1


def _loss_names(scoring: Scoring) -> tuple[str, str]:
    """Returns the loss's full name and its short one."""
    if not scoring.is_squared:
        name = "summed cross-entropy" if scoring.is_summed else "cross-entropy"
        return name, name
    name, short = "mean squared error", "MSE"
    if scoring.is_summed:
        name, short = "sum of squared errors", "SSE"
    return (f"halved {name}", f"half-{short}") if scoring.is_halved else (name, short)
