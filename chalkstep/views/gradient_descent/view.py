"""One run of gradient descent."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from chalkstep.algorithms.core.settings import LARGEST_COORDINATE
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.gradient_descent.descent import (
    DescentStep,
    Measured,
    Solved,
    Started,
    Updated,
)
from chalkstep.contract import (
    Checkable,
    Estimator,
    Explains,
    Explanation,
    Facts,
    Gauge,
    Moment,
    NoScript,
    Profiles,
    Reading,
    State,
    linear_states,
)
from chalkstep.contract.gauges import by_score
from chalkstep.contract.pictures import THE_MODEL
from chalkstep.models.descent.base import USUAL_RATES
from chalkstep.models.descent.conventions import other_conventions
from chalkstep.models.descent.learner import Descent
from chalkstep.models.weights import weight_profiles
from chalkstep.preparing.limits import COMMAND_LINE_PATIENCE
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.progress import report_progress
from chalkstep.settings import Extent, Settings
from chalkstep.settings.entries import MOST_CARRIED, Entry, EntryList
from chalkstep.settings.sliders import Stops, stops_over
from chalkstep.vocabulary.blocks import Block, Offer
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.panels import Panel, Sheet

from . import charts, degrees, export, overfitting, prediction, remedies, strengths
from .facts import facts_of
from .history import History
from .landscape import Landscape
from .one_weight import OneWeightLandscape
from .picture import FitPicture
from .roles import roles_at
from .rules import MSE
from .settings import DescentSettings
from .setup import Setup
from .steps import DescentSteps
from .verdict import DescentVerdict

MOST_FRAMES = 3000
MOST_WEIGHTS_SENT = 100_000
MOST_MOVING = 200


class GradientDescentView(
    Explains[DescentSettings, DescentStep], Checkable[DescentSettings, DescentStep]
):
    learner: Descent
    update_step = Updated

    def __init__(self, problem: Problem, settings: DescentSettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.setup = Setup(problem, settings)
        self.learner, self.notation = self.setup.learner, self.setup.notation
        self.history = History(self.setup.width)
        most = self.step_limit * (1 if problem.plan.staged else COMMAND_LINE_PATIENCE)
        self.most_steps = min(most, 2 * self.learner.epochs * self.learner.updates_per_epoch + 2)
        self.epoch = 0

    @property
    def frame_budget(self) -> int:
        affordable = max(100, MOST_WEIGHTS_SENT // self.setup.objective.size)
        return min(super().frame_budget, MOST_FRAMES, affordable)

    @property
    def step_limit(self) -> int:
        return self.learner.most_steps

    def watch(self, number: int, step: DescentStep) -> str | None:
        if isinstance(step, Started | Updated | Solved):
            report_progress(number / self.most_steps, "Descending")
            self.history.add(step)
            return "update" if step.updates else None
        if isinstance(step, Measured) and step.rows is not None and step.epoch > self.epoch:
            self.epoch = step.epoch
            return "epoch"
        return None

    @cached_property
    def verdict(self) -> DescentVerdict:
        return DescentVerdict(self.setup, self.last, self.trace.stop, self.history)

    @cached_property
    def landscape(self) -> Landscape:
        has_one_weight = self.setup.width - (not self.settings.intercept) == 1
        return (OneWeightLandscape if has_one_weight else Landscape)(self.verdict, self.history)

    @cached_property
    def picture(self) -> FitPicture | None:
        return FitPicture(self.setup, self.plane, self.verdict.optimum) if self.plane else None

    def tellers(self) -> Sequence[object]:
        return [DescentSteps(self.verdict, self.picture.legend if self.picture else "")]

    def complete(self, frame: Frame, moment: Moment[DescentSettings, DescentStep]) -> Frame:
        step = moment.step
        under = self.picture.of(step) if self.picture else []
        over = self.landscape.over(step) if self.problem.plan.staged else {}
        if over and self._moves_on_the_loss:
            over["losses"] = [charts.points_on_the_loss(self.setup, step.model)]
        roles = [] if moment.is_rough else roles_at(self.setup, step)
        return replace(frame, marks=[*under, *frame.marks], over=over, roles=roles)

    @property
    def _moves_on_the_loss(self) -> bool:
        return self.setup.is_hinge and self.setup.rows <= MOST_MOVING

    def facts(self, step: DescentStep) -> Facts:
        return facts_of(self.setup, step)

    def states(self, facts: Facts) -> Sequence[State]:
        return linear_states(facts, "" if self.settings.intercept else self.settings.notation)

    def other_conventions(self) -> Iterator[tuple[Settings, str]]:
        reduction, is_squared = self.setup.objective.reduction, self.setup.measure is MSE
        return other_conventions(self.settings, reduction, is_squared)

    def extents(self) -> Mapping[str, Extent]:
        auto = self.learner.auto_rate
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
        scaled = ", standardised" if self.problem.plan.standardise else ""
        features = zip(weights, setup.feature_names, strict=True)
        labels = {None: bias} | {x: f"{w} ({x}{scaled})" for w, x in features}
        groups = self.problem.tags if setup.kind == "softmax" else [""]
        optimum = self.verdict.optimum
        best = optimum.theta if optimum else np.zeros(setup.objective.size)
        places = zip(
            product(groups, labels), setup.learner.start.tolist(), best.tolist(), strict=True
        )
        entries = [
            Entry(labels[x], w, _stops_past(goal), group, key=(group, x))
            for (group, x), w, goal in places
            if setup.intercept or x is not None
        ]
        yield EntryList("start", entries)

    def outcome(self) -> str:
        return self.verdict.outcome()

    def notes(self) -> Iterator[Block]:
        # The most pressing come first, as there may be room for only one line.
        yield from remedies.shortcut(self.verdict)
        yield from self._overfitting
        yield from overfitting.hold_out_offer(self.setup)
        yield from self.verdict.notes()
        yield from self._offers

    @cached_property
    def _overfitting(self) -> list[Block]:
        return [] if self.verdict.overshoots else [*overfitting.notes(self.setup, self.last.model)]

    @cached_property
    def _offers(self) -> list[Offer]:
        return remedies.offers(self.verdict) if self.problem.plan.staged else []

    def resolved(self) -> Settings:
        pace = {"rate": self.learner.rate, "epochs": self.learner.epochs}
        return {"model": self.setup.kind, **({} if self.settings.optimiser == "exact" else pace)}

    def panels(self) -> Iterator[Panel]:
        contours, *surface = self.landscape.charts()
        yield contours
        yield charts.loss_curve(self.verdict)
        yield from surface
        yield charts.weights_sheet(self.verdict)
        if self.setup.has_sigmoid:
            yield from charts.threshold_panels(self.setup, self.last.model)
        if self.setup.kind == "logistic":
            yield charts.losses_chart(
                self.setup, None if self._moves_on_the_loss else self.last.model
            )
        has_one_feature = (
            len(self.problem.names) == 1 and self.problem.names[0] != self.problem.plan.target
        )
        if self.setup.kind == "linear" and has_one_feature:
            yield from degrees.degree_panels(self.verdict)
        if by_strength := [*strengths.charts(self.setup)]:
            yield from by_strength
            if remarks := [*degrees.not_this_run(self.verdict)]:
                yield Sheet("exact", strengths.TAB, remarks)

    def gauge(self) -> Gauge:
        self.learner.keep_features(X := self.problem.every_x, self.learner.features(X))
        if not self.setup.is_hinge:
            return super().gauge()

        def read(theta: Array) -> Reading:
            wrong = self.predict(theta, X) != self.problem.answers
            return Reading(self.learner.outputs(theta, X)[0], wrong)

        return by_score(self.problem, "score s", read, THE_MODEL)

    @property
    def probability_threshold(self) -> float:
        return self.settings.threshold

    def profiles(self) -> Profiles | None:
        if (setup := self.setup).width == 1:
            return None
        return weight_profiles(
            self.problem,
            setup.feature_names,
            lambda theta: theta.reshape(-1, setup.width)[:, 1:],
        )

    def explain(self, model: Array, x: Array) -> Explanation:
        return prediction.explain(self.setup, model, x)

    def describe(self) -> dict[str, Any]:
        return export.describe(self.verdict)

    def estimator(self) -> Estimator:
        if (
            self.problem.plan.lost_degrees
            and self.learner.standardises
            and self.settings.degree > 1
        ):
            raise NoScript("scikit-learn's StandardScaler always divides by n.")
        tables = [self.problem.X, self.problem.X_test]
        return self.learner.estimator_after(self.history, self.last, tables)


def _stops_past(weight: float) -> Stops:
    """Returns a slider's stops, which lie around 0 and go well beyond this weight."""
    reach = min(max(5, 2 * abs(weight)), LARGEST_COORDINATE / 10)
    return stops_over(Extent(-reach, reach))
