"""The SVM on paper: the solver's pairs, and the support vectors that they lead to."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.svm.machine import Machine
from chalkstep.algorithms.svm.smo import Chosen, Started, Updated
from chalkstep.paper.paper import Paper
from chalkstep.running.run import Run
from chalkstep.settings import Settings
from chalkstep.vocabulary.blocks import Block, Note, Table
from chalkstep.vocabulary.questions import Question
from chalkstep.vocabulary.text import num, signed, vec

from . import pair_working, weights, worksheet
from .equations import MOST_EQUATIONS
from .settings import SvmSettings
from .statement import statement
from .view import SvmView
from .wording import (
    MOST_COORDINATES,
    point_of,
    settled,
    versus,
    weights_text,
    whereabouts,
)

MOST_ROWS, MOST_MACHINES = 30, 6
CHOICE_IN_FULL = Note(
    "The solver starts with every α at 0. Of the points whose yα can rise, i has the lowest E. Of "
    "those whose yα can fall and whose E is higher, j has the largest (Eᵢ − Eⱼ)²/η. The earlier "
    "point wins a tie."
)


class SvmPaper(Paper[SvmView, SvmSettings]):
    tabulated = (Updated,)

    def __init__(self, run: Run, settings: Settings) -> None:
        super().__init__(run, settings)
        self.binaries, self.machines = self.view.learner.problems, self.view.history.machines

    def statement(self) -> Iterator[Block]:
        return statement(self.problem, self.binaries[0])

    def columns(self) -> Mapping[str, str]:
        columns = {"machine": "SVM", "both_rows": "points", "both_alphas": "their new α"}
        if len(self.problem.names) < MOST_COORDINATES:
            columns["w"] = "w"
        return columns | {"b": "b", "dual": "dual D"}

    def in_full(self) -> Sequence[Recorded]:
        """Leaves out the start, which says no more than the statement."""
        return [kept for kept in super().in_full() if not isinstance(kept.step, Started)]

    def working(self, kept: Recorded) -> Sequence[Block]:
        """The first pair comes with the whole rule for choosing it."""
        if isinstance(step := kept.step, Chosen) and not step.model.pairs:
            error_rates = self.run.errors.notes_at(kept) if self.run.errors else ()
            return [*pair_working.choice(step, self.view.facts(step)), CHOICE_IN_FULL, *error_rates]
        return super().working(kept)

    def answer(self) -> Iterator[Block]:
        problem, machines = self.problem, self.machines[:MOST_MACHINES]
        if len(self.binaries) == 1:
            yield from self._support(machines[0], MOST_ROWS)
            yield from weights.rebuilt(problem, machines[0])
            if len(problem.names) <= MOST_ROWS:
                yield from weights.every_weight(problem, machines[0])
            return
        for number, machine in enumerate(machines, 1):
            yield Note(
                f"SVM {number}, {versus(problem, machine.problem)}: {weights_text(machine)}."
            )
            yield from self._support(machine, MOST_ROWS // len(machines) // 2)
        if len(machines) < len(self.machines):
            yield Note(f"These are the first {len(machines)} of {len(self.machines):,} SVMs.")

    def _support(self, machine: Machine, most: int) -> Iterator[Block]:
        support = machine.support
        shown = np.sort(support[np.argsort(-machine.alpha[support], kind="stable")[:most]])
        yield self._points(machine, shown, "support vector")
        if len(shown) < len(support):
            yield Note(f"These are {len(shown)} of {len(support):,}: those with the largest α.")

    def _points(self, machine: Machine, shown: Array, title: str) -> Table:
        binary, margins = machine.problem, machine.margins
        rows = [
            [
                point_of(self.problem, binary, i, ""),
                vec(binary.X[binary.rows[i]], MOST_COORDINATES - 1),
                *(signed(binary.y[i]), num(machine.alpha[i]), num(settled(margins[i]))),
                whereabouts(machine, margins[i]),
            ]
            for i in shown.tolist()
        ]
        return Table([title, "x", "y", "α", "y·f(x)", "lies"], rows)

    def questions(self) -> Sequence[Question]:
        machine = self.machines[0]
        if len(self.machines) > 1 or len(machine.support) > MOST_EQUATIONS:
            return ()
        return worksheet.questions(self.problem, machine, self.view.facts(self.view.last))

    def beside_answers(self) -> Sequence[Block]:
        machine = self.machines[0]
        return [self._points(machine, np.arange(len(machine.weights)), "point")]

    def flaw(self) -> str | None:
        return worksheet.flaw(self.problem, self.machines[0])

    def effort(self) -> int:
        return len(self.machines[0].support) ** 2


paper_for = SvmPaper
