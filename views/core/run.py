"""A view run to its end: the trace, its events, and frames complete with their extras."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from algorithms.core.listing import Listing, listing_of
from algorithms.core.recorder import Recorded, Trace, record, replay
from algorithms.core.settings import Values
from algorithms.core.steps import Array, Step, Unsuitable
from algorithms.rounding import without_dust
from inputs.dataset import Dataset

from . import panels
from .case import Case
from .limits import check_copyable
from .marks import Rings
from .panels import Chart, Panel, Sheet
from .plane import Plane
from .problem import Problem, prepare
from .progress import report_progress
from .suitability import check, plan_for
from .text import count, num, percent
from .view import Explanation, Frame, Refusal, Settings, View, control_of
from .working import Block, Note, Offer

# A file on the command line may take longer than a page that many people share.
COMMAND_LINE_PATIENCE = 25
# Errors are measured after every kept step, or after as many as this many predictions allow.
MOST_PREDICTIONS = 300_000
REPLAY_REACH = 60
TO_THE_END = Offer("Go to the last step", {"step": "end"})


@dataclass(frozen=True)
class Refused:
    """No run took place. Whatever could be read is still shown."""

    data: Dataset
    refusal: Refusal
    problem: Problem | None
    plane: Plane | None
    uses_data: bool

    @property
    def footprint(self) -> int:
        return _bytes_of(self.data)


@dataclass(frozen=True)
class Run:
    view: View
    trace: Trace
    events: dict[str, list[int]]
    plane: Plane | None

    @property
    def problem(self) -> Problem:
        return self.view.problem

    @property
    def footprint(self) -> int:
        """About how many bytes this holds once filmed: a step's arrays are as long as the data."""
        per_step = 2000 + 24 * len(self.problem.points)
        held = _bytes_of(self.problem.data) + 3 * self.problem.points.nbytes
        return held + len(self.trace.kept) * per_step + 1_000_000

    @cached_property
    def listing(self) -> Listing:
        return listing_of(*self.view.code())

    def around(self, number: int, reach: int = REPLAY_REACH) -> list[Recorded]:
        """The steps near one, replayed if it fell in a gap."""
        near = [kept for kept in self.trace.kept if abs(kept.number - number) <= reach]
        start, stop = max(0, number - reach), min(number + reach + 1, self.trace.count)
        return near if len(near) == stop - start else replay(self.view.steps(), start, stop)

    def frame(self, recorded: Recorded, settings: Settings) -> Frame:
        frame = self.view.frame(recorded.number, recorded.step)
        frame = self.view.decorate(frame, recorded.step, settings)
        if not self.plane and frame.focus is None:
            # A table has no rings, so it keeps those rows bright.
            ringed = [m.rows for m in frame.marks if isinstance(m, Rings) and len(m.rows)]
            frame = replace(frame, focus=np.concatenate(ringed)) if ringed else frame
        if self.problem.is_test.any() and (errors := self._errors_at(recorded)):
            frame = replace(frame, working=[*frame.working, Note(self._errors_text(errors))])
        return self._with_prediction(frame, recorded.step, settings.get("query", ()))

    def panels(self, settings: Settings) -> Iterator[Panel]:
        for panel in self.view.panels():
            # A panel named after a setting comes forward once that setting is in use.
            in_use = (
                isinstance(panel, Sheet)
                and settings.get(panel.name)
                and panel.name not in self.view.settings
            )
            yield replace(panel, leads=True) if in_use else panel
        if self.problem.is_test.any():
            yield self.error_chart
        if self._explains:
            yield from self._prediction_sheets(settings.get("query", ()))

    def outcome(self) -> str:
        parts = [self.view.outcome(), self._judgement]
        if self.trace.reached_limit:
            parts.insert(0, f"Stopped at the limit of {self.trace.count:,} steps.")
        return " ".join(filter(None, parts))

    def resolved(self) -> dict[str, Any]:
        """The value in use for each setting that was left to "auto", where it has any bearing."""
        problem, settings, resolved = self.problem, self.view.settings, dict[str, Any]()
        if "positive" in settings and len(problem.classes) == 2:
            resolved["positive"] = "last" if problem.plus else "first"
        if problem.sampled:
            resolved["rows"] = len(problem.rows)
        if (target := problem.data.target) and "aside" in settings:
            resolved["aside"] = "none" if target in problem.columns else "target"
        if self.view.uses_data:
            is_whole = set(self.view.features(problem.data)) <= set(problem.columns)
            is_plane = self.plane and self.plane.shows_every_input
            resolved["columns"] = "all" if is_whole else "plane" if is_plane else None
        return resolved | dict(self.view.resolved())

    @cached_property
    def case(self) -> Callable[[Values], Case]:
        """Reads a query, once for all the frames. Raises a Refusal that says what is wrong."""
        return lru_cache(maxsize=2)(lambda query: Case.read(self.problem, query))

    def prediction(self, query: Values) -> list[Block]:
        """The finished model's working for a case, unless the steps themselves are that."""
        if not (query and self._explains):
            return []
        explanation = self.view.explain(self.trace.last.model, self.case(query).x)
        return self._worked_out(self.case(query), explanation, True) if explanation else []

    def _worked_out(self, case: Case, explanation: Explanation, is_final: bool) -> list[Block]:
        """The answer comes first, as the working may be longer than its panel."""
        tags: dict[int | None, str] = dict(
            zip(self.problem.colours, self.problem.tags, strict=True)
        )
        answer = tags.get(explanation.colour) if self.view.tasks else None
        lead = f"{'For' if is_final else 'At this step, for'} {case.in_words}:"
        heading = Note(f"{lead} {answer}." if answer else lead)
        return [heading, *[TO_THE_END] * (not is_final), *case.warnings, *explanation.working]

    @cached_property
    def wrong(self) -> int | None:
        """How many training points a classifier gets wrong in the end."""
        problem, most = self.problem, self.view.most_judged
        if self.view.judges_itself or not (self.view.tasks and problem.classes):
            return None
        X = problem.X if len(problem.X) <= most else problem.X[:most]
        return round(self._error(self.trace.last.model, X, problem.y[:most]) * len(X))

    @cached_property
    def _judgement(self) -> str:
        problem, parts = self.problem, []
        if self.wrong is not None:
            rows = min(len(problem.X), self.view.most_judged)
            which = "the first " * (rows < len(problem.X)) + count(rows, "training point")
            parts.append(f"{self.wrong:,} wrong of {which}.")
        if rows := len(problem.X_test):
            error = self._errors_of(self.trace.last.model)[1]
            tally = f" ({round(error * rows):,} of {rows:,})" * bool(problem.classes)
            parts.append(f"Test {self._measure(error)}{tally}.")
        return " ".join(parts)

    def _prediction_sheets(self, query: Values) -> Iterator[Panel]:
        case, remarks = Case.typical(self.problem), list[Block]()
        if query:
            try:
                case = self.case(query)
            except Refusal as refusal:
                remarks = [Note(str(refusal))]
        if remarks or not query:
            remarks += [Offer("Work out this case's prediction", case.patch | {"step": "end"})]
        yield case.form(*[Offer("Put it away", {"query": ""})] * bool(query))
        yield Sheet("prediction", "Prediction", remarks, leads=bool(query))

    @cached_property
    def _errors_of(self) -> Callable[[Any], tuple[float, float]]:
        """Training and test error: the share that is wrong, or the mean squared error."""
        problem, known = self.problem, {}

        def errors_of(model: Any) -> tuple[float, float]:
            if id(model) not in known:
                training = self._error(model, problem.X, problem.y)
                known[id(model)] = (
                    training,
                    self._error(model, problem.X_test, problem.y_test),
                    model,
                )
            return known[id(model)][:2]

        return errors_of

    @cached_property
    def _measured_steps(self) -> set[int]:
        models = list(dict.fromkeys(id(kept.step.model) for kept in self.trace.kept))
        stride = 1 + len(models) * len(self.problem.points) // MOST_PREDICTIONS
        measured = {*models[::stride], id(self.trace.last.model)}
        return {kept.number for kept in self.trace.kept if id(kept.step.model) in measured}

    def _errors_at(self, recorded: Recorded) -> tuple[float, float] | None:
        model = recorded.step.model
        return self._errors_of(model) if recorded.number in self._measured_steps else None

    @cached_property
    def error_chart(self) -> Chart:
        errors = {
            kept.number: found for kept in self.trace.kept if (found := self._errors_at(kept))
        }
        steps, (training, test) = np.array(list(errors)), np.array(list(errors.values())).T
        traces = [panels.line(steps, training, "training")]
        if self.problem.is_test.any():
            traces.append(panels.line(steps, test, "test", "change"))
        title = "error rate" if self.problem.classes else "MSE"
        if len(steps) < self.trace.count:
            title += f" (at {len(steps):,} steps)"
        return panels.progress("errors", "Test error", title, traces)

    @property
    def _explains(self) -> bool:
        return type(self.view).explain is not View.explain

    def _error(self, model: Any, X: Array, y: Array) -> float:
        if not len(X):
            return np.nan
        with np.errstate(over="ignore", invalid="ignore"):
            answers = self.view.predict(model, X)
            if self.problem.classes:
                return float(np.mean(answers != y))
            return float(np.mean(without_dust(answers - y, abs(self.problem.y).max()) ** 2))

    def _measure(self, error: float) -> str:
        return f"error {percent(error)}" if self.problem.classes else f"MSE {num(error)}"

    def _errors_text(self, errors: tuple[float, float]) -> str:
        return f"Training {self._measure(errors[0])}, test {self._measure(errors[1])}."

    def _with_prediction(self, frame: Frame, step: Step[Any], query: Values) -> Frame:
        try:
            case = self.case(query) if query and self._explains else None
        except Refusal:
            return frame
        if case is None or (explanation := self.view.explain(step.model, case.x)) is None:
            return frame
        marks = [*frame.marks, *explanation.marks]
        if self.plane:
            marks.append(case.handle(explanation.colour, self.plane.place(case.x)[1]))
        working = self._worked_out(case, explanation, step.model is self.trace.last.model)
        over = {**(frame.over or {}), "prediction": working}
        return replace(frame, marks=marks, over=over)


