"""Each step's sentence, working, marks and questions."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from chalkstep.algorithms.gradient_descent import DescentStep, Measured, Stopped, Updated, length

from ..core.frame import Frame
from ..core.marks import Mark, Rings
from ..core.text import apart, as_shown, count, in_full, listed, num, vec
from ..core.working import Block, Choice, Note, Quantity, Question, formula
from . import arithmetic
from .history import cause_of_rise
from .landscape import Landscape
from .notation import MOST_COORDINATES, brief, weights_text
from .picture import Picture
from .verdict import Verdict

CAUSES = {
    "overshot": "the step set off downhill, but overshot",
    "misled": "downhill for this batch was uphill for the whole data",
    "carried": "earlier gradients carried the weights uphill",
}


class Frames:
    def __init__(self, verdict: Verdict, picture: Picture | None, landscape: Landscape) -> None:
        self.setup, self.verdict = verdict.setup, verdict
        self.picture, self.landscape = picture, landscape

    def of(self, step: DescentStep) -> Frame:
        marks = self.picture.model(step.model) if self.picture else []
        over = {}
        if self.setup.problem.plan.staged:
            over = {"contours": self.landscape.marks(step), "surface": self.landscape.ball(step)}
        match step:
            case Measured():
                marks += self._rings(step)
                working = list(arithmetic.gradient(self.setup, step))
                questions = list(self._gradient_questions(step))
                return Frame(self._measured(step), working, marks, over, questions=questions)
            case Updated():
                ghost = self.picture.ghost(step.measured.model) if self.picture else []
                working = list(arithmetic.update(self.setup, step))
                questions = [self._update_question(step)]
                return Frame(self._updated(step), working, ghost + marks, over, questions=questions)
            case Stopped():
                return Frame(self.verdict.sentence(), list(self._ending(step)), marks, over)
        return Frame(self._started(step), list(self._opening(step)), marks, over)

    def _started(self, step: DescentStep) -> str:
        setup = self.setup
        start = f"from {weights_text(step.model[: setup.width])}"
        if setup.model == "softmax":
            start = "from the given weights" if step.model.any() else "with every weight at zero"
        return (
            f"{setup.model.capitalize()} regression starts {start}, where the {setup.loss_name} "
            f"is {num(step.overall.loss)}. The gradient will say which way is downhill."
        )

    def _opening(self, step: DescentStep) -> Iterator[Block]:
        setup, tags = self.setup, self.setup.problem.tags
        yield from arithmetic.standing(setup, step)
        names = setup.feature_names
        if len(names) > MOST_COORDINATES:
            names = [*names[:MOST_COORDINATES], f"{len(names) - MOST_COORDINATES:,} more"]
        about = f"Features: {listed(names)}{', standardised' * setup.problem.plan.standardise}."
        if setup.model == "logistic":
            about += f" y is 1 for {tags[setup.plus]} and 0 for {tags[1 - setup.plus]}."
        elif setup.model == "softmax":
            about += f" Every class has its own b and w; the working follows those of {tags[0]}."
        yield Note(about)

    def _measured(self, step: Measured) -> str:
        setup, gradient = self.setup, step.on_batch.gradient
        if step.rows is None:
            points = f"the errors of all {count(setup.rows, 'point')} give"
        elif len(step.rows) == 1:
            points = f"the error of point {setup.problem.number(step.rows[0])} alone gives"
        else:
            points = f"the errors of {len(step.rows):,} random points give"
        if not gradient.any():
            return f"Epoch {step.epoch:,}: {points} a gradient of zero, so no way is downhill."
        slot = int(abs(gradient).argmax())
        output, place = divmod(slot, setup.width)
        owner = f" of {setup.problem.tags[output]}" if setup.model == "softmax" else ""
        move = "raising" if gradient[slot] < 0 else "lowering"
        return (
            f"Epoch {step.epoch:,}: {points} the gradient g, which points uphill. "
            f"Of all the weights, {move} {setup.weight_names[place]}{owner} helps most."
        )

    def _updated(self, step: Updated) -> str:
        setup, before, after = self.setup, step.measured.overall.loss, step.overall.loss
        move = {
            "plain": "step against the gradient",
            "momentum": "roll on with their momentum",
            "adam": "each take a step scaled by Adam",
        }[setup.settings["optimiser"]]
        effect = f"{'falls' if after < before else 'rises'} from {num(before)} to {num(after)}"
        if num(before) == num(after):
            effect = f"stays at about {num(after)}"
        elif cause := cause_of_rise(step):
            effect += f": {CAUSES[cause]}"
        return f"Update {step.updates:,}: the weights {move}, and the {setup.loss_name} {effect}."

    def _ending(self, step: Stopped) -> Iterator[Block]:
        setup = self.setup
        yield from arithmetic.standing(setup, step)
        if setup.stable_rate and setup.rate >= setup.stable_rate * (1 - 1e-9):
            top = r"2\,(1 + \beta)" if setup.settings["optimiser"] == "momentum" else "2"
            curvature, limit = setup.objective.curvature(), setup.stable_rate
            yield formula(
                (
                    rf"\eta_{{\max}} = \frac{{{top}}}{{\text{{steepest curvature}}}} = "
                    rf"\frac{{@}}{{@}} = @"
                ),
                *(num(limit * curvature), num(curvature), apart(setup.rate, limit)[1]),
            )
        else:
            yield formula(r"\|\nabla L\| = @", num(length(step.overall.gradient)))
        if optimum := setup.optimum:
            weights = "" if setup.model == "softmax" else f"θ = {brief(optimum.theta)} and "
            yield Note(f"The {setup.optimum_name} has {weights}L = {num(optimum.loss)}.")

    def _rings(self, step: Measured) -> list[Mark]:
        train = self.setup.problem.train
        marks: list[Mark] = [] if step.rows is None else [Rings(train[step.rows])]
        if self.setup.model == "softmax":
            marks.append(Rings([train[arithmetic.worked_row(self.setup, step)]], "change"))
        return marks

    def _gradient_questions(self, step: Measured) -> Iterator[Question]:
        setup, objective = self.setup, self.setup.objective
        rows = np.arange(setup.rows) if step.rows is None else step.rows
        if len(rows) > MOST_COORDINATES or objective.size > 3 or objective.penalty != "none":
            return
        points = [vec([*objective.X[row], objective.targets[0, row]]) for row in rows]
        seen = replace(
            objective, X=as_shown(objective.X[rows]), targets=as_shown(objective.targets[:, rows])
        )
        yield Quantity(
            f"At {weights_text(step.model)}, what is the gradient of the {setup.loss_name} "
            f"over (x, y) = {listed(points)}?",
            [f"∂L/∂{name}" for name in setup.weight_names],
            step.on_batch.gradient.tolist(),
            seen.at(as_shown(step.model)).gradient.tolist(),
        )

    def _update_question(self, step: Updated) -> Question:
        setup, before = self.setup, step.measured
        by_hand = setup.model != "softmax" and setup.width <= MOST_COORDINATES
        if by_hand and setup.settings["optimiser"] == "plain":
            theta, g = as_shown(before.model), as_shown(before.on_batch.gradient)
            return Quantity(
                f"With η = {in_full(setup.rate)} and g = {vec(before.on_batch.gradient)}, "
                f"what does θ = {vec(before.model)} become?",
                setup.weight_names,
                step.model.tolist(),
                setup.objective.stopped_at_zero(theta - setup.rate * g, theta, g).tolist(),
            )
        return Choice(
            f"With η = {in_full(setup.rate)}, will this update lower the {setup.loss_name}?",
            ("Yes", "No"),
            [int(step.overall.loss >= before.overall.loss)],
        )
