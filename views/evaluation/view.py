"""Ties the page's questions to the contract that every page meets."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from algorithms.core.recorder import Trace
from algorithms.core.steps import Array, Step, Steps
from inputs.dataset import Dataset

from ..core.panels import Board, Panel
from ..core.plane import Plane
from ..core.problem import MOST_NUMBERS, Problem
from ..core.text import num
from ..core.view import Estimator, Explanation, Frame, Refusal, Settings, View
from ..core.working import Block, Note, Offer, Table
from .amounts import Amounts
from .classifiers import CLASSIFIERS
from .comparison import Comparison
from .complexity import BiasAndVariance, DataCurve, SettingCurve
from .controls import CONTROLS, DECLARED, PRESETS
from .costs import Costs
from .inquiry import FIT_ONCE, Inquiry
from .mistakes import Mistakes, Raters
from .trainer import Fitted, Trainer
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

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        _check(problem, settings)
        self.inquiry = _inquiry_for(problem, settings)(problem, settings, plane)

    @classmethod
    def defaults(cls, data: Dataset) -> Settings:
        return {"scale": "standardise"} if data.measured else {}

    @classmethod
    def scope(cls, data: Dataset, settings: Settings) -> str | None:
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
        return self.inquiry.panels()

    def notes(self) -> Iterator[Block]:
        return iter(self._notes)

    def resolved(self) -> Mapping[str, Any]:
        return {"rival": self.inquiry.pair[1]} if isinstance(self.inquiry, Comparison) else {}

    def explain(self, model: Any, x: Array) -> Explanation | None:
        if not isinstance(model, Fitted):
            return None
        point, tags = self._in_data_units(x[None]), self.problem.tags
        answer = model.predict(point)[0]
        if not tags:
            return Explanation([Note(f"This step's model says {num(answer)}.")])
        # The threshold may overrule the model, and the picture then shows another colour.
        is_final = not isinstance(self.inquiry, Costs)
        lead = "This step's model" if is_final else "Before any threshold, the model"
        working: list[Block] = [Note(f"{lead} says {tags[answer]}.")]
        if model.gives_probabilities:
            shares = model.confidences(point)[0].tolist()
            rows = [[tag, num(share)] for tag, share in zip(tags, shares, strict=True)]
            working.append(Table(["class", "probability"], rows, [answer], shares))
        return Explanation(working, colour=self.problem.colours[answer] if is_final else None)

    @cached_property
    def _on_all_rows(self) -> Fitted:
        trainer = Trainer(self.settings, 1, 0, self.inquiry.patience, FIT_ONCE)
        return trainer.fit(self.inquiry.examples)

    def _in_data_units(self, X: Array) -> Array:
        """Each model has its own scaling, so the shared one is undone. Words' codes are whole."""
        points = self.problem.to_data(X)
        return np.where(self.inquiry.examples.is_word, points.round(), points)

    def predict(self, model: Any, X: Array) -> Array:
        """By the classifier fitted to every row: the model to use once it has been judged."""
        return self._on_all_rows.predict(self._in_data_units(X))

    def probabilities(self, model: Any, X: Array) -> Array | None:
        fitted = self._on_all_rows
        return fitted.confidences(self._in_data_units(X)) if fitted.gives_probabilities else None

    def describe(self, model: Any) -> dict[str, Any]:
        asked = {name: self.settings[name] for name in ("question", "classifier")}
        return asked | self.inquiry.describe()

    def estimator(self) -> Estimator | None:
        write = self.inquiry.classifier.estimator
        if write is None or any(self.inquiry.examples.is_word):
            return None
        return write(self.settings, "Classifier" if self.problem.classes else "Regressor")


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
    columns = sum(len(words) if words else 1 for words in problem.words)
    encodes = settings["question"] == "comparison" or not classifier.takes_words
    if encodes and columns * max(columns, len(problem.points)) > MOST_NUMBERS // 3:
        raise Refusal(
            f"Encoded, this table has {columns:,} columns of {len(problem.points):,} rows, which "
            "is too large. Leave out some columns.",
            Offer("Judge a tree instead", {"question": "errors", "classifier": "decision_tree"}),
        )