def _bytes_of(data: Dataset) -> int:
    return 3 * 8 * len(data) * len(data.columns) + 10_000


def fitted_settings(view: type[View], settings: Settings) -> dict[str, Any]:
    """The settings that a run depends on."""
    return {name: value for name, value in settings.items() if control_of(view, name).refits}


def run(view: type[View], data: Dataset, settings: Settings, staged: bool = True) -> Run | Refused:
    problem = plane = None
    events: dict[str, list[int]] = defaultdict(list)
    try:
        plan = plan_for(view, data, settings, staged)
        if plan.standardise:
            check_copyable(min(len(data), plan.most_rows or len(data)), len(plan.inputs))
        problem = prepare(data, plan)
        plane = Plane(problem, view.equal_axes) if problem.plan.axes else None
        check(view, problem, settings)
        draws = plane and (plane.shows_every_input or view.sees_past_the_plane)
        shown = view(problem, fitted_settings(view, settings), plane if draws else None)

        def watch(number: int, step: Step[Any]) -> None:
            if number % 16 == 0:
                report_progress(doing=f"Running, step {number:,}")
            if event := shown.watch(number, step):
                events[event].append(number)

        limit = shown.step_limit * (1 if staged else COMMAND_LINE_PATIENCE)
        trace = record(shown.steps(), keep=shown.frame_budget, limit=limit, watch=watch)
    except Unsuitable as error:
        refusal = error if isinstance(error, Refusal) else Refusal(str(error))
        return Refused(data, refusal, problem, plane, view.uses_data)
    shown.finish(trace)
    return Run(shown, trace, dict(events), plane)
