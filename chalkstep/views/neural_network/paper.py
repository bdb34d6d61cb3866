"""The network on paper: one point forward and back, every weight's update, and the losses."""

from collections.abc import Iterator, Mapping, Sequence

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.neural_network.backpropagation import (
    LayerStep,
    Started,
    Trained,
)
from chalkstep.models.descent.sensitivity import CHAOTIC
from chalkstep.paper.paper import Paper
from chalkstep.running.run import Run
from chalkstep.settings import Settings
from chalkstep.vocabulary.blocks import Block
from chalkstep.vocabulary.questions import Question

from . import worksheet
from .epochs import MOST_WEIGHTS_BY_HAND, all_updates
from .settings import NetworkSettings
from .statement import statement
from .tables import weight_tables
from .view import NeuralNetworkView


class NetworkPaper(Paper[NeuralNetworkView, NetworkSettings]):
    tabulated = (Started, Trained)

    def __init__(self, run: Run, settings: Settings) -> None:
        super().__init__(run, settings)
        self.setup, self.start = self.view.setup, self.steps(Started)[0].model
        self.first = next(iter(self.steps(Trained)), None)
        self.is_small = self.setup.network.size <= MOST_WEIGHTS_BY_HAND

    def statement(self) -> Iterator[Block]:
        return statement(self.setup, self.start)

    def columns(self) -> Mapping[str, str]:
        return {
            "epoch": "epoch",
            "loss": self.setup.loss_name,
            "penalised": "with the penalty",
            "test": "on the test rows",
        }

    def in_full(self) -> Sequence[Recorded]:
        """Returns the point's pass, at every layer of a small network, and the next update."""
        steps = self.run.trace.kept if self.is_small else super().in_full()
        passing = [kept for kept in steps if isinstance(kept.step, LayerStep)]
        epochs = [kept for kept in self.run.trace.kept if isinstance(kept.step, Trained)]
        later = [kept for kept in epochs if not passing or kept.number > passing[0].number]
        return sorted([*passing, *(later or epochs)[:1]], key=lambda kept: kept.number)

    def working(self, kept: Recorded) -> Sequence[Block]:
        blocks = super().working(kept)
        if isinstance(kept.step, Trained) and not self.is_small:
            return [*blocks, *self._weights(kept.step.model, "The new weights of")]
        return blocks

    def answer(self) -> Iterator[Block]:
        return self._weights(self.view.last.model, "The final weights of")

    def _weights(self, theta: Array, title: str) -> Iterator[Block]:
        for layer, table in enumerate(self.setup.network.tables(theta), 1):
            yield from weight_tables(self.setup, layer, table, title)

    def figures(self) -> Sequence[str]:
        if self.setup.training.rows == 1:
            return ["network"] if self.problem.plan.staged else []
        return ["stage" if self.view.plane else "loss"]

    def posed_figure(self) -> str | None:
        # A student needs only the table, and not the points' places.
        return None

    def questions(self) -> Sequence[Question]:
        return worksheet.questions(self.setup, self.start, self.first) if self.first else ()

    def beside_answers(self) -> Sequence[Block]:
        return all_updates(self.setup, self.first).blocks() if self.first else ()

    def flaw(self) -> str | None:
        if flaw := worksheet.flaw(self.setup, self.start, self.first):
            return flaw
        return CHAOTIC if self.view.verdict.is_chaotic else None

    def effort(self) -> int:
        return self.setup.network.size * self.setup.training.rows


paper_for = NetworkPaper
