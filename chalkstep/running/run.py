"""A view run to its end: the trace, its events, and frames complete with their extras."""

import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from chalkstep.algorithms.core.listing import Listing
from chalkstep.algorithms.core.recorder import Recorded, Trace, record, replay
from chalkstep.algorithms.core.steps import Step, Unsuitable
from chalkstep.contract.page import Page
from chalkstep.contract.predicting import Predicts
from chalkstep.contract.tellers import Tellers
from chalkstep.contract.view import AnyView, Deferred, Moment
from chalkstep.inputs.dataset import Dataset
from chalkstep.inputs.images import suggested_size
from chalkstep.preparing import gaps
from chalkstep.preparing.derived_planes import ComponentPlane
from chalkstep.preparing.handwriting import drawing_in
from chalkstep.preparing.limits import COMMAND_LINE_PATIENCE, announce_if_large, check_copyable
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem, prepare
from chalkstep.preparing.refusal import Refusal
from chalkstep.progress import report_progress
from chalkstep.sample_data import catalogue
from chalkstep.settings.entries import MOST_ENTRIES, EntryList
from chalkstep.settings.sliders import Extent
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Offer
from chalkstep.vocabulary.frame import Frame, table_focus
from chalkstep.vocabulary.panels import Panel, Sheet

from . import profiled, writing_pad
from .errors import Errors
from .gauged import Gauged
from .messages import Messages
from .predictions import Predictions
from .profiled import Profiled
from .selection import MOST_POINTS, MOST_TABLE_ROWS
from .suitability import check, plan_for
from .writing_pad import WritingPad

# In seconds. Some steps take microseconds, and others a good part of a second.
REPORT_INTERVAL = 0.002
REPLAY_REACH = 60
# A film has at most this many points, summed over its frames, on a gauge.
MOST_READINGS = 1_200_000


@dataclass(frozen=True)
class Refused:
    """The result when no run could take place. Whatever could be read is still shown."""

    data: Dataset
    refusal: Refusal
    problem: Problem | None
    plane: Plane | None
    reads_data: bool

    @property
    def footprint(self) -> int:
        return self.data.footprint + 10_000


