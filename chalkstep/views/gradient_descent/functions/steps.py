"""Each step of a descent on a typed function."""

from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.functions.expressions import Expression, Letter, Number
from chalkstep.algorithms.functions.minimising import (
    Ended,
    Moved,
    Placed,
    Sloped,
    Standing,
    is_defined,
)
from chalkstep.algorithms.gradient_descent.optimisers import LineSearch, Newton
from chalkstep.contract import Fact, Facts, ask, tells
from chalkstep.models.descent.rules import worked_update
from chalkstep.vocabulary.blocks import Block, Formula, Note, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.questions import Choice, Question
from chalkstep.vocabulary.text import as_shown, in_full, num, vec, vec_factor

from .. import optimisers
from ..slips import of_a_move, unlike
from . import verdict
from .setup import FunctionSetup
from .writing import latex, with_numbers

MOST_IN_A_HESSIAN = 2


def facts_of(setup: FunctionSetup, step: Standing) -> Facts:
    gradient = step.before.gradient if isinstance(step, Moved) else step.gradient
    facts = {
        "updates": Fact(step.updates, write=lambda n: f"{n:,}" if n else "start"),
        "point": Fact(step.model, setup.names, vec),
        "value": Fact(step.value, ["f"]),
    }
    if isinstance(step, Sloped | Moved):
        facts["gradient"] = Fact(gradient, [f"∂f/∂{name}" for name in setup.names], vec)
    if isinstance(step, Moved) and isinstance(step.optimiser, LineSearch):
        facts["step"] = Fact(step.optimiser.step, ["t"])
    return facts


class FunctionSteps:
    def __init__(self, setup: FunctionSetup) -> None:
        self.setup, self.f, self.notation = setup, setup.f, setup.notation
        self._stated = formula(f"f({', '.join(setup.symbols)}) = {latex(self.f.expression)}")

    @tells
    def placed(self, step: Placed) -> Frame:
        sentence = (
            f"The ball starts at {self.setup.named(step.model)}, where f is {num(step.value)}."
        )
        return Frame(sentence, [self._stated, self._height(step)])

    @tells
    def sloped(self, step: Sloped) -> Frame:
        setup, g = self.setup, step.gradient
        steepest = int(abs(g).argmax())
        move = f"{'Raising' if g[steepest] < 0 else 'Lowering'} {setup.names[steepest]}"
        sentence = f"The gradient g is the slope of f along each variable. {move} helps most."
        if len(g) == 1:
            sentence = f"The gradient g is the slope of f, {num(g[0])}. {move} goes downhill."
        working = [
            self._worked(rf"\frac{{\partial f}}{{\partial {symbol}}}", slope, step, value, True)
            for symbol, slope, value in zip(setup.symbols, self.f.slopes, g, strict=True)
        ]
        question = ask(
            f"What is the gradient of f at {setup.named(step.model)}?",
            facts_of(setup, step)["gradient"],
            worked=np.nan_to_num(self.f.gradient(as_shown(step.model))).tolist(),
            slips=unlike(g, [(-g, "That is the way down. The gradient points uphill.")]),
        )
        sentence = sentence if g.any() else "The gradient g is zero, so no way is downhill."
        return Frame(sentence, [self._stated, *working], questions=[question])

    @tells
    def moved(self, step: Moved) -> Frame:
        before, after = step.before.value, step.value
        effect = f"f {'falls' if after < before else 'rises'} from {num(before)} to {num(after)}"
        if not is_defined(step):
            effect = "there f or its slope has no value"
        elif num(before) == num(after):
            effect = f"f stays at about {num(after)}"
        move = optimisers.MOVES[self.setup.settings.optimiser]
        sentence = f"Update {step.updates:,}: the variables {move}, and {effect}."
        questions = [self._update_question(step)] if is_defined(step) else []
        return Frame(sentence, [*self._update(step), self._height(step)], questions=questions)

    @tells
    def ended(self, step: Ended) -> Frame:
        working: list[Block] = [self._stated, self._height(step)]
        if is_defined(step):
            working.append(formula(r"\nabla f = @", vec(step.gradient)))
        is_smooth = is_defined(step) and not self.f.uses("abs")
        if is_smooth and np.isfinite(hessian := self.f.hessian(step.model)).all():
            curvatures = vec(np.linalg.eigvalsh(hessian).round(12))
            what = "second derivative is" if len(hessian) == 1 else "Hessian's eigenvalues are"
            working.append(Note(f"The {what} {curvatures}. Above 0, f curves upwards."))
        return Frame(verdict.sentence(self.setup, step), working)

    def _height(self, step: Standing) -> Formula:
        return self._worked("f", self.f.expression, step, step.value, is_stated=False)

    def _worked(
        self, left: str, expression: Expression, step: Standing, value: float, is_stated: bool
    ) -> Formula:
        """Gives the formula, then the same with numbers, and then its value."""
        sides = [left, latex(expression)] if is_stated else [left]
        if isinstance(expression, Number):
            return formula(" = ".join(sides))
        if isinstance(expression, Letter):
            return formula(" = ".join([*sides, "@"]), num(value))
        numbers = with_numbers(expression, self.setup.place(step.model))
        return formula(" = ".join([*sides, numbers.template, "@"]), *numbers.values, num(value))

    def _update(self, step: Moved) -> Iterator[Block]:
        setup, before, new = self.setup, step.before, step.optimiser
        if isinstance(new, Newton) and len(setup.names) <= MOST_IN_A_HESSIAN:
            yield from self._second_derivatives(before)
        slots = np.arange(len(setup.names))
        yield from optimisers.direction(
            self.notation, setup.names, slots, step.previous, new, before.gradient
        )
        values = vec_factor(before.model), in_full(setup.rate), vec_factor(new.direction)
        method = setup.settings.optimiser
        yield worked_update(self.notation, setup.point, method, [*values, vec(step.model)])

    def _second_derivatives(self, step: Sloped) -> Iterator[Formula]:
        hessian = self.f.hessian(step.model)
        for i, j in zip(*np.triu_indices(len(hessian)), strict=True):
            left = f"H_{{{i + 1}{j + 1}}}" if len(hessian) > 1 else "H"
            bend = self.f.bends[i][j]
            if isinstance(bend, Number):
                yield formula(f"{left} = {latex(bend)}")
            else:
                yield formula(f"{left} = {latex(bend)} = @", num(hessian[i, j]))

    def _update_question(self, step: Moved) -> Question:
        setup, before = self.setup, step.before
        if isinstance(step.optimiser, LineSearch):
            prompt = (
                f"From {setup.named(before.model)}, with g = {vec(before.gradient)}, which step t "
                "makes f lowest along −g?"
            )
            return ask(prompt, facts_of(setup, step)["step"])
        if setup.settings.optimiser != "plain":
            prompt = f"With {setup.stated_rate}, will this update lower f?"
            return Choice(prompt, ("Yes", "No"), [int(step.value >= before.value)])
        slips = of_a_move(self.notation, before.model, before.gradient, setup.rate)
        return ask(
            f"With the learning rate {setup.stated_rate} and the gradient g = "
            f"{vec(before.gradient)}, where does the ball go from {setup.named(before.model)}?",
            facts_of(setup, step)["point"],
            worked=(as_shown(before.model) - setup.rate * as_shown(before.gradient)).tolist(),
            slips=unlike(step.model, slips),
        )
