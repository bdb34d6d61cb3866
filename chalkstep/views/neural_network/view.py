"""How one run of the network is told."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from chalkstep.algorithms.core.recorder import Trace
from chalkstep.algorithms.core.steps import Array, Step, Steps, Stop
from chalkstep.algorithms.neural_network import backpropagation
from chalkstep.algorithms.neural_network.backpropagation import (
    Differentiated,
    EpochStep,
    LayerStep,
    Stopped,
)
from chalkstep.contract.abilities import Exports, Iterates
from chalkstep.contract.learner import Estimator
from chalkstep.contract.numbers import Numbers
from chalkstep.contract.predicting import Explains, Explanation
from chalkstep.contract.states import State
from chalkstep.preparing.limits import COMMAND_LINE_PATIENCE
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.progress import report_progress
from chalkstep.settings.entries import AROUND_ZERO, MOST_CARRIED, Entry, EntryList
from chalkstep.settings.sliders import Extent
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.blocks import Block, Offer
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import AxisLine, Caption, Rings
from chalkstep.vocabulary.panels import Chart, Panel, Sheet
from chalkstep.vocabulary.text import subscript

from ..gradient_descent.slips import other_books
from . import advice, epochs, export, pass_diagram, passes, prediction, remedies
from .diagram import Diagram
from .picture import Picture
from .setup import MOST_WORK, Setup
from .symbols import symbols_of
from .verdict import Curves, Verdict

# A frame's weights, and the marks that draw them, are limited over the whole film.
MOST_WEIGHTS_SENT = 60_000
MOST_FRAMES = 1200
FLAT = "θ goes unit by unit: any bias, and then the weights."
TRANSPOSED = "Each W has a column for each unit."


class NeuralNetworkView(Explains, Exports, Iterates):
    update_step, update_name = backpropagation.Trained, "epoch"

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.setup = Setup(problem, settings)
        self.diagram = Diagram(self.setup, plane) if problem.plan.staged else None
        self.curves = Curves(self.setup)
        # Each epoch's step number.
        self.stops: list[int] = []
        most = self.step_limit * (1 if problem.plan.staged else COMMAND_LINE_PATIENCE)
        self.most_epochs = min(settings["epochs"], most)

    @property
    def frame_budget(self) -> int:
        return int(np.clip(MOST_WEIGHTS_SENT // self.setup.network.size, 100, MOST_FRAMES))

    @property
    def step_limit(self) -> int:
        setup, network = self.setup, self.setup.network
        affordable = 1 + MOST_WORK // setup.work_of_an_epoch
        steps_of_the_passes = 3 * network.depth if setup.inspected <= affordable else 0
        return int(1 + affordable + steps_of_the_passes)

    @property
    def code(self) -> Sequence[Callable[..., Any]]:
        return [
            backpropagation.descend,
            backpropagation.feed_forward,
            backpropagation.backpropagate,
        ]

    def steps(self) -> Steps:
        return self.setup.steps(self.settings["epochs"])

    def watch(self, number: int, step: Step[Any]) -> str | None:
        if isinstance(step, LayerStep):
            return "forward pass" if number == self.stops[-1] + 1 else None
        assert isinstance(step, EpochStep)
        if isinstance(step, Stopped):
            return None
        report_progress(step.epoch / self.most_epochs, "Training")
        self.last_epoch = step
        self.stops.append(number)
        self.curves.add(step)
        return "epoch" if step.epoch else None

    def finish(self, trace: Trace) -> None:
        super().finish(trace)
        self.verdict = Verdict(self.curves, self.last_epoch, trace.stop)

    def frame(self, number: int, step: Step[Any]) -> Frame:
        setup = self.setup
        if isinstance(step, LayerStep):
            frame, epoch = passes.frame_of(setup, step), setup.inspected
        else:
            assert isinstance(step, EpochStep)
            frame, epoch = epochs.frame_of(self.verdict, step, bool(self.plane)), step.epoch
        frame = replace(frame, working=setup.letters.in_formulas(frame.working))
        if not self.diagram:
            return frame
        picture = Picture(setup, self.plane, step.model) if self.plane else None
        marks, over = (
            picture.on_stage() if picture else [],
            dict[str, Any](loss=[AxisLine(x=epoch)]),
        )
        if isinstance(step, LayerStep):
            marks.append(
                Rings([self.problem.train[setup.row]], role="followed through the network")
            )
            over["network"] = pass_diagram.marks_of(setup, step)
            over["weights"] = list(self._layer_sheet(step))
            return replace(frame, marks=marks, over=over, subject="network")
        over["network"] = self.diagram.at_rest(step.model, picture)
        if picture and setup.testing.rows:
            marks.append(Caption("hollow: test points, not trained on", screen_only=True))
        return replace(frame, marks=marks, over=over)

    def numbers(self, step: Step[Any]) -> Numbers:
        if not isinstance(step, LayerStep):
            return super().numbers(step) | self._weights(step.model)
        numbers: Numbers = {"row": self.setup.point, "layer": step.layer}
        for name in ("sums", "outputs", "losses", "deltas", "slopes"):
            if hasattr(step, name):
                numbers[name] = getattr(step, name)[:, 0]
        if isinstance(step, Differentiated):
            numbers["gradient_W"] = step.gradient[:, 1:]
            if self.setup.network.intercept:
                numbers["gradient_b"] = step.gradient[:, 0]
        return numbers

    def _weights(self, theta: Array) -> dict[str, Array]:
        weights: dict[str, Array] = {}
        for layer, (b, W) in enumerate(self.setup.network.layers(theta), 1):
            weights[f"W{layer}"] = W
            if self.setup.network.intercept:
                weights[f"b{layer}"] = b[:, 0]
        return weights

    def states(self, step: Step[Any]) -> Sequence[State]:
        by_unit = self._weights(step.model)
        by_input = {name: part.T for name, part in by_unit.items()}
        weights_first = sorted(by_unit, key=lambda name: name[0])
        ways = [(by_unit, "Each W has a row for each unit."), (by_input, TRANSPOSED)]
        return [
            *(State(parts, remark) for parts, remark in ways),
            *(State({n: parts[n] for n in weights_first}, remark) for parts, remark in ways),
            State({"theta": step.model[self.setup.network.learnt]}, FLAT),
        ]

    def other_books(self) -> Iterator[tuple[Settings, str]]:
        return other_books(self.settings, self.setup.scoring.is_squared)

    def extents(self) -> Mapping[str, Extent]:
        return {
            "batch": Extent(1, len(self.problem.X)),
            "point": Extent(*self.problem.first_and_last),
            "inspect": Extent(0, self.settings["epochs"]),
        }

    def entry_lists(self) -> Iterator[EntryList]:
        if (network := self.setup.network).size <= MOST_CARRIED:
            theta = network.starting_weights(self.settings["start"], self.settings["seed"])
            yield EntryList("start", list(self._weight_entries(theta)))

    def _weight_entries(self, theta: Array) -> Iterator[Entry]:
        setup, w, b = self.setup, self.setup.letters.w, self.setup.letters.b
        for layer, table in enumerate(setup.network.tables(theta), 1):
            inputs = enumerate(setup.unit_names(layer - 1), 1)
            labels = {None: b} | {name: f"{w}{subscript(n)} ({name})" for n, name in inputs}
            is_output = layer == setup.network.depth
            # One of several classes keeps its weights when another is left out.
            classes = self.problem.classes if is_output and len(table) > 2 else ()
            for unit, weights in enumerate(table.tolist()):
                name = setup.unit_name(layer, unit)
                group = name[0].upper() + name[1:]
                owner = "output" if is_output else layer, classes[unit] if classes else unit
                for (source, label), weight in zip(labels.items(), weights, strict=True):
                    if source is not None or setup.network.intercept:
                        yield Entry(label, weight, AROUND_ZERO, group, key=(owner, source))

    def symbols(self) -> Mapping[str, str]:
        return symbols_of(self.setup)

    def respelt(self, line: str) -> str:
        if not self.setup.network.intercept:
            line = line.replace("b + W", "W")
        return self.setup.letters.respelt(line)

    def outcome(self) -> str:
        return self.verdict.outcome()

    def notes(self) -> Iterator[Block]:
        yield from advice.notes(self.verdict)
        yield from self._offers

    @cached_property
    def _offers(self) -> list[Offer]:
        offers = remedies.offers(self.verdict) if self.problem.plan.staged else []
        return [replace(offer, label=self.respelt(offer.label)) for offer in offers]

    def panels(self) -> Iterator[Panel]:
        if self.diagram:
            yield self.diagram.board()
        yield self._loss_chart()
        title = f"After epoch {self.last_epoch.epoch:,}, the weights of"
        tables = enumerate(self.setup.network.tables(self.last_epoch.model), 1)
        blocks = [
            b for n, table in tables for b in passes.weight_tables(self.setup, n, table, title)
        ]
        yield Sheet("weights", "Weights", blocks)

    def explain(self, model: Array, x: Array) -> Explanation:
        told = prediction.explain(self.setup, model, x)
        working = self.setup.letters.in_formulas(told.working)
        return Explanation(working, told.marks, told.colour, told.value)

    def predict(self, model: Array, X: Array) -> Array:
        return self.setup.predict(model, X)

    @property
    def answer_names(self) -> Sequence[str]:
        return self.setup.unit_names(self.setup.network.depth) if self.setup.further else ()

    def answers(self, model: Array, X: Array) -> Array:
        return self.setup.amounts(model, X).T if self.setup.further else self.predict(model, X)

    def probabilities(self, model: Array, X: Array) -> Array | None:
        # A sigmoid for each of several classes gives outputs that do not add up to 1.
        has_any = self.setup.pair or self.setup.scoring.output == "softmax"
        return self.setup.probabilities(model, X) if has_any else None

    def describe(self, model: Array) -> dict[str, Any]:
        return export.describe(self.setup, model) | {"epochs": self.last_epoch.epoch}

    def estimator(self) -> Estimator | None:
        return export.estimator(self.verdict)

    def _layer_sheet(self, step: LayerStep) -> Iterator[Block]:
        setup, layer = self.setup, step.layer
        if isinstance(step, Differentiated):
            yield from passes.weight_tables(
                setup, layer, step.gradient, "This point's gradients at"
            )
        table = setup.network.tables(step.model)[layer - 1]
        yield from passes.weight_tables(setup, layer, table, "At this step, the weights of")

    def _loss_chart(self) -> Chart:
        xs = np.arange(len(self.curves.losses))
        traces = [panels.line(xs, np.array(self.curves.losses), "training")]
        if self.curves.test:
            traces.append(panels.line(xs, np.array(self.curves.test), "test", "change"))
        title = "standardised " * self.setup.scales_target + self.setup.short_loss_name
        chart = panels.progress("loss", "Loss", title, traces, log=self.trace.stop is Stop.DIVERGED)
        across = panels.axis("epoch", panels.padded([0, max(1, xs[-1])], 0.02), whole=True)
        layout = {**chart.layout, "xaxis": across}
        return replace(chart, layout=layout, follows=False, stops=np.array(self.stops))
