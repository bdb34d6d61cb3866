"""The page's settings, and which part of the package answers for what."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, Literal

import numpy as np

from chalkstep.algorithms import naive_bayes
from chalkstep.algorithms.blocks import by_blocks
from chalkstep.algorithms.core.settings import declare
from chalkstep.algorithms.core.steps import Array, Step, Steps
from chalkstep.algorithms.naive_bayes import (
    Bag,
    Bells,
    Columns,
    Counted,
    Decided,
    Fitted,
    Model,
    Read,
    Scored,
    Tested,
    Tried,
    Weighed,
)
from chalkstep.algorithms.tokens import tokens_of
from chalkstep.inputs.dataset import Dataset, excerpt
from chalkstep.inputs.link import by_position

from ..core.marks import Mark, Rule
from ..core.panels import Board, Panel
from ..core.plane import Plane
from ..core.problem import Problem
from ..core.text import count, listed, num, some_of
from ..core.view import QUERY, TEST, Control, Estimator, Frame, Settings, View, declared
from ..core.working import Block, Note, Offer, Patch
from . import bars, export, learning, sheets
from .lesson import Lesson
from .picture import Picture
from .reading import Reading, features_of, holds_messages, reading_of, spare_texts
from .sizes import checked_sizes
from .weighing import Weighing

READING = declare("reading", Reading | None, None)
SPLIT = declare("split", Literal["none", "ordered", "shuffled"], "none")
MESSAGE = declare("message", str, "")
MOST_COUNTS_KEPT = 25_000_000
MOST_JUDGED = 200_000_000
OPENING_MESSAGES = {
    "china": "Chinese Chinese Chinese Tokyo Japan",
    "inbox": "Win a free cash prize tomorrow",
}


def _has_counts(settings: Settings) -> bool:
    return bool(settings["reading"] != "plane")


def _is_text(settings: Settings) -> bool:
    return bool(settings["reading"] == "text")


class NaiveBayesView(View):
    name = "naive_bayes"
    order = 7
    title = "Naive Bayes"
    short_title = "Naive Bayes"
    teaches = "Weigh each clue as if it stood alone, and let Bayes' rule add them up."
    example = "data=three&size=60&noise=0.45&query=0.6,0.2"
    exercise = "data=blobs&size=8&noise=0.8&grid=1&query=0,0"
    presets: ClassVar = {
        "A spam filter, message by message": "data=inbox&step=0",
        "One word zeroes the product": "data=inbox&smoothing=0",
        "Smoothing mends it": "data=inbox&smoothing=1",
        "Every class gets zero": "data=inbox&smoothing=0&message=Claim your homework",
        "Choose k on held-out messages": "data=inbox&split=shuffled&seed=3&step=55",
        "Clues besides words": "data=inbox&clues=1&message=HELLO, see example.com or call 99999",
        "The four-document example": "data=china",
        "Weather: a table of words": "data=weather&smoothing=0&query=2,0,0,1",
        "One centre, two spreads": "data=circles&size=120&noise=0.2",
        "XOR defeats independence": "data=xor&size=120&noise=0.2",
    }
    declared = declared(naive_bayes.train, tokens_of, MESSAGE, SPLIT, READING, TEST, QUERY)
    controls: ClassVar = {
        "message": Control(
            "Message", "Type one and press Enter.", main=True, shown=_is_text, of_data=True
        ),
        "smoothing": Control(
            "Smoothing k",
            "Laplace smoothing adds k to every count.",
            main=True,
            suggestions=(0, *naive_bayes.CANDIDATES),
            shown=lambda s: _has_counts(s) and s["split"] == "none",
        ),
        "split": Control(
            "Choose k by validation",
            "Trains on 80% of the rows, chooses k on 10%, and tests once on the last 10%.",
            main=True,
            names={
                "none": "No: train on every row",
                "ordered": "80/10/10, in file order",
                "shuffled": "80/10/10, shuffled",
            },
            shown=_has_counts,
            of_data=True,
        ),
        "clues": Control(
            "Clues besides words",
            "A word in capitals, a link and a number of five or more digits each add a token.",
            main=True,
            shown=_is_text,
        ),
        "query": Control(
            "Point to classify",
            "Its coordinates, such as 0, 1.5. You can also drag it.",
            main=True,
            shown=lambda s: not _has_counts(s),
            of_data=True,
        ),
        # The reading says it all.
        "columns": Control(of_data=True),
        "reading": Control(
            "Read the data as",
            "Only a single column of words can be read as messages.",
            names={
                "plane": "Points: the two axes",
                "table": "A table: every column",
                "text": "Messages",
            },
            of_data=True,
        ),
    }
    takes_words = tabulates = True

    @classmethod
    def defaults(cls, data: Dataset) -> Settings:
        return {"message": OPENING_MESSAGES.get(data.recipe.name, "")} if data.recipe else {}

    @classmethod
    def features(cls, data: Dataset) -> tuple[str, ...]:
        return features_of(data)

    @classmethod
    def scope(cls, data: Dataset, settings: Settings) -> str | None:
        reading = reading_of(data, settings)
        return "table" if reading == "text" else reading

    @classmethod
    def refitting(cls, columns: str) -> Patch:
        return {"columns": columns, "reading": "auto"}

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        is_text = reading_of(problem.data, settings) == "text"
        self.reading = "text" if is_text else "plane" if plane else "table"
        self.sizes = checked_sizes(problem, is_text)
        self.lesson = Lesson(problem, settings, is_text)
        self.problem = self.lesson.problem
        self.scored: list[Scored] = []
        self.tested: Tested | None = None
        self.pictures: dict[int, Picture] = {}

    @property
    def frame_budget(self) -> int:
        # Each step that reads messages has counts of its own.
        own = self.sizes.counts if self.lesson.is_text else 0
        return min(400, MOST_COUNTS_KEPT // max(1, own))

    @property
    def most_judged(self) -> int:
        return max(1, MOST_JUDGED // self._width)

    @property
    def _width(self) -> int:
        """The most likelihoods that one row needs."""
        return self.sizes.clues * len(self.problem.classes)

    @property
    def trained_on(self) -> Array | slice:
        return self.lesson.parts[0] if self.lesson.is_split else slice(None)

    def code(self) -> Sequence[Callable[..., Any]]:
        training = naive_bayes.read if self.lesson.is_text else naive_bayes.train
        return [
            training,
            *[naive_bayes.choose_smoothing] * self.lesson.is_split,
            naive_bayes.classify,
        ]

    def steps(self) -> Steps:
        return self.lesson.steps()

    def watch(self, number: int, step: Step[Any]) -> str | None:
        if isinstance(step, Tested):
            self.tested = step
            return "test"
        if isinstance(step, Scored):
            self.scored.append(step)
        return "start of classifying" if isinstance(step, naive_bayes.Began) else None

    @cached_property
    def weighing(self) -> Weighing:
        return Weighing(self.lesson, self.scored)

    def stage(self) -> Board | None:
        return Board("stage", "Words and log-odds", bars.WINDOW) if self.lesson.is_text else None

    def frame(self, number: int, step: Step[Any]) -> Frame:
        frame = self._told(step)
        if not self.lesson.is_text:
            frame = replace(frame, over={"odds": [bars.WAITING], **(frame.over or {})})
        if self.plane:
            return replace(frame, marks=self._marks(self.plane, step))
        return replace(frame, hollow=self._held_out)

    def _told(self, step: Step[Any]) -> Frame:
        match step:
            case Counted():
                return learning.counted(self.lesson, step)
            case Fitted():
                return learning.fitted(self.lesson, step)
            case Read():
                return learning.read(self.lesson, step)
            case Tried():
                return learning.tried(self.lesson, step)
            case Tested():
                return learning.tested(self.lesson, step)
        assert isinstance(step, Scored)
        return self.weighing.frame(step)

    @cached_property
    def _held_out(self) -> Array | None:
        on_a_table = self.lesson.is_split and not self.lesson.is_text
        return self.lesson.places(np.concatenate(self.lesson.parts[1:])) if on_a_table else None

    def _marks(self, plane: Plane, step: Step[Columns]) -> list[Mark]:
        fitted, query = len(step.model.columns), self.lesson.case
        if fitted not in self.pictures:
            self.pictures[fitted] = Picture(plane, step.model)
        picture, colour = self.pictures[fitted], None
        marks: list[Mark] = [picture.backdrop]
        if isinstance(step, Weighed):
            x = query[step.place]
            marks += [
                Rule(y=x, style="guide") if step.place else Rule(x=x, style="guide"),
                *picture.readings(step.place, x),
            ]
        if isinstance(step, Decided):
            colour = self.problem.colours[naive_bayes.leaders(step.posteriors).argmax()]
        height = plane.place(np.array(query))[1]
        return [*marks, self.lesson.query.handle(colour, height)]

    def outcome(self) -> str:
        last = self.trace.last
        said = self.weighing.verdict(last) if isinstance(last, Decided) else "Nothing is decided."
        if self.tested:
            rows = len(self.lesson.parts[2])
            said += f" {rows - np.trace(self.tested.matrix):,} wrong of {count(rows, 'test row')}."
        return said

    def panels(self) -> Iterator[Panel]:
        if self.tested:
            yield sheets.validation_curve(self.tested)
        if isinstance(self.lesson.model, Bag):
            yield sheets.telling_words(self.lesson, self.lesson.model)
            yield sheets.messages(self.lesson)
        else:
            yield Board("odds", "Running log-odds", bars.WINDOW)
            yield self.lesson.query.form()

    def notes(self) -> Iterator[Block]:
        data, lesson = self.problem.data, self.lesson
        if lesson.is_text:
            if self.problem.names != data.features and not data.recipe:
                others = [excerpt(name) for name in data.features if name not in self.problem.names]
                without = (
                    f", and not from {listed(others[:3] + ['others'] * (len(others) > 3), 'or')}"
                    * bool(others)
                )
                yield Note(
                    f"This page learns from the words of {excerpt(self.problem.names[0])}{without}."
                )
            if data.recipe and data.recipe.name == "inbox":
                yield Note(
                    "These messages are synthetic: a language model wrote and labelled them."
                )
        else:
            yield from (*lesson.query.warnings, *self._widened(), *self._other_readings())
        if self.reading == "table":
            yield Note(
                "Click a row to classify it, or give any case under Prediction.", screen_only=True
            )
        if lesson.is_split:
            yield Note(f"Validation sets the smoothing: k = {num(lesson.model.smoothing)}.")
        elif self.settings["split"] != "none":
            yield Note("Amounts need no smoothing, so there is no k to choose: every row trains.")
        elif lesson.coded and self.settings["smoothing"] == 0:
            yield Note(
                "At k = 0 every class can get zero; the priors then decide, with no probability."
            )

    def _widened(self) -> Iterator[Block]:
        assert isinstance(self.lesson.model, Columns)
        fits = zip(self.problem.names, self.lesson.model.columns, strict=True)
        if flat := [name for name, fit in fits if isinstance(fit, Bells) and not fit.spreads.all()]:
            yield Note(
                f"Some class has one value alone in {some_of(flat)}. A curve needs some width, so "
                "that variance of 0 is taken as a billionth of the column's."
            )

    def _other_readings(self) -> Iterator[Block]:
        data, target = self.problem.data, self.problem.plan.target or ""
        for column in spare_texts(data)[:1]:
            patch = {"features": by_position(data.names, [column.name])}
            yield Offer(f"Learn from the words of {excerpt(column.name)} instead", patch)
        if len(data.features) == 1 and holds_messages(data[target]):
            label = data.features[0]
            yield Note(f"The target, {excerpt(target)}, looks like messages rather than labels.")
            yield Offer(
                f"Predict {excerpt(label)} from them", {"target": by_position(data.names, [label])}
            )

    def resolved(self) -> Mapping[str, Any]:
        query = {} if self.lesson.is_text else {"query": self.lesson.query.values}
        return {"reading": self.reading, **query}

    def read(self, rows: Dataset, any_case: bool) -> Array:
        if self.lesson.is_text:
            return np.array(rows[self.problem.names[0]].texts(), object)[:, None]
        return super().read(rows, any_case)

    def predict(self, model: Model, X: Array) -> Array:
        return self._by_blocks(model.predict, X)

    def _by_blocks(self, work: Callable[[Any], Array], X: Array) -> Array:
        at_once = self._width if self.lesson.is_text else len(self.problem.classes)
        return by_blocks(lambda rows: work(self.lesson.cases(X[rows])), len(X), at_once)

    def probabilities(self, model: Model, X: Array) -> Array:
        """Undefined, which JSON writes as null, where every class gets zero."""
        scores = self._by_blocks(model.scores, X)
        return np.where(naive_bayes.all_zero(scores)[:, None], np.nan, model.posteriors(scores))

    def describe(self, model: Model) -> dict[str, Any]:
        return export.description(self.lesson, model, self.tested)

    def estimator(self) -> Estimator | None:
        return export.estimator(self.lesson)
