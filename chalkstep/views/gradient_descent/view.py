"""Ties the page's parts to the contract that every page meets."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from chalkstep.algorithms import gradient_descent
from chalkstep.algorithms.core.recorder import Trace
from chalkstep.algorithms.core.steps import Array, Step, Steps
from chalkstep.algorithms.gradient_descent import DescentStep, Measured, Started, Updated
from chalkstep.inputs.dataset import Dataset

from ..core.panels import Panel
from ..core.plane import Plane
from ..core.problem import Problem
from ..core.progress import report_progress
from ..core.run import COMMAND_LINE_PATIENCE
from ..core.view import Estimator, Explanation, Frame, Settings, Task, View
from ..core.working import Block, Offer
from . import charts, export, prediction, remedies, script
from .controls import CONTROLS, DECLARED, PRESETS
from .frames import Frames
from .history import History
from .landscape import Landscape, slots_of
from .picture import Picture
from .setup import Setup
from .verdict import Verdict

MOST_FRAMES = 3000
MOST_WEIGHTS_SENT = 100_000


class GradientDescentView(View):
    name = "gradient_descent"
    order = 2
    title = "Gradient descent"
    short_title = "Descent"
    teaches = "Fitting by walking downhill: measure the slope of the loss, take a step, repeat."
    example = "data=line&size=30&start=-3,-1"
    exercise = "data=line&size=3&noise=0.3&grid=1&rate=0.05&epochs=3"
    why_no_script = (
        "Rounding could change a script's result: the steps overshoot, or a point is on a boundary."
    )
    presets = PRESETS
    declared = DECLARED
    controls = CONTROLS
    tasks = ("classification", "regression")
    equal_axes = False

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.setup = Setup(problem, settings)
        self.history = History(self.setup, slots_of(self.setup))
        most = self.step_limit * (1 if problem.plan.staged else COMMAND_LINE_PATIENCE)
        self.most_steps = min(most, 2 * self.setup.epochs * self.setup.batches + 2)
        self.epoch = 0

    @classmethod
    def defaults(cls, data: Dataset) -> Settings:
        return {"scale": "standardise"} if data.measured else {}

    @classmethod
    def task(cls, settings: Settings) -> Task | None:
        if settings["model"] is None:
            return super().task(settings)
        return "regression" if settings["model"] == "linear" else "classification"

    @property
    def frame_budget(self) -> int:
        affordable = max(100, MOST_WEIGHTS_SENT // self.setup.objective.size)
        return min(super().frame_budget, MOST_FRAMES, affordable)

    @property
    def step_limit(self) -> int:
        return self.setup.most_steps

    def code(self) -> Sequence[Callable[..., Steps]]:
        return [gradient_descent.train]

    def steps(self) -> Steps:
        return self.setup.steps(self.setup.epochs)

    def watch(self, number: int, step: Step[Any]) -> str | None:
        if isinstance(step, Started | Updated):
            report_progress(number / self.most_steps, "Descending")
            self.history.add(step)
            return "update" if step.updates else None
        if isinstance(step, Measured) and step.rows is not None and step.epoch > self.epoch:
            self.epoch = step.epoch
            return "epoch"
        return None

    def finish(self, trace: Trace) -> None:
        super().finish(trace)
        assert isinstance(trace.last, DescentStep)
        setup, self.last = self.setup, trace.last
        setup.ended_on(self.last.model, trace.stop)
        self.verdict = Verdict(setup, self.last, trace.stop, self.history)
        self.landscape = Landscape(setup, self.history, self.last.model)
        picture = Picture(setup, self.plane) if self.plane else None
        self.frames = Frames(self.verdict, picture, self.landscape)

    def opening_step(self) -> int:
        return min(6, self.trace.count - 1)

    def frame(self, number: int, step: Step[Any]) -> Frame:
        assert isinstance(step, DescentStep)
        return self.frames.of(step)

    def outcome(self) -> str:
        return self.verdict.outcome()

    def notes(self) -> Iterator[Block]:
        yield from self.verdict.notes()
        yield from self._offers

    @cached_property
    def _offers(self) -> list[Offer]:
        return remedies.offers(self.verdict) if self.problem.plan.staged else []

    def resolved(self) -> Mapping[str, Any]:
        return {"model": self.setup.model, "rate": self.setup.rate, "epochs": self.setup.epochs}

    def panels(self) -> Iterator[Panel]:
        yield self.landscape.contours()
        yield charts.loss_curve(self.setup, self.landscape.losses)
        yield self.landscape.surface()
        yield charts.weights_sheet(self.setup, self.last.model)
        if self.setup.model == "logistic":
            yield from charts.threshold_panels(self.setup, self.last.model)
        elif self.setup.model == "linear" and len(self.problem.names) == 1:
            yield from charts.degree_panels(self.setup)

    def explain(self, model: Array, x: Array) -> Explanation:
        return prediction.explain(self.setup, model, x)

    def predict(self, model: Array, X: Array) -> Array:
        return self.setup.predict(model, X)

    def probabilities(self, model: Array, X: Array) -> Array | None:
        return self.setup.probabilities(model, X) if self.problem.classes else None

    def describe(self, model: Array) -> dict[str, Any]:
        progress = {"epochs": self.last.epoch, "updates": self.last.updates}
        return export.describe(self.setup, model) | progress

    def estimator(self) -> Estimator | None:
        return script.estimator(self.verdict)