@dataclass(frozen=True)
class Run:
    page: Page
    view: AnyView
    trace: Trace
    events: dict[str, list[int]]
    plane: Plane | None
    reads_data: bool

    @property
    def problem(self) -> Problem:
        return self.view.problem

    @property
    def footprint(self) -> int:
        """About how many bytes this holds once filmed: a step's arrays are as long as the data."""
        per_step = 2000 + 24 * len(self.problem.points)
        held = self.problem.data.footprint + 3 * self.problem.points.nbytes
        return held + len(self.trace.kept) * per_step + 1_000_000

    @cached_property
    def listing(self) -> Listing:
        return self.view.listing()

    @cached_property
    def errors(self) -> Errors | None:
        return Errors(self.page, self.view, self.trace) if isinstance(self.view, Predicts) else None

    @cached_property
    def predictions(self) -> Predictions:
        return Predictions(self.page, self.view, self.trace.last.model, self.stage_plane)

    @cached_property
    def stage_plane(self) -> Plane | None:
        """The plane that the stage shows. The `plane` of columns may be another."""
        if self._gauged:
            return self._gauged.plane
        if self.problem.plan.picture != "components":
            return self.plane
        # A view that draws on the components has already had the points projected.
        return self.view.plane or ComponentPlane(self.problem, self.page.takes.equal_components)

    @cached_property
    def _gauged(self) -> Gauged | None:
        return Gauged(self.view) if self.problem.plan.picture == "model" else None

    @cached_property
    def _profiled(self) -> Profiled | None:
        plane = self.stage_plane
        if not self.problem.plan.staged or (plane and plane.shows_every_input):
            return None
        profiles = self.view.profiles()
        return Profiled(self.view, profiles) if profiles else None

    @cached_property
    def _pad(self) -> WritingPad | None:
        problem, view = self.problem, self.view
        classifies = self.page.tasks and problem.classes and "query" in vars(view.settings)
        if problem.plan.staged and problem.images and classifies and isinstance(view, Predicts):
            return WritingPad(view, problem.images)
        return None

    @cached_property
    def _messages(self) -> Messages | None:
        is_plotted = self.stage_plane and self.problem.plan.counts_words
        return Messages(self.problem) if is_plotted else None

    def around(self, number: int, reach: int = REPLAY_REACH) -> list[Recorded]:
        """Returns the steps near one, replayed if it fell in a gap."""
        near = [kept for kept in self.trace.kept if abs(kept.number - number) <= reach]
        start, stop = max(0, number - reach), min(number + reach + 1, self.trace.count)
        return near if len(near) == stop - start else replay(self.view.steps(), start, stop)

    def frame(self, recorded: Recorded, settings: Settings, rough: bool = False) -> Frame:
        moment = Moment(recorded.number, recorded.step, self.page.settings.of(settings), rough)
        frame = self._told(moment)
        if Deferred in map(type, frame.marks):
            marks = [one.draw(rough) if isinstance(one, Deferred) else one for one in frame.marks]
            frame = replace(frame, marks=marks)
        if self._gauged:
            frame = self._gauged.added_to(frame, recorded.step)
        elif not self.stage_plane:
            frame = replace(frame, focus=table_focus(frame))
        if self._profiled and not rough:
            frame = frame.with_over(profiled.NAME, self._profiled.at(recorded.step))
        if self._pad:
            case = self.predictions.case_if_sound(settings["query"])
            frame = frame.with_over(writing_pad.NAME, self._pad.marks(recorded.step.model, case))
        if self._messages:
            frame = self._messages.added_to(frame)
        if self.errors and (notes := self.errors.notes_at(recorded)):
            frame = replace(frame, working=[*frame.working, *notes])
        return self.predictions.added_to(frame, recorded.step.model, settings.get("query", ()))

    def sentence(self, number: int, step: Step[Any]) -> str:
        return str(self._told(Moment(number, step, self.view.settings, is_rough=True)).sentence)

    def _told(self, moment: Moment[Any, Any]) -> Frame:
        return self.view.complete(self._tellers.frame(moment.number, moment.step), moment)

    @cached_property
    def _tellers(self) -> Tellers:
        return Tellers(self.view.tellers())

    @cached_property
    def _own_panels(self) -> list[Panel]:
        panels = list(self.view.panels())
        if self._profiled:
            # Where the stage shows a short table, the page's usual picture is still the clearer.
            is_first = self._profiled.profiles.leads and (
                self.stage_plane or self.problem.shares_a_unit
            )
            panels.insert(0 if is_first else 1, self._profiled.board())
        return panels

    def notes(self, settings: Settings) -> Iterator[Block]:
        if not self.problem.data.image and (size := suggested_size(self.problem.data)):
            label = f"Show each row as an image of {size.width} × {size.height} pixels"
            yield Offer(label, {"image": str(size)}, screen_only=True)
        yield from self.view.notes()
        if self._pad and drawing_in(settings["query"]) is None:
            yield self._pad.invitation

    def panels(self, settings: Settings) -> Iterator[Panel]:
        for panel in self._own_panels:
            # A panel named after a setting comes forward once that setting is in use.
            in_use = (
                isinstance(panel, Sheet)
                and settings.get(panel.name)
                and not self.page.control(panel.name).refits
            )
            yield replace(panel, leads=True) if in_use else panel
        if self._pad:
            yield from self._pad.panels(settings["query"])
        has_own_chart = any(panel.name == "errors" for panel in self._own_panels)
        if self.errors and self.problem.is_test.any() and not has_own_chart:
            yield self.errors.chart
        yield from self.predictions.sheets(settings.get("query", ()))
        if self.problem.fills:
            yield gaps.sheet(self.problem.fills, self.problem.rows + 1)

    def outcome(self) -> str:
        parts = [self.view.outcome(), self.errors.summary if self.errors else ""]
        if self.trace.reached_limit:
            parts.insert(0, f"Stopped at the limit of {self.trace.count:,} steps.")
        return " ".join(filter(None, parts))

    def resolved(self) -> dict[str, Any]:
        """Returns the value in use for each setting that was left to "auto", where it has any
        bearing."""
        problem, settings, resolved = self.problem, vars(self.view.settings), dict[str, Any]()
        if "positive" in settings and len(problem.classes) == 2:
            resolved["positive"] = "last" if problem.plus else "first"
        if problem.sampled:
            resolved["rows"] = len(problem.rows)
        if (target := problem.data.target) and "aside" in settings:
            resolved["aside"] = "none" if target in problem.columns else "target"
        if self.reads_data:
            is_whole = set(self.page.intake(problem.data, settings).features()) <= set(
                problem.columns
            )
            is_plane = self.plane and self.plane.shows_every_input
            resolved["columns"] = "all" if is_whole else "plane" if is_plane else None
        return resolved | dict(self.view.resolved())

    def in_effect(self, settings: Settings) -> dict[str, Any]:
        """Returns the settings, with the value that each "auto" took."""
        resolved = self.resolved().items()
        return {**settings, **{name: value for name, value in resolved if not settings.get(name)}}

    def extents(self) -> dict[str, Extent]:
        """Returns the useful extent of each slider that depends on the run."""
        most_rows = min(len(self.problem.table), MOST_POINTS if self.plane else MOST_TABLE_ROWS)
        shared = {"rows": Extent(2, most_rows)} if self.reads_data else {}
        return shared | dict(self.view.extents())

    def entry_lists(self) -> dict[str, EntryList]:
        """Returns each list that is short enough to have a field for each entry, by setting."""
        lists = self.view.entry_lists()
        return {one.setting: one for one in lists if len(one.entries) <= MOST_ENTRIES}


