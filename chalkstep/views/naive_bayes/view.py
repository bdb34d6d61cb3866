"""How one run of naive Bayes is told."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from chalkstep.algorithms import naive_bayes
from chalkstep.algorithms.core.steps import Array, Step, Steps
from chalkstep.algorithms.naive_bayes import (
    Bag,
    Columns,
    Counted,
    Decided,
    Fitted,
    Model,
    Normals,
    Read,
    Scored,
    Tested,
    Tried,
    Weighed,
)
from chalkstep.algorithms.numerics.blocks import by_blocks
from chalkstep.contract.abilities import Exports
from chalkstep.contract.learner import Estimator
from chalkstep.contract.numbers import Numbers
from chalkstep.contract.predicting import Predicts
from chalkstep.inputs.dataset import Dataset, excerpt
from chalkstep.inputs.link import by_position
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.settings.entries import EntryList
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Note, Offer
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import AxisLine, Mark
from chalkstep.vocabulary.panels import Board, Panel
from chalkstep.vocabulary.text import count, listed, num, some_of

from . import bars, export, learning, sheets
from .data_kind import holds_messages, kind_of, spare_texts
from .picture import Picture
from .setup import Setup
from .sizes import checked_sizes
from .symbols import SYMBOLS
from .weighing import ByLogOdds, Weighing, weighing_of
from .zero_one import ZERO_ONE, zero_one_notes

MOST_COUNTS_KEPT = 25_000_000
MOST_JUDGED = 200_000_000


class NaiveBayesView(Predicts, Exports):
    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        is_text = kind_of(problem.data, settings) == "text"
        self.kind = "text" if is_text else "plane" if plane else "table"
        self.sizes = checked_sizes(problem, is_text)
        self.setup = Setup(problem, settings, is_text)
        self.problem = self.setup.problem
        self.scored: list[Scored] = []
        self.tested: Tested | None = None
        self.pictures: dict[int, Picture] = {}

    @property
    def frame_budget(self) -> int:
        # Each step that reads messages has counts of its own.
        own = self.sizes.counts if self.setup.is_text else 0
        return min(400, MOST_COUNTS_KEPT // max(1, own))

    @property
    def most_judged(self) -> int:
        return max(1, MOST_JUDGED // self._width)

    @property
    def _width(self) -> int:
        """The most likelihoods that one row needs."""
        return self.sizes.longest_case * len(self.problem.classes)

    @property
    def trained_on(self) -> Array | slice:
        return self.setup.parts[0] if self.setup.is_split else slice(None)

    @property
    def code(self) -> Sequence[Callable[..., Any]]:
        training = naive_bayes.read if self.setup.is_text else naive_bayes.train
        return [
            training,
            *[naive_bayes.choose_smoothing] * self.setup.is_split,
            naive_bayes.classify,
            naive_bayes.Counts.log_likelihoods,
            *[Normals.log_likelihoods] * (not self.setup.is_text),
            naive_bayes.Model.posteriors,
        ]

    def steps(self) -> Steps:
        return self.setup.steps()

    def numbers(self, step: Step[Any]) -> Numbers:
        if isinstance(step, naive_bayes.Read):
            return {"messages": step.stop, "fresh": step.fresh, "sizes": step.model.sizes}
        numbers = super().numbers(step)
        if isinstance(step, naive_bayes.Counted):
            numbers |= {"sizes": step.model.sizes, "priors": step.model.priors}
        elif isinstance(step, naive_bayes.Fitted):
            column = step.model.columns[step.column]
            if isinstance(column, naive_bayes.Counts):
                numbers["counts"] = column.counts
            else:
                numbers |= {"means": column.means, "variances": column.spreads}
        return numbers

    def watch(self, number: int, step: Step[Any]) -> str | None:
        if isinstance(step, Tested):
            self.tested = step
            return "test"
        if isinstance(step, Scored):
            self.scored.append(step)
        return "start of classifying" if isinstance(step, naive_bayes.Began) else None

    @cached_property
    def weighing(self) -> Weighing:
        return weighing_of(self.setup, self.scored)

    def symbols(self) -> Mapping[str, str]:
        return SYMBOLS

    def stage(self) -> Board | None:
        return Board("stage", "Words", bars.WINDOW) if self.setup.is_text else None

    def frame(self, number: int, step: Step[Any]) -> Frame:
        frame = self._told(step)
        if isinstance(self.weighing, ByLogOdds) and not self.setup.is_text:
            frame = replace(frame, over={"odds": [bars.WAITING], **(frame.over or {})})
        if self.plane and isinstance(step, Decided):
            picture = (
                "Naive Bayes fits normal curves to each class, and colours each place by its most "
                "probable class."
            )
            frame = replace(frame, sentence=f"{picture} {self.weighing.verdict(step)}")
        if self.plane:
            return replace(frame, marks=self._marks(self.plane, step))
        return replace(frame, hollow=self._held_out)

    def _told(self, step: Step[Any]) -> Frame:
        match step:
            case Counted():
                return learning.counted(self.setup, step)
            case Fitted():
                return learning.fitted(self.setup, step)
            case Read():
                return learning.read(self.setup, step)
            case Tried():
                return learning.tried(self.setup, step)
            case Tested():
                return learning.tested(self.setup, step)
        assert isinstance(step, Scored)
        return self.weighing.frame(step)

    @cached_property
    def _held_out(self) -> Array | None:
        on_a_table = self.setup.is_split and not self.setup.is_text
        return self.setup.places(np.concatenate(self.setup.parts[1:])) if on_a_table else None

    def _marks(self, plane: Plane, step: Step[Columns]) -> list[Mark]:
        fitted, query = len(step.model.columns), self.setup.case
        if fitted not in self.pictures:
            self.pictures[fitted] = Picture(plane, step.model)
        picture, colour = self.pictures[fitted], None
        marks: list[Mark] = [picture.backdrop]
        if isinstance(step, Weighed):
            x = query[step.place]
            marks += [
                AxisLine(y=x, style="guide") if step.place else AxisLine(x=x, style="guide"),
                *picture.readings(step.place, x),
            ]
        if isinstance(step, Decided):
            colour = self.problem.colours[naive_bayes.leaders(step.posteriors).argmax()]
        height = plane.place(np.array(query))[1]
        return [*marks, self.setup.query.handle(colour, height)]

    def entry_lists(self) -> Iterator[EntryList]:
        if not self.setup.is_text:
            yield from self.setup.query.entry_lists()

    def outcome(self) -> str:
        last = self.trace.last
        said = self.weighing.verdict(last) if isinstance(last, Decided) else "Nothing is decided."
        if self.tested:
            rows = len(self.setup.parts[2])
            said += f" {rows - np.trace(self.tested.matrix):,} wrong of {count(rows, 'test row')}."
        return said

    def panels(self) -> Iterator[Panel]:
        if self.tested:
            yield sheets.validation_curve(self.tested)
        yield from self.weighing.panels()
        if isinstance(self.setup.model, Bag):
            yield sheets.telling_words(self.setup, self.setup.model)
            yield sheets.messages(self.setup)
        else:
            yield self.setup.query.form()

    def notes(self) -> Iterator[Block]:
        data, setup = self.problem.data, self.setup
        if setup.is_text:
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
            yield from setup.query.warnings
            is_counted = bool(setup.coded) and self.settings[ZERO_ONE.name] == "categories"
            counting = {ZERO_ONE.name: "categories", "reading": "table"}
            yield from zero_one_notes(self.problem, is_counted, counting)
            yield from (*self._widened(), *self._other_readings())
        if self.kind == "table":
            yield Note("Click a row to classify it.", screen_only=True)
        if setup.is_split:
            yield Note(f"Validation sets the smoothing: k = {num(setup.model.smoothing)}.")
        elif self.settings["split"] != "none":
            yield Note("Numbers need no smoothing, so there is no k to choose: every row trains.")

    def _widened(self) -> Iterator[Block]:
        assert isinstance(self.setup.model, Columns)
        fits = zip(self.problem.names, self.setup.model.columns, strict=True)
        if flat := [
            name for name, fit in fits if isinstance(fit, Normals) and not fit.spreads.all()
        ]:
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
        query = {} if self.setup.is_text else {"query": self.setup.query.values}
        return {"reading": self.kind, **query}

    def read(self, rows: Dataset, any_case: bool) -> Array:
        if self.setup.is_text:
            return np.array(rows[self.problem.names[0]].texts(), object)[:, None]
        return super().read(rows, any_case)

    def predict(self, model: Model, X: Array) -> Array:
        return self._by_blocks(model.predict, X)

    def _by_blocks(self, work: Callable[[Any], Array], X: Array) -> Array:
        at_once = self._width if self.setup.is_text else len(self.problem.classes)
        return by_blocks(lambda rows: work(self.setup.cases(X[rows])), len(X), at_once)

    def probabilities(self, model: Model, X: Array) -> Array:
        """Undefined, which JSON writes as null, where every class gets zero."""
        scores = self._by_blocks(model.scores, X)
        return np.where(naive_bayes.all_zero(scores)[:, None], np.nan, model.posteriors(scores))

    def describe(self, model: Model) -> dict[str, Any]:
        return export.description(self.setup, model, self.tested)

    @cached_property
    def _obstacle(self) -> str | None:
        return export.obstacle(self.setup)

    def estimator(self) -> Estimator | None:
        return None if self._obstacle else export.estimator(self.setup)

    def why_no_script(self) -> str | None:
        return self._obstacle
