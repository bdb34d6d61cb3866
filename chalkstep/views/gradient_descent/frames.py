"""Each step's sentence, working, marks and questions."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from chalkstep.algorithms.core.steps import Stop
from chalkstep.algorithms.gradient_descent.descent import (
    DescentStep,
    Measured,
    Stopped,
    Updated,
    length,
)
from chalkstep.algorithms.numerics.rounding import ROUNDING_ERROR
from chalkstep.preparing.plane import HAND_SIZED
from chalkstep.vocabulary.blocks import Block, Note, formula
from chalkstep.vocabulary.frame import Frame, Role
from chalkstep.vocabulary.marks import Mark, Rings
from chalkstep.vocabulary.questions import Choice, Quantity, Question
from chalkstep.vocabulary.text import apart, as_shown, count, in_full, listed, num, vec

from . import arithmetic, slips, tables
from .history import cause_of_rise
from .landscape import Landscape
from .notation import MOST_COORDINATES, brief, fit_text, weights_text
from .picture import Picture
from .verdict import Verdict, roughly

CAUSES = {
    "overshot": "the step overshot the bottom of the valley",
    "misled": "downhill for this batch was uphill for the whole data",
    "carried": "earlier gradients carried the weights uphill",
}
MOST_POINTS_TOLD = 500
LONGEST_SENTENCE = 170


class Frames:
    def __init__(self, verdict: Verdict, picture: Picture | None, landscape: Landscape) -> None:
        self.setup, self.verdict = verdict.setup, verdict
        self.picture, self.landscape = picture, landscape

    def of(self, step: DescentStep) -> Frame:
        has_arrived = isinstance(step, Stopped) and step.reason is Stop.CONVERGED
        marks = self.picture.model(step.model, has_arrived) if self.picture else []
        over = {}
        if self.setup.problem.plan.staged:
            over = self.landscape.over(step)
        questions: list[Question] = []
        match step:
            case Measured():
                sentence, working = self._measured(step), arithmetic.gradient(self.setup, step)
                marks += self._rings(step)
                questions += self._gradient_questions(step)
            case Updated():
                sentence, working = self._updated(step), arithmetic.update(self.setup, step)
                marks[:0] = self.picture.ghost(step.measured.model) if self.picture else []
                questions.append(self._update_question(step))
            case Stopped():
                sentence, working = self._stopped(), self._ending(step)
            case _:
                sentence, working = self._started(step), self._opening(step)
        roles = self._roles(step)
        blocks = self.setup.letters.in_formulas(working)
        return Frame(sentence, blocks, marks, over, questions=questions, roles=roles)

    def _started(self, step: DescentStep) -> str:
        setup = self.setup
        start = f"from {weights_text(setup, step.model[: setup.width])}"
        if setup.model == "softmax":
            start = "from the given weights" if step.model.any() else "with every weight at zero"
        return (
            f"{setup.model.capitalize()} regression starts {start}. The loss L says how badly "
            f"that fits: here the {setup.loss_in_full} is {num(step.overall.loss)}."
        )

    def _opening(self, step: DescentStep) -> Iterator[Block]:
        setup, tags = self.setup, self.setup.problem.tags
        yield arithmetic.model(setup, step.model)
        if step.model.any():
            yield from tables.weights(setup, step.model)
        yield from arithmetic.loss(setup, step)
        names = setup.feature_names
        if len(names) > MOST_COORDINATES:
            names = [*names[:MOST_COORDINATES], f"{len(names) - MOST_COORDINATES:,} more"]
        about = f"Features: {listed(names)}{', standardised' * setup.problem.plan.standardise}."
        if setup.model == "linear" and setup.problem.plan.target != "y":
            about += f" The target y is {setup.problem.plan.target}."
        elif setup.model == "logistic":
            about += f" y is 1 for {tags[setup.plus]} and 0 for {tags[1 - setup.plus]}."
        if (penalty := setup.objective.penalty) == "none":
            about += (
                " Descent tries one θ after another to lower the training loss: learning as search."
            )
        else:
            about += f" The term with λ is regularisation: an {penalty.upper()} penalty on weights."
        yield Note(about)

    def _measured(self, step: Measured) -> str:
        setup, gradient = self.setup, step.on_batch.gradient
        kind = ""
        if step.rows is None:
            points = f"all {count(setup.rows, 'point')}"
            kind = " (batch learning)" * (step.epoch == 1)
        elif len(step.rows) == 1:
            points = f"point {setup.problem.number(step.rows[0])} alone"
            kind = " (stochastic gradient descent)"
        else:
            points = f"a mini-batch of {len(step.rows):,} points"
        if not gradient.any():
            return f"Epoch {step.epoch:,}: the gradient on {points} is zero, so no way is downhill."
        slot = int(abs(gradient).argmax())
        move = "Raising" if gradient[slot] < 0 else "Lowering"
        return (
            f"Epoch {step.epoch:,}: the gradient g, from {points}{kind}, is the loss's slope along "
            f"each weight. {move} {setup.weight_name(slot)} helps most."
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

    def _stopped(self) -> str:
        sentence = self.verdict.sentence()
        fuller = f"{sentence} {self.picture.key}" if self.picture else sentence
        return fuller if len(fuller) <= LONGEST_SENTENCE else sentence

    def _ending(self, step: Stopped) -> Iterator[Block]:
        setup, is_softmax = self.setup, self.setup.model == "softmax"
        if not is_softmax:
            yield arithmetic.model(setup, step.model)
        yield from tables.weights(setup, step.model)
        if setup.problem.plan.standardise and not is_softmax:
            weights = fit_text(setup, step.model)
            yield Note(f"That θ is for standardised inputs. In the data's units, {weights}.")
        yield from arithmetic.loss(setup, step)
        if step.reason is Stop.CONVERGED:
            remark = "The gradient is zero at these weights, so descent has converged."
            if step.remainder > ROUNDING_ERROR * abs(step.model).max():
                remark += f" Its last update came within {roughly(step.remainder)} of them."
            yield Note(remark)
            return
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
            weights = "" if is_softmax else f"θ = {brief(optimum.theta[setup.learnt])} and "
            yield Note(f"The best fit has {weights}L = {num(optimum.loss)}.")

    def _rings(self, step: Measured) -> list[Mark]:
        train, marks = self.setup.problem.train, list[Mark]()
        if step.rows is not None:
            marks.append(Rings(train[step.rows], role="in this batch"))
        if self.setup.model == "softmax":
            row = train[arithmetic.worked_row(self.setup, step)]
            marks.append(Rings([row], "change", "worked out at this step"))
        return marks

    def _roles(self, step: DescentStep) -> list[Role]:
        """Each point's prediction and loss, where that adds little to the film."""
        setup = self.setup
        if isinstance(step, Measured | Updated):
            if setup.rows > HAND_SIZED or step.updates > HAND_SIZED:
                return []
        elif setup.rows > MOST_POINTS_TOLD:
            return []
        fit = tables.fit_of(setup, step.model, np.arange(setup.rows))
        names, outputs = [setup.output_name] * setup.rows, fit.outputs[0]
        if setup.model == "softmax":
            names = [f"p({setup.problem.tags[own]})" for own in setup.problem.y]
            outputs = fit.outputs[setup.problem.y, np.arange(setup.rows)]
        texts = [
            f"{name} = {num(output)}, loss {num(loss)}"
            for name, output, loss in zip(names, outputs, fit.losses, strict=True)
        ]
        return [Role(setup.problem.train, texts)]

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
            f"At {weights_text(setup, step.model)}, what is the gradient of the {setup.loss_name} "
            f"over (x, y) = {listed(points)}?",
            [f"∂L/∂{name}" for name in setup.weight_names[setup.learnt]],
            step.on_batch.gradient[setup.learnt].tolist(),
            seen.at(as_shown(step.model)).gradient[setup.learnt].tolist(),
            slips=slips.of_gradient(setup, step, len(rows)),
        )

    def _update_question(self, step: Updated) -> Question:
        setup, before = self.setup, step.measured
        rate = f"{setup.letters.rate} = {in_full(setup.rate)}"
        by_hand = setup.model != "softmax" and setup.width <= MOST_COORDINATES
        if by_hand and setup.settings["optimiser"] == "plain":
            theta, g = as_shown(before.model), as_shown(before.on_batch.gradient)
            own = setup.learnt
            return Quantity(
                f"With the learning rate {rate} and the gradient "
                f"g = {vec(before.on_batch.gradient[own])}, "
                f"what does θ = {vec(before.model[own])} become?",
                setup.weight_names[own],
                step.model[own].tolist(),
                setup.objective.stopped_at_zero(theta - setup.rate * g, theta, g)[own].tolist(),
                slips=slips.of_update(setup, step),
            )
        return Choice(
            f"With {rate}, will this update lower the {setup.loss_name}?",
            ("Yes", "No"),
            [int(step.overall.loss >= before.overall.loss)],
        )