def _plane_to_draw_on(page: Page, problem: Problem, columns: Plane | None) -> Plane | None:
    """Returns the stage's plane, if the view's marks would be right on it."""
    if problem.plan.picture == "model":
        return None
    plane = (
        ComponentPlane(problem, page.takes.equal_components)
        if problem.plan.picture == "components"
        else columns
    )
    return plane if plane and (plane.shows_every_input or page.takes.sees_past_the_plane) else None


def fitted_settings(page: Page, data: Dataset, settings: Settings) -> dict[str, Any]:
    """Returns the settings that a run depends on. Without the table, a query is part of the
    problem."""
    fields, is_tableless = page.settings.fields, page.uses_data and not page.reads(data, settings)
    return {name: x for name, x in settings.items() if is_tableless or fields[name].control.refits}


def run(page: Page, data: Dataset, settings: Settings, staged: bool = True) -> Run | Refused:
    problem = plane = None
    report_due = 0.0
    events: dict[str, list[int]] = defaultdict(list)
    reads_data = page.reads(data, settings)
    data = data if reads_data else catalogue.load("blank")
    try:
        plan = plan_for(page, data, settings, staged)
        rows = min(len(data), plan.most_rows or len(data))
        if plan.standardise:
            check_copyable(rows, len(plan.inputs))
        else:
            announce_if_large(rows, len(plan.inputs))
        problem = prepare(data, plan)
        plane = Plane(problem, page.takes.equal_axes) if problem.plan.axes else None
        check(page, problem, settings)
        fitted = page.settings.of(fitted_settings(page, data, settings))
        view = page.view(problem, fitted, _plane_to_draw_on(page, problem, plane))

        def watch(number: int, step: Step[Any]) -> None:
            nonlocal report_due
            if time.monotonic() >= report_due:
                report_progress(doing=f"Running, step {number:,}")
                report_due = time.monotonic() + REPORT_INTERVAL
            if event := view.watch(number, step):
                events[event].append(number)

        limit = view.step_limit * (1 if staged else COMMAND_LINE_PATIENCE)
        keep = view.frame_budget
        if plan.picture == "model":
            keep = min(keep, MOST_READINGS // len(problem.points))
        trace = record(view.steps(), keep=keep, limit=limit, watch=watch)
    except Unsuitable as error:
        refusal = error if isinstance(error, Refusal) else Refusal(str(error))
        return Refused(data, refusal, problem, plane, reads_data)
    view.trace, view.last = trace, trace.last
    if plane and (upright := view.upright()):
        plane = replace(plane, upright=upright)
    return Run(page, view, trace, dict(events), plane, reads_data)
