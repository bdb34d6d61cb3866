"""One point's forward pass and backpropagation, with the numbers."""

from collections.abc import Iterator

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.neural_network.backpropagation import (
    Differentiated,
    Fed,
    PassedBack,
    Scored,
)
from chalkstep.algorithms.numerics.rounding import zero_if_tiny
from chalkstep.contract import Fact, ask, tells
from chalkstep.vocabulary.blocks import Block, Note, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.prose import FromPoint, point, say
from chalkstep.vocabulary.questions import Quantity
from chalkstep.vocabulary.sums import all_terms, gathered_products, products
from chalkstep.vocabulary.text import as_shown, factor, num, vec

from .facts import pass_facts
from .output_error import OutputError
from .rules import FIRST_SUM, FUNCTIONS, HIDDEN_ERROR, LATER_SUM, PASSED_BACK
from .setup import Setup
from .slips import slips
from .tables import MOST_TERMS, by_unit, table_of

MOST_TERMS_ASKED = 4


class PassSteps:
    """Tells each step of the pass. Every step works out one unit of its layer."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self.network, self.notation = setup, setup.network, setup.notation
        self.function = FUNCTIONS[setup.network.activation.name]

    @tells
    def fed(self, step: Fed) -> Frame:
        setup, layer, unit = self.setup, step.layer, self.setup.worked_unit(step.layer)
        row, inputs = self.network.tables(step.model)[layer - 1][unit], step.inputs[:, 0]
        b, w, z = row[0], row[1:], pass_facts(setup, step)["worked"]
        rule, source = (FIRST_SUM, setup.point) if layer == 1 else (LATER_SUM, 0)
        terms = setup.after_bias(b, products(w, inputs, MOST_TERMS, source))
        working: list[Block] = [
            self.notation.worked(rule, num(z.value), terms=terms),
            *gathered_products(w, inputs, setup.unit_names(layer - 1), MOST_TERMS),
        ]
        rows, doing = {"z": step.sums}, "adds up its weighted inputs, which gives the score z"
        if layer < self.network.depth:
            a = num(step.outputs[unit, 0])
            working.append(self.notation.worked(self.function.value, a, z=num(z.value)))
            rows["a"] = step.outputs
            doing = f"adds up its weighted inputs, z, and passes on a = {self.function.name}(z)"
        who = setup.unit_name(layer, 0)
        if len(step.sums) > 1:
            who = f"each unit of {setup.layer_name(layer)}"
            working.append(by_unit(setup, layer, rows))
        elif layer == self.network.depth:
            working.append(Note(self._fate_of_the_score()))
        when = f"after epoch {setup.inspected:,}" if setup.inspected else "before any training"
        sentence = say("Forward pass of ", point(setup.point), f", {when}: {who} {doing}.")
        questions = [self._sum_question(step, b, w, z)] if len(w) <= MOST_TERMS_ASKED else []
        return Frame(sentence, working, questions=questions)

    def _fate_of_the_score(self) -> str:
        problem, learner = self.setup.problem, self.setup.learner
        if learner.pair:
            positive = problem.tags[problem.plus]
            return f"The sigmoid will turn this output z into the probability of {positive}."
        if learner.squashes_amounts:
            return "The output will be the sigmoid of z."
        return "z is the network's output. It is the prediction."

    def _sum_question(self, step: Fed, b: float, w: Array, z: Fact) -> Quantity:
        spelt, unit, inputs = (
            self.notation.text,
            self.setup.worked_unit(step.layer),
            step.inputs[:, 0],
        )
        bias = f"{spelt('$b')} = {num(b)}" if self.network.intercept else "no bias"
        return ask(
            f"With {bias} and {spelt('$w')} = {vec(w)}, what sum z does "
            f"{self.setup.unit_name(step.layer, unit)} make of the inputs {vec(inputs)}?",
            z,
            worked=[as_shown(b) + as_shown(w) @ as_shown(inputs)],
            slips=slips(
                z.value,
                (z.value - b, "That leaves out the bias."),
                (z.value - 2 * b, "That subtracts the bias, as a threshold, but here it is added."),
                (step.outputs[unit, 0], "That is the activation a, which comes after the sum z."),
            ),
        )

    @tells
    def scored(self, step: Scored) -> Frame:
        setup, facts = self.setup, pass_facts(self.setup, step)
        error, delta = OutputError(setup, step, facts), facts["worked"]
        working, given, rounded, wrong = error.worked()
        if setup.learner.pair:
            no, yes = (setup.problem.tags[label] for label in setup.learner.pair)
            output = "ŷ" if setup.scoring.is_squared else "p"
            meaning = f"{output} is the probability of {yes}. y is 1 for it, and 0 for {no}."
            working.append(Note(meaning))
        sentence = say(
            point(setup.point, "Point"),
            f" {self._truth(error.y)}, so its loss is {error.loss}. "
            "Backpropagation starts from the error δ: how fast that loss grows with the score z.",
        )
        prompt = f"{given} What is δ = ∂loss/∂z?"
        question = ask(prompt, delta, worked=[rounded], slips=slips(delta.value, *wrong))
        return Frame(sentence, working, questions=[question])

    def _truth(self, y: Array) -> str:
        """Says what the point's right answer is."""
        setup, problem = self.setup, self.setup.problem
        if setup.further:
            return f"has the targets {vec(y)}"
        if problem.classes:
            return f"is {problem.tags[problem.y[setup.row]]}"
        target = "standardised target" if setup.learner.scales_target else "target"
        return f"has the {target} {num(y[0])}"

    @tells
    def differentiated(self, step: Differentiated) -> Frame:
        setup, unit = self.setup, self.setup.worked_unit(step.layer)
        delta, first_input = step.deltas[unit, 0], step.inputs[0, 0]
        gradient = pass_facts(setup, step)["worked"]
        symbol, source = ("x", setup.point) if step.layer == 1 else ("a", 0)
        of_bias = self.notation.formula(
            r"\partial\text{loss} / \partial $b = \delta = @", num(delta)
        )
        of_weight = self.notation.formula(
            r"\partial\text{loss} / \partial ${w}_1 = "
            + rf"\delta \cdot {symbol}_1 = @ \cdot @ = @",
            *(num(delta), FromPoint(factor(first_input), source), num(gradient.value)),
        )
        rules = [of_bias, of_weight] if self.network.intercept else [of_weight]
        alone = (
            "the bias's gradient" if self.network.intercept else "δ, which is not yet a gradient"
        )
        question = ask(
            f"For {setup.unit_name(step.layer, unit)}, δ = {num(delta)}. What is "
            f"{gradient.names[0]} for the weight on its first input, {num(first_input)}?",
            gradient,
            worked=[as_shown(delta) * as_shown(first_input)],
            slips=slips(
                gradient.value,
                (delta, f"That is {alone}: a weight's is δ times its input."),
                (
                    gradient.value * setup.settings.rate,
                    "The learning rate comes later, in the update.",
                ),
            ),
        )
        sentence = (
            f"Backward pass, at {setup.layer_name(step.layer)}: by the chain rule, a weight's "
            "gradient is its unit's error δ times the input that the weight multiplies."
        )
        return Frame(sentence, [*rules, *self._gradients(step, symbol)], questions=[question])

    def _gradients(self, step: Differentiated, symbol: str) -> Iterator[Block]:
        """Lists the gradients of all the weights into the worked unit."""
        setup, unit = self.setup, self.setup.worked_unit(step.layer)
        inputs, slopes = step.inputs[:, 0], step.gradient[unit, 1:]
        sources = setup.unit_names(step.layer - 1)
        rows = {symbol: inputs[:MOST_TERMS], f"δ·{symbol}": slopes[:MOST_TERMS]}
        yield table_of("from", sources[:MOST_TERMS], rows)
        cut = f", the first {MOST_TERMS} of {len(inputs):,}" if len(inputs) > MOST_TERMS else ""
        about = (
            f"These are the gradients of the weights into {setup.unit_name(step.layer, unit)}{cut}."
        )
        if step.layer == 1:
            gathers = "sums" if setup.scoring.is_summed else "averages"
            about += f" Training {gathers} them over a batch, and steps against them."
        yield Note(about)

        def line(n: int) -> list[str]:
            return [sources[n], num(inputs[n]), num(slopes[n])]

        if cut:
            yield all_terms(len(inputs), ["from", *rows], line, "gradients")

    @tells
    def passed_back(self, step: PassedBack) -> Frame:
        setup, layer, unit = self.setup, step.layer - 1, self.setup.worked_unit(step.layer - 1)
        W, deltas = self.network.layers(step.model)[layer][1], step.deltas[:, 0]
        w, a, slope = W[:, unit], step.inputs[unit, 0], step.slopes[unit, 0]
        delta = pass_facts(setup, step)["worked"]
        passed = zero_if_tiny(W.T @ deltas, abs(W.T) @ abs(deltas) / 100)[unit]
        terms, values = products(w, deltas, MOST_TERMS)
        steepness = formula(r"a = @, \quad f'(z) = @", num(a), num(slope))
        if self.function.slope:
            steepness = self.notation.worked(self.function.slope, num(slope), a=factor(a))
        working = [
            self.notation.formula(f"{PASSED_BACK} = {terms} = @", *values, num(passed)),
            *gathered_products(w, deltas, setup.unit_names(step.layer), MOST_TERMS),
            steepness,
            self.notation.worked(
                HIDDEN_ERROR, num(delta.value), slope=num(slope), passed=factor(passed)
            ),
            by_unit(setup, layer, {"δ": step.earlier}),
        ]
        question = ask(
            f"For {setup.unit_name(layer, unit)}, a = {num(a)}. "
            f"The slope f′(z) is {self.function.slope_in_words}. "
            f"Its outgoing weights are {self.notation.text('$w')} = {vec(w)}, to units with "
            f"δ = {vec(deltas)}. What is its own δ?",
            delta,
            worked=[self.network.activation.slope(as_shown(a)) * as_shown(w) @ as_shown(deltas)],
            slips=slips(
                delta.value,
                (passed, "That leaves out the slope f′(z)."),
                (slope * deltas.sum(), "That leaves out the outgoing weights."),
                (a * passed, "That multiplies by a itself, and not by the slope f′(z)."),
            ),
        )
        sentence = (
            f"The error flows back to {setup.layer_name(layer)}: each unit adds up weight × δ over "
            "the units that it feeds, and multiplies by its activation function's slope."
        )
        questions = [question] if len(deltas) <= MOST_TERMS_ASKED else []
        return Frame(sentence, working, questions=questions)
