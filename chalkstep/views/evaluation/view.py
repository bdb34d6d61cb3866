"""Ties the page's questions to the contract that every page meets."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from chalkstep.algorithms.core.recorder import Trace
from chalkstep.algorithms.core.steps import Array, Step, Steps
from chalkstep.inputs.dataset import Dataset, excerpt

from ..core.panels import Board, Panel, Sheet
from ..core.plane import Plane
from ..core.problem import Problem
from ..core.view import Estimator, Explanation, Frame, Refusal, Settings, View
from ..core.working import Block, Note, Offer
from .amounts import Amounts
from .classifiers import CLASSIFIERS
from .comparison import Comparison
from .complexity import BiasAndVariance, DataCurve, SettingCurve
from .controls import CONTROLS, DECLARED, PRESETS
from .costs import Costs
from .inquiry import FIT_ONCE, Inquiry
from .messages import BAYES, as_cases, check_messages, message_column, texts_at
from .mistakes import Mistakes, Raters
from .reasons import explained
from .scripts import estimator_for
from .sizes import check_size
from .validation import Bootstrap, HoldOut, KFold, LeaveOneOut

MOST_FRAMES = 700
METHODS: dict[str, type[Inquiry]] = {
    "holdout": HoldOut,
    "kfold": KFold,
    "leave_one_out": LeaveOneOut,
    "bootstrap": Bootstrap,
}
STUDIES: dict[str, type[Inquiry]] = {"setting": SettingCurve, "resample": BiasAndVariance}


class EvaluationView(View):
    name = "evaluation"
    order = 6
    title = "Evaluation"
    short_title = "Evaluation"
    teaches = "Is the model any good? Count its mistakes on rows that it has never seen."
    example = "data=moons&size=100&noise=0.6"
    exercise = "data=blobs&size=16&noise=1&grid=1&holdout=0.5&k=1"
    presets = PRESETS
    declared = DECLARED
    controls = CONTROLS
    tasks = ("classification", "regression")
    takes_words = True
    sees_past_the_plane = True
    opens_samples_on_a_plane = False
    held_out = "holdout"
    judges_itself = True
    why_no_script = (
        "scikit-learn has no model that matches these settings, or a tie could make it answer "
        "differently."
    )

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.reads_messages = message_column(problem.data) is not None
        (check_messages if self.reads_messages else _check)(problem, settings)
        self.inquiry = _inquiry_for(problem, settings)(problem, settings, plane)
        self._explained: dict[tuple[int, bytes], tuple[Any, Explanation]] = {}

    @classmethod
    def defaults(cls, data: Dataset) -> Settings:
        if message_column(data):
            return BAYES
        return {"scale": "standardise"} if data.measured else {}

    @classmethod
    def features(cls, data: Dataset) -> tuple[str, ...]:
        return (column,) if (column := message_column(data)) else data.features

    @classmethod
    def scope(cls, data: Dataset, settings: Settings) -> str | None:
        if message_column(data):
            return "table"
        has_words = any(data[name].words is not None for name in data.features)
        return "table" if has_words and settings["columns"] != "plane" else settings["columns"]

    @property
    def frame_budget(self) -> int:
        return MOST_FRAMES

    def stage(self) -> Board | None:
        return self.inquiry.stage()

    def code(self) -> Sequence[Callable[..., Any]]:
        return self.inquiry.code

    def steps(self) -> Steps:
        return self.inquiry.steps()

    def watch(self, number: int, step: Step[Any]) -> str | None:
        return self.inquiry.watch(step)

    def finish(self, trace: Trace) -> None:
        super().finish(trace)
        self.inquiry.last = trace.last
        # A replay fits again, and may stop part of the way, so the notes are taken now.
        self._notes = list(self.inquiry.notes())

    def opening_step(self) -> int:
        return self.inquiry.opening_step(self.trace.count)

    def frame(self, number: int, step: Step[Any]) -> Frame:
        return self.inquiry.frame(step)

    def decorate(self, frame: Frame, step: Step[Any], settings: Settings) -> Frame:
        return self.inquiry.decorate(frame, step, settings)

    def outcome(self) -> str:
        return self.inquiry.outcome()

    def panels(self) -> Iterator[Panel]:
        yield from self.inquiry.panels()
        if self.reads_messages:
            case = as_cases([self._message])[0]
            answer = explained(self.inquiry.final, case, self.problem)
            working = [Note(f"For {excerpt(self._message, 80)}:"), *answer.working]
            yield Sheet("message", "Message", working, leads=bool(self.settings["message"]))

    @property
    def _message(self) -> str:
        """The one that was typed, or else the table's first."""
        first = texts_at(self.problem, self.problem.points[:1])[0]
        return str(self.settings["message"].strip() or first)

    def notes(self) -> Iterator[Block]:
        return iter(self._notes)

    def resolved(self) -> Mapping[str, Any]:
        if self.reads_messages:
            return {"message": self._message}
        return {"rival": self.inquiry.pair[1]} if isinstance(self.inquiry, Comparison) else {}

    def explain(self, model: Any, x: Array) -> Explanation | None:
        """Hundreds of steps in a row may share a model, so the latest answer is kept."""
        if self.reads_messages and self._in_data_units(x[None]).item() < 0:
            # A case has only the number of its message in the table, and this one has none.
            hint = Explanation([Note("To classify a message of your own, type it under Message.")])
            return hint if self.problem.plan.staged else None
        key = id(model), x.tobytes()
        if (known := self._explained.get(key)) is None:
            try:
                known = model, self.inquiry.explain(model, self._cases(x[None])[0])
            except Refusal as refusal:
                known = model, Explanation([Note(str(refusal)), *refusal.offers])
            self._explained = {key: known}
        return known[1]

    def read(self, rows: Dataset, any_case: bool) -> Array:
        if self.reads_messages:
            return as_cases(rows[self.problem.names[0]].texts())
        return super().read(rows, any_case)

    def _cases(self, X: Array) -> Array:
        """Rows as the models take them. A message comes as its tokens, or as its code."""
        if X.dtype == object:
            return X
        points = self._in_data_units(X)
        return as_cases(texts_at(self.problem, points)) if self.reads_messages else points

    def _in_data_units(self, X: Array) -> Array:
        """Each model has its own scaling, so the shared one is undone, and its rounding error
        with it: a case may lie exactly on a tree's threshold."""
        if not self.problem.plan.standardise:
            return X
        sizes = np.log10(abs(self.problem.shift) + self.problem.scale)
        columns = zip(self.problem.to_data(X).T, 13 - sizes.astype(int), strict=True)
        return np.column_stack([x.round(places) if places <= 22 else x for x, places in columns])

    def predict(self, model: Any, X: Array) -> Array:
        return self.inquiry.final.predict(self._cases(X))

    def probabilities(self, model: Any, X: Array) -> Array | None:
        fitted = self.inquiry.final
        return fitted.confidences(self._cases(X)) if fitted.gives_probabilities else None

    def describe(self, model: Any) -> dict[str, Any]:
        asked = {name: self.settings[name] for name in ("question", "classifier")}
        if self.reads_messages:
            case, final = as_cases([self._message]), self.inquiry.final
            asked["message"] = {
                "text": self._message,
                "class": self.problem.classes[final.predict(case)[0]],
                "probabilities": dict(
                    zip(self.problem.classes, final.confidences(case)[0], strict=True)
                ),
            }
        return asked | self.inquiry.describe()

    def estimator(self) -> Estimator | None:
        return estimator_for(self.inquiry)


def _inquiry_for(problem: Problem, settings: Settings) -> type[Inquiry]:
    match settings["question"]:
        case "cost":
            return Costs
        case "validation":
            return METHODS[settings["method"]]
        case "complexity":
            return STUDIES.get(settings["vary"], DataCurve)
        case "comparison":
            return Comparison
    if not problem.classes:
        return Amounts
    return Raters if settings["rater"] else Mistakes


def _check(problem: Problem, settings: Settings) -> None:
    classifier = CLASSIFIERS[settings["classifier"]]
    if not problem.classes and settings["question"] in ("cost", "comparison"):
        raise Refusal("This question is about classes, and the target is an amount.", FIT_ONCE)
    if not problem.classes and not classifier.regresses:
        raise Refusal(
            f"{classifier.title} sorts points into classes, and the target is an amount.",
            *(
                Offer(f"Use {other.title}", {"classifier": name})
                for name, other in CLASSIFIERS.items()
                if other.regresses
            ),
        )
    check_size(problem, settings)
