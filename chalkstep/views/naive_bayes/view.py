"""One run of naive Bayes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from chalkstep.algorithms import naive_bayes
from chalkstep.algorithms.core.steps import Array, Step, Steps
from chalkstep.algorithms.naive_bayes import (
    Bag,
    Columns,
    Decided,
    Model,
    Normals,
    Scored,
    Skipped,
    Tested,
    Weighed,
)
from chalkstep.algorithms.numerics.blocks import by_blocks
from chalkstep.contract import Estimator, Fact, Facts, Moment, Predicts, Profile, Profiles
from chalkstep.inputs.dataset import Dataset
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.settings import Settings
from chalkstep.settings.entries import EntryList
from chalkstep.vocabulary.blocks import Block
from chalkstep.vocabulary.boards import UNIT_SQUARE
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import Mark
from chalkstep.vocabulary.panels import Board, Panel
from chalkstep.vocabulary.text import count

from . import evidence, export, sheets
from .by_log_odds import ByLogOdds, why_logarithms
from .by_products import ByProducts
from .choosing import ChoosingSteps
from .classifying import ClassifyingSteps
from .facts import facts_of
from .notes import notes_on
from .picture import CurvesPicture
from .rules import NOTATION
from .settings import NaiveBayesSettings, Reading
from .setup import Setup
from .training import TrainingSteps
from .weighing import Weighing

MOST_COUNTS_KEPT = 25_000_000
MOST_JUDGED = 200_000_000
MOST_CLASSES_IN_KEY = 4


class NaiveBayesView(Predicts[NaiveBayesSettings, Step[Any]]):
    notation = NOTATION

    def __init__(self, problem: Problem, settings: NaiveBayesSettings, plane: Plane | None) -> None:
        self.setup = Setup(problem, settings)
        super().__init__(self.setup.problem, settings, plane)
        self.learner = self.setup.learner
        self.reading: Reading = "text" if self.setup.is_text else "plane" if plane else "table"
        self.scored: list[Scored] = []
        self.tested: Tested | None = None
        # There is a picture for each number of columns fitted.
        self.pictures: dict[int, CurvesPicture] = {}

    @property
    def frame_budget(self) -> int:
        # Each step that reads messages has counts of its own.
        own = self.setup.sizes.counts if self.setup.is_text else 0
        return min(400, MOST_COUNTS_KEPT // max(1, own))

    @property
    def most_judged(self) -> int:
        return max(1, MOST_JUDGED // self._width)

    @property
    def _width(self) -> int:
        """The most likelihoods that one row needs."""
        return self.setup.sizes.longest_case * len(self.problem.classes)

    @property
    def trained_on(self) -> Array | slice:
        return self.setup.parts[0] if self.setup.is_split else slice(None)

    @property
    def code(self) -> Sequence[Callable[..., Any]]:
        is_text = self.setup.is_text
        code: list[Callable[..., Any]] = [naive_bayes.read if is_text else naive_bayes.train]
        if self.setup.is_split:
            code.append(naive_bayes.choose_smoothing)
        code += [naive_bayes.classify, naive_bayes.Counts.log_likelihoods]
        if not is_text:
            code.append(Normals.log_likelihoods)
        return [*code, Model.posteriors]

    def steps(self) -> Steps:
        return self.setup.steps()

    def watch(self, number: int, step: Step[Any]) -> str | None:
        if isinstance(step, Tested):
            self.tested = step
            return "test"
        if isinstance(step, Scored):
            self.scored.append(step)
        return "start of classifying" if isinstance(step, naive_bayes.Began) else None

    @cached_property
    def weighing(self) -> Weighing:
        return (ByLogOdds if why_logarithms(self.scored) else ByProducts)(self.setup, self.scored)

    @cached_property
    def _evidence(self) -> evidence.Evidence:
        return evidence.Evidence(self.weighing)

    @cached_property
    def classifying(self) -> ClassifyingSteps:
        return ClassifyingSteps(self.weighing, is_drawn=bool(self.plane))

    def tellers(self) -> Sequence[object]:
        return [TrainingSteps(self.setup), ChoosingSteps(self.setup), self.classifying]

    def complete(self, frame: Frame, moment: Moment[NaiveBayesSettings, Step[Any]]) -> Frame:
        step, weighing = moment.step, self.weighing
        frame = (
            weighing.pictured(frame, step) if isinstance(step, Scored) else weighing.waiting(frame)
        )
        if self.problem.plan.staged and not moment.is_rough:
            frame = frame.with_over(evidence.NAME, self._evidence.at(step))
        if isinstance(step, Weighed | Skipped) and not self.setup.is_text:
            frame = replace(frame, columns=[step.place])
        if self.plane:
            return replace(frame, marks=self._marks(self.plane, step))
        return replace(frame, hollow=self._held_out)

    def facts(self, step: Step[Any]) -> Facts:
        found = facts_of(step)
        if isinstance(step, Scored):
            found["factor"] = Fact(self._factor(step), exported=False)
            for c in self.classes_in_key:
                found[f"class {c}"] = Fact(self.weighing.cell(step, c), exported=False)
        return found

    def _factor(self, step: Scored) -> str:
        if isinstance(step, Decided):
            return "posterior"
        return (
            "prior" if isinstance(step, naive_bayes.Began) else self.setup.case_labels[step.place]
        )

    @property
    def classes_in_key(self) -> Sequence[int]:
        """Every class, or the two that end highest if there are many."""
        classes = len(self.problem.classes)
        return range(classes) if classes <= MOST_CLASSES_IN_KEY else self.weighing.pair

    def stage(self) -> Board | None:
        return Board("stage", "Words", UNIT_SQUARE) if self.setup.is_text else None

    @cached_property
    def _held_out(self) -> Array | None:
        on_a_table = self.setup.is_split and not self.setup.is_text
        return self.setup.places(np.concatenate(self.setup.parts[1:])) if on_a_table else None

    def _marks(self, plane: Plane, step: Step[Columns]) -> list[Mark]:
        fitted, query = len(step.model.columns), self.setup.case
        if fitted not in self.pictures:
            self.pictures[fitted] = CurvesPicture(plane, step.model)
        picture, colour = self.pictures[fitted], None
        marks: list[Mark] = [picture.backdrop]
        if isinstance(step, Weighed):
            marks += picture.readings(step.place, query[step.place])
        if isinstance(step, Decided):
            colour = self.problem.colours[naive_bayes.leaders(step.posteriors).argmax()]
        height = plane.place(np.array(query))[1]
        return [*marks, self.setup.query.handle(colour, height)]

    def entry_lists(self) -> Iterator[EntryList]:
        if not self.setup.is_text:
            yield from self.setup.query.entry_lists()

    def outcome(self) -> str:
        last = self.last
        said = (
            self.classifying.verdict(last) if isinstance(last, Decided) else "Nothing is decided."
        )
        if self.tested:
            rows = len(self.setup.parts[2])
            said += f" {rows - np.trace(self.tested.matrix):,} wrong of {count(rows, 'test row')}."
        return said

    def panels(self) -> Iterator[Panel]:
        if self.problem.plan.staged:
            yield self._evidence.board()
        if self.tested:
            yield sheets.validation_curve(self.tested)
        yield from self.weighing.panels()
        if isinstance(self.setup.model, Bag):
            yield sheets.telling_words(self.setup, self.setup.model)
            yield sheets.messages(self.setup)
        else:
            yield self.setup.query.form()

    def notes(self) -> Iterator[Block]:
        is_table = self.reading == "table" and self.problem.plan.picture == "columns"
        return notes_on(self.setup, shows_table=is_table)

    def profiles(self) -> Profiles | None:
        model = self.setup.model
        if not (self.problem.images and isinstance(model, Columns)) or self.setup.coded:
            return None
        means = np.transpose([fit.means for fit in model.columns if isinstance(fit, Normals)])
        shown = [Profile("the case", self.setup.query.point, is_a_row=True, lit=True)]
        shown += [
            Profile(tag, row, is_a_row=True)
            for tag, row in zip(self.problem.tags, means, strict=True)
        ]
        return Profiles("Each class's means", lambda _: shown, lambda step: None, leads=False)

    def resolved(self) -> Settings:
        query = {} if self.setup.is_text else {"query": self.setup.query.values}
        return {"reading": self.reading, **query}

    def read(self, rows: Dataset, any_case: bool) -> Array:
        if self.setup.is_text:
            return np.array(rows[self.problem.names[0]].texts(), object)[:, None]
        return super().read(rows, any_case)

    def predict(self, model: Model, X: Array) -> Array:
        return self._by_blocks(model.predict, X)

    def _by_blocks(self, work: Callable[[Any], Array], X: Array) -> Array:
        at_once = self._width if self.setup.is_text else len(self.problem.classes)
        return by_blocks(
            lambda rows: work(self.setup.learner.cases(self.setup.inputs(X[rows]))), len(X), at_once
        )

    def probabilities(self, model: Model, X: Array) -> Array:
        """Where every class gets zero, these are NaN, which the JSON writes as null."""
        scores = self._by_blocks(model.scores, X)
        return np.where(naive_bayes.all_zero(scores)[:, None], np.nan, model.posteriors(scores))

    def describe(self) -> dict[str, Any]:
        return export.description(self.setup, self.last.model, self.tested)

    def estimator(self) -> Estimator:
        return export.estimator(self.setup)
