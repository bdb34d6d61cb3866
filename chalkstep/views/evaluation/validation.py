"""Will it hold on new data? k-fold, leave-one-out and the bootstrap."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step, Steps
from chalkstep.algorithms.evaluation import judging, resampling
from chalkstep.algorithms.evaluation.judging import Pooled, Validated
from chalkstep.algorithms.evaluation.metrics import (
    differences,
    squares_about_the_mean,
    standard_deviation,
)
from chalkstep.algorithms.evaluation.resampling import Split
from chalkstep.algorithms.numerics.rounding import mean_of
from chalkstep.contract.predicting import Explanation
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Note, Offer
from chalkstep.vocabulary.frame import Frame, Role
from chalkstep.vocabulary.panels import Panel
from chalkstep.vocabulary.questions import Quantity
from chalkstep.vocabulary.sums import all_terms, repeated
from chalkstep.vocabulary.text import as_shown, count, num, percent

from . import charts
from .inquiry import FIT_ONCE, Inquiry, plain
from .matrix_working import numbers
from .reasons import explained
from .symbols import OF_VALIDATION, SYMBOLS
from .trainer import CheaperRuns, Trainer

FIVE_FOLDS = Offer("Use 5-fold cross-validation", {"method": "kfold", "folds": "5"})
MOST_TERMS = 5
MOST_OVERLAID = 30


class KFold(Inquiry):
    code = (judging.cross_validate,)
    last: Pooled
    unit: ClassVar = "fold"

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        if len(self.examples) < 2:
            raise self.too_few("Validation")
        self.rounds: list[Any] = []

    @property
    def fits(self) -> int:
        return len(self.folds)

    @property
    def queries(self) -> int:
        return len(self.examples) // self.fits

    @property
    def cheaper_runs(self) -> CheaperRuns:
        return [(5, FIVE_FOLDS)] * (self.fits > 5) + [(1, FIT_ONCE)]

    def explain_case(self, model: Any, point: Array) -> Explanation:
        if model is None:
            return super().explain_case(model, point)
        return explained(model, point, self.problem, lead=self.round_name(model.number))

    def symbols(self) -> Mapping[str, str]:
        return SYMBOLS | OF_VALIDATION

    def round_name(self, place: int) -> str:
        return f"{self.unit.capitalize()} {place + 1}"

    def splits(self) -> Iterable[Split]:
        return self.folds

    def run(self, trainer: Trainer) -> Steps:
        return judging.cross_validate(trainer.fit, self.examples, self.splits())

    def watch(self, number: int, step: Step[Any]) -> str | None:
        if isinstance(step, Validated):
            self.rounds.append(step)
        return None

    @property
    def scores(self) -> Array:
        return np.asarray(self.score(self.last.errors))

    def frame(self, number: int, step: Step[Any]) -> Frame:
        if not isinstance(step, Validated):
            models = [one.model for one in self.rounds[:MOST_OVERLAID]]
            which = f"each {self.unit}" if len(models) == self.fits else f"the first {len(models)}"
            legend = self.picture.caption(f"thin: {which}  ·  bold: all together")
            marks = [*self.picture.overlay(models), *legend * self.picture.draws]
            return replace(self.pooled(), marks=marks)
        marks = [self.picture.model(step.model), *self.picture.mistakes(step.results)]
        return replace(
            self.validated(step),
            marks=marks,
            over=charts.cursor(step.place + 1),
            hollow=step.split.held,
            roles=[Role(step.split.held, ["held out of this model's training"])],
            focus=None if self.plane else step.split.held,
        )

    def validated(self, step: Validated) -> Frame:
        sentence = (
            f"Fold {step.place + 1} of {self.fits}: a new model learns from "
            f"{count(len(step.split.training), 'row')}, and is scored on the "
            f"{len(step.split.held):,} held out."
        )
        parts = {"training": step.split.training, "held out": step.split.held}
        return Frame(sentence, [self.score_formula(step.results), self.make_up(parts)])

    def pooled(self) -> Frame:
        scores = self.scores
        sentence = (
            f"Cross-validation fitted {len(scores):,} models, and tested each on rows that it had "
            f"not seen. Their mean {self.score_name}, {num(scores.mean())}, estimates the "
            f"{self.score_name} on new data."
        )
        asked = f"The folds score {', '.join(map(num, scores))}. What is the estimate?"
        question = Quantity(asked, ["mean"], [scores.mean()], [as_shown(scores).mean()])
        spread = numbers(
            r"\text{standard deviation} = \sqrt{\frac{\sum_{i} (s_i - \bar{s})^2}{n - 1}}"
            r" = \sqrt{\frac{@}{@ - 1}} = @",
            *(squares_about_the_mean(scores), len(scores), standard_deviation(scores)),
        )
        working = [self.mean_formula(), spread, self.all_scores()]
        return Frame(sentence, working, questions=[question] * (len(scores) <= MOST_TERMS))

    def mean_formula(self) -> Block:
        scores = self.scores
        terms = scores if len(scores) <= MOST_TERMS else [scores.sum()]
        template = rf"\text{{mean }} \bar{{s}} = \frac{{{repeated('@', len(terms))}}}{{@}} = @"
        return numbers(template, *terms, len(scores), scores.mean())

    def all_scores(self) -> Block:
        scores, places = self.scores, [one.place for one in self.rounds if len(one.split.held)]
        gaps = differences(scores, mean_of(scores))

        def row(i: int) -> list[str]:
            return [self.round_name(places[i]), num(scores[i]), num(gaps[i] ** 2)]

        return all_terms(len(scores), ["model", "score s", "(s − mean)²"], row, "scores")

    def bounds(self) -> tuple[float, ...]:
        return ()

    def own_panels(self) -> Iterator[Panel]:
        scores = np.array([self.score(one.results.error) for one in self.rounds])
        yield charts.score_chart(scores, self.unit, self.score_name, self.bounds())

    def notes(self) -> Iterator[Block]:
        yield from super().notes()
        if self.settings["method"] == "kfold":
            yield from self.fold_notes()

    def outcome(self) -> str:
        title, over = self.rounds[0].model.title, count(len(self.scores), self.unit)
        mean = f"{title}: mean {self.score_name} {num(self.scores.mean())} over {over}."
        if not self.examples.classes:
            return mean
        wrong = sum(len(one.results.missed) for one in self.rounds)
        answers = count(sum(len(one.split.held) for one in self.rounds), "held-out answer")
        return f"{mean} {wrong:,} wrong of {answers}."

    def figures(self) -> dict[str, Any]:
        return {
            "measure": self.score_name,
            "scores": plain(self.scores),
            "mean": self.scores.mean(),
            "standard_deviation": plain(standard_deviation(self.scores)),
        }


class LeaveOneOut(KFold):
    @property
    def fits(self) -> int:
        return len(self.examples)

    def splits(self) -> Iterable[Split]:
        return resampling.leave_one_out(self.fits)

    def round_name(self, place: int) -> str:
        return f"Without point {self.problem.number(place)}"

    def validated(self, step: Validated) -> Frame:
        predicted, truth = step.results.predicted[0], step.results.examples.y[0]
        if self.examples.classes:
            verdict = "right" if predicted == truth else "wrong"
            answer = f"predicts {self.problem.tags[predicted]}: {verdict}"
        else:
            answer = f"predicts {num(predicted)}, where y = {num(truth)}"
        sentence = (
            f"Leave-one-out: point {self.problem.number(step.place)} is held out alone. A "
            f"model fitted to the other {self.fits - 1:,} {answer}."
        )
        scores = self.scores[: step.place + 1]
        so_far = rf"\text{{{self.score_name} so far}} = \frac{{@}}{{@}} = @"
        running = numbers(so_far, scores.sum(), len(scores), scores.mean())
        return Frame(sentence, [self.score_formula(step.results), running])


class Bootstrap(KFold):
    unit = "resample"

    @property
    def fits(self) -> int:
        return int(self.settings["resamples"])

    @property
    def queries(self) -> int:
        return int(len(self.examples) / np.e)

    def splits(self) -> Iterable[Split]:
        return resampling.bootstrap(len(self.examples), self.fits, self.settings["seed"])

    def watch(self, number: int, step: Step[Any]) -> str | None:
        if isinstance(step, Pooled) and not len(step.errors):
            raise Refusal("No resample left a row out, so none can be scored.", FIVE_FOLDS)
        return super().watch(number, step)

    def validated(self, step: Validated) -> Frame:
        n, out = len(self.examples), len(step.split.held)
        sentence = (
            f"Resample {step.place + 1} draws {n:,} rows with replacement, some several times. "
            f"The {out:,} never drawn are out of bag, and test its model."
        )
        in_bag = numbers(
            r"\text{in the bag} = \frac{@}{@} = @, \quad \text{expected } "
            r"1 - {\left(1 - \frac{1}{@}\right)}^{@} = @",
            *(n - out, n, 1 - out / n, n, n, resampling.expected_in_bag(n)),
        )
        working = [in_bag, self.score_formula(step.results, "out-of-bag ")]
        return Frame(sentence, working, sizes=self.repeats(step.split.training))

    def bounds(self) -> tuple[float, ...]:
        return resampling.percentile_interval(self.scores)

    def pooled(self) -> Frame:
        low, high = self.bounds()
        sentence = (
            f"The bootstrap tested {len(self.scores):,} models, each on rows that its resample "
            f"missed. Their {self.score_name} averages {num(self.scores.mean())}, and the middle "
            f"95% lie between {num(low)} and {num(high)}."
        )
        interval = numbers(r"\text{percentiles 2.5 and 97.5} = [@,\; @]", low, high)
        seen = percent(resampling.expected_in_bag(len(self.examples)))
        caveat = Note(f"Each model saw about {seen} of the rows, so this is a little pessimistic.")
        return Frame(sentence, [self.mean_formula(), interval, caveat, self.all_scores()])

    def notes(self) -> Iterator[Block]:
        yield from super().notes()
        if unscored := self.fits - len(self.scores):
            yield Note(f"{count(unscored, 'resample')} drew every row, leaving none to score.")

    def figures(self) -> dict[str, Any]:
        return super().figures() | {"interval": self.bounds()}
