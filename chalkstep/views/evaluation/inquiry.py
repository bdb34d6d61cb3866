"""What the ways of answering the page's questions have in common."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from chalkstep.algorithms.core.recorder import Trace
from chalkstep.algorithms.core.steps import Array, Step, Steps
from chalkstep.algorithms.evaluation import resampling
from chalkstep.algorithms.evaluation.judging import Results
from chalkstep.algorithms.evaluation.resampling import Split
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.algorithms.preparation.gaps import filled
from chalkstep.contract.abilities import Exports
from chalkstep.contract.learner import Estimator
from chalkstep.contract.numbers import Numbers
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.entries import EntryList
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Formula, Note, Offer, Table, formula
from chalkstep.vocabulary.frame import Frame, Role
from chalkstep.vocabulary.panels import Panel
from chalkstep.vocabulary.text import count, in_full, listed, num, percent

from ..naive_bayes.zero_one import ZERO_ONE, counted_columns, zero_one_notes
from .classifiers import CLASSIFIERS, Classifier, classifier_for
from .figures import figures_of
from .final_model import FinalModelView
from .messages import as_cases, message_column, texts_at
from .picture import Picture
from .symbols import SYMBOLS
from .threshold import Threshold, is_moved
from .trainer import CheaperRuns, Fitted, Trainer

USUAL_SIZE, SIZE_OF_A_REPEAT = 32, 75
FIT_ONCE = Offer("Fit once, and see how wrong it is", {"question": "errors", "rater": "auto"})


class Inquiry(FinalModelView, Exports):
    """The view of one question."""

    frame_budget = 700
    # Whether the run tries every value of the classifier's main setting.
    tunes: ClassVar[bool] = False

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.examples = Examples(
            _as_given(problem),
            problem.answers.view(),
            np.arange(len(problem.points)),
            len(problem.classes),
            tuple(words is not None for words in problem.words),
        )
        self.classifier = classifier_for(settings["classifier"], self.examples)
        self.measure = "error" if problem.classes else "MSE"
        self.write = percent if problem.classes else num

    def numbers(self, step: Step[Any]) -> Numbers:
        return figures_of(step, self.row_judged)

    def row_judged(self, i: int) -> int:
        return self.problem.number(i)

    def symbols(self) -> Mapping[str, str]:
        return SYMBOLS

    @property
    def fits(self) -> int:
        return 1

    @property
    def kinds(self) -> int:
        """How many classifiers share the fits."""
        return 1

    @property
    def queries(self) -> int:
        """How many rows each model is asked about."""
        return len(self.examples)

    @property
    def cheaper_runs(self) -> CheaperRuns:
        """What to do instead, if this is too much work."""
        return [(1, FIT_ONCE)]

    @property
    def judged_classifiers(self) -> Sequence[Classifier]:
        return [self.classifier]

    @property
    def threshold(self) -> Threshold | None:
        """What decides between two classes, in place of the model's own rule."""
        return None

    @property
    def chosen(self) -> dict[str, float]:
        """The settings that the run has chosen."""
        return {}

    def deciding(self, fitted: Fitted) -> Fitted:
        if self.threshold is None or self.examples.classes != 2:
            return fitted
        return replace(fitted, threshold=self.threshold.value)

    @cached_property
    def final(self) -> Fitted:
        trainer = Trainer(self.problem, self.settings)
        return self.deciding(trainer.fit(self.examples, "", **self.chosen))

    @cached_property
    def picture(self) -> Picture:
        return Picture(self.plane, self.fits, self.answers_everywhere)

    def has_regions(self, classifier: Classifier) -> bool:
        """One that counts a column's 0s and 1s knows nothing of the plane between them."""
        counted = counted_columns(self.problem.table, self.problem.columns, self.settings)
        return not (classifier.counts_zero_one and counted)

    @property
    def answers_everywhere(self) -> bool:
        return all(map(self.has_regions, self.judged_classifiers))

    def steps(self) -> Steps:
        asked = self.queries, self.picture.queries
        self.trainer = Trainer(
            self.problem, self.settings, self.fits, *asked, self.cheaper_runs, self.kinds
        )
        return self.run(self.trainer)

    @abstractmethod
    def run(self, trainer: Trainer) -> Steps: ...

    def finish(self, trace: Trace) -> None:
        super().finish(trace)
        # A replay fits again, and may stop part of the way.
        self._unfinished, self._fewest_rows = self.trainer.unfinished, self.trainer.fewest_rows

    @abstractmethod
    def figures(self) -> dict[str, Any]:
        """The answer, for JSON."""

    def describe(self, model: Any) -> dict[str, Any]:
        asked = {name: self.settings[name] for name in ("question", "classifier")}
        if self.reads_messages:
            asked["message"] = self.described_message()
        return asked | self.figures()

    def estimator(self) -> Estimator | None:
        # That module knows every kind of inquiry, so it cannot be loaded before this one.
        from .scripts import estimator_for

        return estimator_for(self)

    @abstractmethod
    def own_panels(self) -> Iterator[Panel]: ...

    def panels(self) -> Iterator[Panel]:
        yield from self.own_panels()
        if self.reads_messages:
            yield self.message_sheet()

    def notes(self) -> Iterator[Block]:
        """The most pressing first, as there may be room for only one line."""
        if self.examples.classes and self.threshold is None and is_moved(self.settings):
            yield Note("These are the model's own answers: the threshold and losses play no part.")
        for classifier in self.judged_classifiers:
            if fits := self._unfinished[classifier.title]:
                yield Note(
                    f"{classifier.title}: {count(fits, 'fit')} ran out of steps before finishing; "
                    "the model reached by then is judged."
                )
        if CLASSIFIERS["knn"] in self.judged_classifiers and not self.tunes:
            fewest, k = self._fewest_rows, self.settings["k"]
            if fewest < k:
                yield Note(
                    f"k = {k} is too many for {count(fewest, 'training row')}: all are used."
                )

        if self.examples.holds_messages:
            yield Note("Each model learns its dictionary from its own training rows alone.")
        if self.problem.is_filled.any():
            yield Note(
                "The medians shown are of all the rows. Each model that is judged fills the "
                "table's gaps again, from its own training rows alone."
            )
        yield from self._scaling_notes()
        if any(one.counts_zero_one for one in self.judged_classifiers):
            is_counted = self.settings[ZERO_ONE.name] == "categories"
            yield from zero_one_notes(self.problem, is_counted, {ZERO_ONE.name: "categories"})
        if self.plane and not self.answers_everywhere:
            yield Note(
                "Nothing lies between categories, so no boundary is drawn.", screen_only=True
            )
        elif self.plane and not self.picture.draws:
            line = "boundary" if self.examples.classes else "curve"
            columns = count(len(self.problem.columns), "column")
            yield Note(f"The models use all {columns}, so no {line} is drawn.", screen_only=True)

    def _scaling_notes(self) -> Iterator[Note]:
        scaled = [one.title for one in self.judged_classifiers if one.standardises(self.settings)]
        if scaled:
            always = "" if self.settings["scale"] == "standardise" else "always "
            yield Note(
                f"For {listed(scaled)}, inputs are {always}standardised on the training rows."
            )

    def entry_lists(self) -> Iterator[EntryList]:
        if self.threshold:
            yield from self.threshold.entry_lists()

    def held_out(self) -> tuple[Examples, Examples]:
        split = resampling.two_way(
            self.examples.groups, self.settings["holdout"], self.settings["seed"]
        )
        return self.examples.taking(split.training), self.examples.taking(split.held)

    def share_notes(self, held: Examples) -> Iterator[Note]:
        share, rows = self.settings["holdout"], len(self.examples)
        if share * rows - len(held) > 0.5:
            yield Note(
                f"{len(held):,} of {count(rows, 'row')} are held out, less than {in_full(share)} "
                f"of them, to leave a training row{' of each class' * bool(held.classes)}."
            )

    def too_few(self, purpose: str) -> Refusal:
        rows = len(self.examples)
        is_small_share = self.settings["holdout"] < 0.3
        return Refusal(
            f"{purpose} needs rows to hold out, and with {count(rows, 'row')} there are too few.",
            *[Offer("Hold out 30%", {"holdout": "0.3"})] * is_small_share,
            FIT_ONCE,
        )

    @cached_property
    def folds(self) -> list[Split]:
        seed = self.settings["seed"] if self.settings["shuffle"] else None
        folds = min(self.settings["folds"], len(self.examples))
        return resampling.stratified_folds(self.examples.groups, folds, seed)

    def fold_notes(self) -> Iterator[Block]:
        if len(self.folds) < self.settings["folds"]:
            yield Note(f"There are only {len(self.folds)} rows, so there are as many folds.")

    def levels(self, training: Examples) -> Sequence[float]:
        """The values of the classifier's main setting that are worth trying."""
        words = [len(np.unique(column)) for column in training.X.T[list(training.is_word)]]
        return self.classifier.levels(len(training), len(training.numeric) + sum(words))

    @property
    def score_name(self) -> str:
        return "accuracy" if self.examples.classes else "MSE"

    def score(self, error: Any) -> Any:
        """Accuracy, or the mean squared error."""
        return 1 - error if self.examples.classes else error

    def told(self, results: Results) -> str:
        """An error, with the rows behind it."""
        if not self.examples.classes:
            return num(results.error)
        wrong, rows = len(results.missed), len(results.predicted)
        return f"{percent(results.error)} ({wrong:,} wrong of {rows:,})"

    def score_formula(self, results: Results, lead: str = "") -> Formula:
        rows = len(results.examples)
        top = rows - len(results.missed) if self.examples.classes else results.error * rows
        template = rf"\text{{{lead}{self.score_name}}} = \frac{{@}}{{@}} = @"
        return formula(template, num(top), num(rows), num(self.score(results.error)))

    def error_formula(self, name: str, results: Results) -> Formula:
        rows = len(results.examples)
        total = len(results.missed) if self.examples.classes else results.error * rows
        template = rf"\text{{{name} {self.measure}}} = \frac{{@}}{{@}} = @"
        return formula(template, num(total), num(rows), num(results.error))

    def make_up(self, parts: Mapping[str, Array]) -> Table:
        """How many rows of each class each part has."""
        y, classes, rows = self.examples.y, self.examples.classes, []
        for name, part in parts.items():
            counts = np.bincount(y[part], minlength=classes) if classes else np.zeros(0)
            rows.append([name, *(f"{n:,}" for n in (*counts, len(part)))])
        return Table(["rows", *self.problem.tags, "total"], rows)

    def repeats(self, rows: Array) -> Array | None:
        """Sizes for the points, by how often each was drawn."""
        times = np.bincount(rows, minlength=len(self.examples))
        sizes = np.clip(USUAL_SIZE + SIZE_OF_A_REPEAT * (times - 1), USUAL_SIZE, 255)
        return sizes.astype(np.uint8) if self.plane else None


