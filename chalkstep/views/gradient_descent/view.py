"""How one run of gradient descent is told."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from chalkstep.algorithms.core.recorder import Trace
from chalkstep.algorithms.core.settings import LARGEST_COORDINATE
from chalkstep.algorithms.core.steps import Array, Step, Steps
from chalkstep.algorithms.gradient_descent import descent
from chalkstep.algorithms.gradient_descent.descent import DescentStep, Measured, Started, Updated
from chalkstep.contract.abilities import Exports, Iterates
from chalkstep.contract.learner import Estimator
from chalkstep.contract.numbers import Numbers
from chalkstep.contract.predicting import Explains, Explanation
from chalkstep.contract.states import IN_DATA_UNITS, STANDARDISED, State, linear_states
from chalkstep.preparing.limits import COMMAND_LINE_PATIENCE
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.progress import report_progress
from chalkstep.settings.entries import MOST_CARRIED, Entry, EntryList
from chalkstep.settings.sliders import Extent, Stops, stops_over
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Offer
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.panels import Panel

from . import charts, export, prediction, remedies, script, slips
from .controls import USUAL_RATES
from .frames import Frames
from .history import History
from .landscape import Landscape, slots_of
from .picture import Picture
from .profile import Profile
from .setup import Setup
from .symbols import symbols_of
from .verdict import Verdict

MOST_FRAMES = 3000
MOST_WEIGHTS_SENT = 100_000


class GradientDescentView(Explains, Exports, Iterates):
    update_step = Updated
    last: DescentStep

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.setup = Setup(problem, settings)
        self.history = History(self.setup, slots_of(self.setup))
        most = self.step_limit * (1 if problem.plan.staged else COMMAND_LINE_PATIENCE)
        self.most_steps = min(most, 2 * self.setup.epochs * self.setup.batches + 2)
        self.epoch = 0

    @property
    def frame_budget(self) -> int:
        affordable = max(100, MOST_WEIGHTS_SENT // self.setup.objective.size)
        return min(super().frame_budget, MOST_FRAMES, affordable)

    @property
    def step_limit(self) -> int:
        return self.setup.most_steps

    @property
    def code(self) -> Sequence[Callable[..., Steps]]:
        return [descent.descend]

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
        setup = self.setup
        setup.ended_on(self.last.model, trace.stop)
        self.verdict = Verdict(setup, self.last, trace.stop, self.history)
        kind = Profile if setup.width == 2 and not setup.intercept else Landscape
        self.landscape = kind(setup, self.history, self.last.model)
        picture = Picture(setup, self.plane) if self.plane else None
        self.frames = Frames(self.verdict, picture, self.landscape)

    def format_1_step(self) -> int:
        return min(6, self.trace.count - 1)

    def frame(self, number: int, step: Step[Any]) -> Frame:
        assert isinstance(step, DescentStep)
        return self.frames.of(step)

    def numbers(self, step: Step[Any]) -> Numbers:
        assert isinstance(step, DescentStep)
        setup = self.setup
        numbers = super().numbers(step) | {"loss": step.overall.loss}
        numbers |= export.weights(setup, setup.basis.in_data_units(step.model))
        if self.problem.plan.standardise:
            numbers |= export.weights(setup, step.model, "standardised_")
        if isinstance(step, Measured | Updated):
            measured = step if isinstance(step, Measured) else step.measured
            numbers |= export.weights(setup, measured.on_batch.gradient, "gradient_")
        return numbers

    def states(self, step: Step[Any]) -> Sequence[State]:
        setup = self.setup
        own = export.weights(setup, step.model)
        alone = [] if setup.intercept else [State({setup.settings["notation"]: np.array(own["w"])})]
        if not self.problem.plan.standardise:
            return [*alone, *linear_states(own["w"], own["b"])]
        in_data = export.weights(setup, setup.basis.in_data_units(step.model))
        return [
            *(replace(one, remark=STANDARDISED) for one in alone),
            *linear_states(own["w"], own["b"], STANDARDISED),
            *linear_states(in_data["w"], in_data["b"], IN_DATA_UNITS),
        ]

    def other_books(self) -> Iterator[tuple[Settings, str]]:
        return slips.other_books(self.settings, self.setup.measure_name == "MSE")

    def extents(self) -> Mapping[str, Extent]:
        auto = self.setup.auto_rate
        return {
            # Unscaled columns can need a rate far below the usual ones.
            "rate": Extent(min(USUAL_RATES.low, auto / 100), max(USUAL_RATES.high, 10 * auto)),
            "batch": Extent(1, self.setup.rows),
            "point": Extent(*self.problem.first_and_last),
        }

    def entry_lists(self) -> Iterator[EntryList]:
        setup = self.setup
        if setup.objective.size > MOST_CARRIED:
            return
        bias, *weights = setup.weight_names
        scaled = ", standardised" * self.problem.plan.standardise
        features = zip(weights, setup.feature_names, strict=True)
        labels = {None: bias} | {x: f"{w} ({x}{scaled})" for w, x in features}
        groups = self.problem.tags if setup.model == "softmax" else [""]
        best = setup.optimum.theta if setup.optimum else np.zeros(setup.objective.size)
        places = zip(product(groups, labels), setup.start.tolist(), best.tolist(), strict=True)
        entries = [
            Entry(labels[x], w, _stops_past(goal), group, key=(group, x))
            for (group, x), w, goal in places
            if setup.intercept or x is not None
        ]
        yield EntryList("start", entries)

    def symbols(self) -> Mapping[str, str]:
        return symbols_of(self.setup)

    def respelt(self, line: str) -> str:
        return self.setup.letters.in_line(line)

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
        contours, *surface = self.landscape.charts()
        yield contours
        yield charts.loss_curve(self.setup, self.landscape.losses)
        yield from surface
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


def _stops_past(weight: float) -> Stops:
    """Around 0, and well beyond this weight."""
    reach = min(max(5, 2 * abs(weight)), LARGEST_COORDINATE / 10)
    return stops_over(Extent(-reach, reach))
