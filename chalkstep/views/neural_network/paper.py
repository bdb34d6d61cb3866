"""The network on paper: one point forward and back, every weight's update, and the losses."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.neural_network.backpropagation import (
    EpochStep,
    LayerStep,
    Started,
    Trained,
)
from chalkstep.paper.paper import Paper, opened
from chalkstep.running.run import Run
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Table
from chalkstep.vocabulary.questions import Question
from chalkstep.vocabulary.text import num

from ..gradient_descent.sensitivity import CHAOTIC
from . import worksheet
from .passes import weight_tables
from .statement import statement
from .view import NeuralNetworkView


class NetworkPaper(Paper):
    def __init__(self, run: Run, settings: Settings) -> None:
        super().__init__(run, settings)
        assert isinstance(run.view, NeuralNetworkView)
        self.setup, self.curves, self.last = run.view.setup, run.view.curves, run.view.last_epoch
        self.verdict = run.view.verdict
        self.start = run.trace.kept[0].step.model
        self.epochs = [kept for kept in run.trace.kept if isinstance(kept.step, Trained)]
        self.first = next((k.step for k in self.epochs if isinstance(k.step, Trained)), None)
        self.is_small = self.setup.network.size <= worksheet.MOST_WEIGHTS

    def statement(self) -> Iterator[Block]:
        return iter(self.setup.letters.in_formulas(statement(self.setup, self.start)))

    def is_update(self, step: Step[Any]) -> bool:
        return isinstance(step, Started | Trained)

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        assert isinstance(step, EpochStep)
        curves, epoch = self.curves, step.epoch
        cells = {"epoch": f"{epoch:,}" if epoch else "start", self.setup.loss_name: num(step.loss)}
        if self.setup.training.penalty != "none":
            cells["with the penalty"] = num(curves.penalised[epoch])
        return cells | ({"on the test rows": num(curves.test[epoch])} if curves.test else {})

    def in_full(self) -> Sequence[Recorded]:
        """The point's pass, at every layer of a small network, and the update that follows it."""
        steps = self.run.trace.kept if self.is_small else super().in_full()
        passing = [kept for kept in steps if isinstance(kept.step, LayerStep)]
        later = [kept for kept in self.epochs if not passing or kept.number > passing[0].number]
        return sorted([*passing, *(later or self.epochs)[:1]], key=lambda kept: kept.number)

    def working(self, kept: Recorded) -> Sequence[Block]:
        blocks, step = super().working(kept), kept.step
        if not isinstance(step, Trained):
            return blocks
        if not self.is_small:
            return [*blocks, *self._weights(step.model, "The new weights of")]
        return opened(blocks, "updates")

    def answer(self) -> Iterator[Block]:
        return self._weights(self.last.model, "The final weights of")

    def _weights(self, theta: Array, title: str) -> Iterator[Block]:
        for layer, table in enumerate(self.setup.network.tables(theta), 1):
            yield from weight_tables(self.setup, layer, table, title)

    def figures(self) -> Sequence[str]:
        if self.setup.training.rows == 1:
            return ["network"] if self.problem.plan.staged else []
        return ["stage" if self.run.view.plane else "loss"]

    def posed_figure(self) -> str | None:
        """Nothing is read from the points' places."""
        return None

    def questions(self) -> Sequence[Question]:
        return worksheet.questions(self.setup, self.start, self.first) if self.first else ()

    def beside_answers(self) -> Sequence[Block]:
        return [one for one in self.working(self.epochs[0]) if isinstance(one, Table)][:1]

    def flaw(self) -> str | None:
        if flaw := worksheet.flaw(self.setup, self.start, self.first):
            return flaw
        return CHAOTIC if self.verdict.is_chaotic else None

    def effort(self) -> int:
        return self.setup.network.size * self.setup.training.rows


paper_for = NetworkPaper