class OneFit(Inquiry):
    """One model, judged on the held-out rows or, if there are none, on its own training rows."""

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.training, self.held = self.held_out()
        self.test = self.held if len(self.held) else self.training
        self.judged = count(len(self.test), "test row" if len(self.held) else "training row")

    def row_judged(self, i: int) -> int:
        return self.problem.number(self.test.rows[i])

    @cached_property
    def parts(self) -> dict[str, Array]:
        held = {"test": self.held.rows} if len(self.held) else {}
        return {"training": self.training.rows, **held}

    @cached_property
    def roles(self) -> list[Role]:
        return roles_of(self.parts)

    def trained(self, step: Step[Any]) -> Frame:
        sentence = f"{step.model.title} is fitted to {count(len(self.training), 'training row')}."
        if len(self.held):
            sentence += f" The other {len(self.held):,} are the test set, which it has never seen."
        working: list[Block] = [self.make_up(self.parts)]
        if len(self.held):
            working.append(
                Note("The test rows estimate its generalisation: how it does on new data.")
            )
        marks = [self.picture.model(step.model)]
        return Frame(sentence, working, marks, hollow=self.held.rows, roles=self.roles)

    def notes(self) -> Iterator[Block]:
        yield from self.share_notes(self.held)
        if not len(self.held):
            yield Note("No row is held out: judging a model on its training rows flatters it.")
        yield from super().notes()


def roles_of(parts: Mapping[str, Array]) -> list[Role]:
    return [Role(rows, [f"{name} row"]) for name, rows in parts.items()]


def _as_given(problem: Problem) -> Array:
    """Gaps are opened again, as what fills them must not come from held-out rows."""
    if message_column(problem.data):
        return as_cases(texts_at(problem, problem.points))
    return filled(problem.points.view(), problem.is_filled, np.array(np.nan))


def plain(value: Any) -> Any:
    """Numbers for JSON, with None for those that are undefined."""
    numbers = np.asarray(value, float)
    return np.where(np.isnan(numbers), np.array(None), numbers).tolist()
