"""Gradient descent on paper: each gradient, and the weights and the loss that follow."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.gradient_descent.descent import (
    DescentStep,
    Measured,
    Started,
    Updated,
    length,
)
from chalkstep.paper.paper import Paper
from chalkstep.paper.preparation import NOT_BY_HAND
from chalkstep.preparing.plane import HAND_SIZED
from chalkstep.running.run import Run
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import AllTerms, Block, Note, Table
from chalkstep.vocabulary.marking import TOO_DELICATE, agrees, to_three_figures
from chalkstep.vocabulary.questions import Quantity, Question
from chalkstep.vocabulary.text import count, in_full, num, vec

from . import charts, tables
from .exercise import POINTS, UPDATES
from .notation import MOST_COORDINATES
from .sensitivity import CHAOTIC
from .statement import statement
from .view import GradientDescentView

MOST_WEIGHTS, MOST_POINTS, MOST_WEIGHTS_LISTED = 6, 8, 40
# A residual this near to zero could change its sign when it is rounded.
CLOSE = 0.02


class DescentPaper(Paper):
    def __init__(self, run: Run, settings: Settings) -> None:
        super().__init__(run, settings)
        assert isinstance(run.view, GradientDescentView)
        self.verdict = run.view.verdict
        self.setup, self.last = run.view.setup, run.view.last
        self.slots = np.flatnonzero(self.setup.objective.learnt)
        updates = [kept.step for kept in run.trace.kept if isinstance(kept.step, Updated)]
        # A worksheet takes a very short run to its end, and only begins any other.
        self.asked = updates if len(updates) <= POINTS else updates[:UPDATES]

    def statement(self) -> Iterator[Block]:
        return iter(statement(self.setup, self.run.trace.stop))

    def is_update(self, step: Step[Any]) -> bool:
        return isinstance(step, Started | Updated)

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        assert isinstance(step, DescentStep)
        measured = step.measured if isinstance(step, Updated) else None
        cells = {"update": f"{step.updates:,}" if measured else "start"}
        if self.setup.batch:
            cells |= {
                "epoch": f"{step.epoch:,}" if measured else "",
                "batch": self._batch(measured),
            }
        is_written = self.setup.model != "softmax" or len(self.slots) <= MOST_WEIGHTS
        name, write = ("{}", self._vectors) if is_written else ("‖{}‖", lambda v: num(length(v)))
        cells[name.format("g")] = write(measured.on_batch.gradient) if measured else ""
        return cells | {name.format("θ"): write(step.model), "L": num(step.overall.loss)}

    def _batch(self, step: Measured | None) -> str:
        if step is None or step.rows is None:
            return ""
        if len(step.rows) > MOST_COORDINATES:
            return count(len(step.rows), "point")
        return ", ".join(str(self.problem.number(i)) for i in step.rows)

    def _vectors(self, values: Array) -> str:
        rows = values.reshape(-1, self.setup.width)[:, self.setup.learnt]
        return "; ".join(vec(row, MOST_COORDINATES) for row in rows)

    def in_full(self) -> Sequence[Recorded]:
        """The start, a gradient and its update."""
        return self.run.trace.kept[:3]

    def working(self, kept: Recorded) -> Sequence[Block]:
        """A gradient has the terms of every point, if they are few."""
        blocks, step = list(super().working(kept)), kept.step
        if not isinstance(step, Measured):
            return blocks
        rows = np.arange(self.setup.rows) if step.rows is None else step.rows
        *shown, rest = tables.gradient_terms(self.setup, step.model, rows)
        if not isinstance(rest, AllTerms) or len(rows) > HAND_SIZED:
            return blocks
        others = [one for one in blocks if not (shown and isinstance(one, Table))]
        return [*others, *rest.blocks()]

    def answer(self) -> Iterator[Block]:
        setup = self.setup
        yield from charts.weights_table(setup, self.last.model, MOST_WEIGHTS_LISTED)
        yield from charts.closed_form(setup)
        if setup.model == "logistic":
            threshold, plus = in_full(self.settings["threshold"]), self.problem.tags[setup.plus]
            yield Note(f"A point with {setup.output_name} above {threshold} is predicted {plus}.")

    def figures(self) -> Sequence[str]:
        return ["stage" if self.run.view.plane else "loss"]

    def posed_figure(self) -> str | None:
        """Nothing is read from the points' places."""
        return None

    def questions(self) -> Sequence[Question]:
        if not self.asked:
            return ()
        first, last, slots = self.asked[0], self.asked[-1], self.slots
        names = [self.setup.weight_name(slot) for slot in slots.tolist()]
        over = ", over all the points," * bool(self.setup.batch)

        def weights_after(step: Updated) -> Quantity:
            prompt = f"Find the weights after update {step.updates}."
            return Quantity(prompt, names, step.model[slots].tolist())

        return [
            Quantity(f"Find the loss{over} at the start.", ["L"], [first.measured.overall.loss]),
            Quantity(
                "Find the gradient for the first update.",
                [f"∂L/∂{name}" for name in names],
                first.measured.on_batch.gradient[slots].tolist(),
            ),
            *map(weights_after, dict.fromkeys([first, last])),
            Quantity(
                f"Find the loss{over} after update {last.updates}.", ["L"], [last.overall.loss]
            ),
        ]

    def flaw(self) -> str | None:
        setup = self.setup
        if self.problem.plan.standardise:
            return NOT_BY_HAND
        if len(self.slots) > MOST_WEIGHTS or setup.rows > MOST_POINTS:
            return "There is too much to do by hand. Use fewer rows or columns, or a lower degree."
        if len(self.asked) < min(UPDATES, setup.epochs * setup.batches):
            return "Descent ends at its first update."
        first, last = self.asked[0].measured, self.asked[-1]
        if not first.overall.loss or not first.on_batch.gradient[self.slots].all():
            return "A weight has nothing to learn at the first update."
        if any(map(self._leaves_a_weight, self.asked)):
            return "An update is too small to show. Use a larger learning rate."
        if any(map(self._is_at_a_corner, self.asked)):
            return "An error or a weight is so near zero that its slope turns on a tie."
        if self.verdict.is_chaotic:
            return CHAOTIC
        rounded = setup.objective.at(to_three_figures(last.model))
        return None if agrees(rounded.loss, last.overall.loss) else TOO_DELICATE

    def _leaves_a_weight(self, step: Updated) -> bool:
        """Whether some weight moves so little that its old value would be marked right."""
        return any(map(agrees, step.measured.model[self.slots], step.model[self.slots]))

    def _is_at_a_corner(self, step: Updated) -> bool:
        objective, theta = self.setup.objective, step.measured.model
        residuals = objective.scores(theta, objective.X) - objective.targets
        if self.setup.measure_name == "MAE" and abs(residuals).min() < CLOSE:
            return True
        return objective.penalty == "l1" and bool(
            (abs(theta[objective.strengths > 0]) < CLOSE).any()
        )

    def effort(self) -> int:
        return len(self.asked) * (self.setup.batch or self.setup.rows) * len(self.slots)


paper_for = DescentPaper
