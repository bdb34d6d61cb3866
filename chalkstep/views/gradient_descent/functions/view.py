"""One descent on a typed function."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Steps
from chalkstep.algorithms.functions.minimising import Ended, Moved, Placed, Standing
from chalkstep.contract import Facts, Moment, NoScript, View
from chalkstep.contract.learner import Estimator
from chalkstep.models.descent.base import USUAL_RATES
from chalkstep.preparing.limits import COMMAND_LINE_PATIENCE
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.settings import Extent, Settings
from chalkstep.settings.entries import Entry, EntryList
from chalkstep.settings.sliders import stops_over
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.blocks import Block, Note, Offer, Table
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import Caption, Mark, Path
from chalkstep.vocabulary.text import num

from ..settings import DescentSettings
from . import verdict
from .pictures import FunctionPicture, OneVariablePicture, TwoVariablePicture
from .setup import FunctionSetup
from .steps import FunctionSteps, facts_of

# An update's work is the function's number of symbols, and this much besides.
WORK_OF_AN_UPDATE, MOST_WORK = 60, 2_000_000
PICTURES: dict[int, type[FunctionPicture]] = {1: OneVariablePicture, 2: TwoVariablePicture}
LEAVE = Offer(
    "Fit data instead",
    {"function": "", "start": "", "rate": "auto", "epochs": "auto", "optimiser": "plain"},
    screen_only=True,
)


class FunctionView(View[DescentSettings, Standing]):
    last: Ended
    frame_budget = 450

    def __init__(self, problem: Problem, settings: DescentSettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.setup = setup = FunctionSetup(settings)
        self.notation = setup.notation
        gradients = {"newton": setup.f.size // 2, "line_search": 100}.get(settings.optimiser, 1)
        work = setup.f.size * gradients
        patience = 1 if problem.plan.staged else COMMAND_LINE_PATIENCE
        self.asked_updates = setup.most_updates
        affordable = patience * MOST_WORK // (WORK_OF_AN_UPDATE + work)
        setup.most_updates = min(setup.most_updates, affordable)
        self.path: list[Array] = []
        self.values: list[float] = []

    @property
    def step_limit(self) -> int:
        return 2 * self.setup.most_updates + 2

    def steps(self) -> Steps:
        return self.setup.steps()

    def watch(self, number: int, step: Standing) -> str | None:
        if isinstance(step, Placed | Moved):
            self.path.append(step.model)
            self.values.append(step.value)
        return "update" if isinstance(step, Moved) else None

    @cached_property
    def picture(self) -> FunctionPicture | None:
        kind = PICTURES.get(len(self.setup.names))
        return kind(self.setup, np.array(self.path), np.array(self.values)) if kind else None

    def tellers(self) -> Sequence[object]:
        return [FunctionSteps(self.setup)]

    def complete(self, frame: Frame, moment: Moment[DescentSettings, Standing]) -> Frame:
        step = moment.step
        if self.picture:
            return replace(frame, marks=self.picture.marks(step), over=self.picture.over(step))
        rows = zip(self.setup.names, map(num, step.model), map(num, step.gradient), strict=True)
        return replace(frame, over={"stage": [Table(["variable", "value", "slope of f"], [*rows])]})

    def stage(self) -> panels.Chart | panels.Sheet:
        return self._stage

    @cached_property
    def _stage(self) -> panels.Chart | panels.Sheet:
        return self.picture.stage() if self.picture else panels.Sheet("stage", "The variables")

    def rival_marks(self, current: View[Any, Any]) -> Sequence[Mark]:
        is_same = (
            isinstance(current, FunctionView)
            and current.setup.f.expression == self.setup.f.expression
        )
        if not (is_same and self.picture):
            return []
        return [
            Path(self.picture.trail, "target", pace=2),
            Caption("dotted: the pinned run", "target"),
        ]

    def panels(self) -> Iterator[panels.Panel]:
        yield from self.picture.model_pictures() if self.picture else ()
        values = np.array(self.values)
        # An update takes two steps: the gradient, then the move.
        curve = panels.line(
            2 * np.arange(len(values)), np.where(abs(values) < 1e300, values, np.nan)
        )
        is_log = bool(values.min() > 0 and values.max() / 1000 > values.min())
        yield replace(panels.progress("loss", "Height", "f", [curve], is_log), stays=True)

    def facts(self, step: Standing) -> Facts:
        return facts_of(self.setup, step)

    def outcome(self) -> str:
        return verdict.outcome(self.setup, self.last)

    def notes(self) -> Iterator[Block]:
        if self.last.updates == self.setup.most_updates < self.asked_updates:
            yield Note(f"This function is allowed only {self.setup.most_updates:,} updates.")
        if (given := len(self.settings.start)) > (used := len(self.setup.names)):
            yield Note(f"Only the first {used} of the {given} starting values are used.")
        yield from self._offers
        yield LEAVE

    @cached_property
    def _offers(self) -> list[Offer]:
        return [*verdict.offers(self.setup, self.last)]

    def resolved(self) -> Settings:
        start = tuple(self.setup.start.tolist())
        return {"rate": self.setup.rate, "epochs": self.setup.most_updates, "start": start}

    def extents(self) -> Mapping[str, Extent]:
        auto = self.setup.auto_rate
        return {"rate": Extent(min(USUAL_RATES.low, auto / 10), max(USUAL_RATES.high, 2 * auto))}

    def entry_lists(self) -> Iterator[EntryList]:
        start = zip(self.setup.names, self.setup.start.tolist(), strict=True)
        reach = max(5, abs(self.setup.start).max())
        stops = stops_over(Extent(-reach, reach))
        yield EntryList("start", [Entry(f"Start: {name}", x, stops, key=name) for name, x in start])

    def describe(self) -> dict[str, Any]:
        last = self.last
        return {
            "variables": self.setup.f.names,
            "point": [x if np.isfinite(x) else None for x in last.model.tolist()],
            "value": last.value if np.isfinite(last.value) else None,
            "gradient": panels.plain(last.gradient),
            "verdict": last.ending.value,
            "rate": self.setup.rate,
            "updates": last.updates,
        }

    def estimator(self) -> Estimator:
        raise NoScript("scikit-learn fits data, and here there is only a function.")
