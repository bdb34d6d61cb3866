"""Will it hold on new data? k-fold, leave-one-out and the bootstrap."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, ClassVar

import numpy as np

from chalkstep.algorithms.core.steps import Array, Steps
from chalkstep.algorithms.evaluation import judging, resampling
from chalkstep.algorithms.evaluation.judging import Pooled, Validated
from chalkstep.algorithms.evaluation.metrics import (
    differences,
    mean_and_spread,
    squares_about_the_mean,
)
from chalkstep.algorithms.evaluation.resampling import Split
from chalkstep.algorithms.numerics.rounding import mean_of
from chalkstep.contract import Explanation, Fact, Facts, Moment, ask, tells, unexported
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.vocabulary.blocks import Block, Note
from chalkstep.vocabulary.frame import Frame, Role
from chalkstep.vocabulary.marks import Mark
from chalkstep.vocabulary.panels import Panel
from chalkstep.vocabulary.prose import say
from chalkstep.vocabulary.sums import all_terms, repeated
from chalkstep.vocabulary.text import as_shown, count, num, percent

from .. import charts
from ..fitting.fitted import as_fitted
from ..fitting.reasons import explained
from ..fitting.trainer import Trainer, Workload
from ..inquiry.facts import answer_text, for_json
from ..inquiry.parts import (
    FIT_ONCE,
    FIVE_FOLDS,
    MOST_BY_HAND,
    MOST_NAMED,
    class_counts,
    fold_notes,
    folds_of,
    row_numbers,
    too_few,
)
from ..inquiry.view import Inquiry
from ..rules import VALIDATION_TIPS, notation_with, numbers
from ..scripts import programs
from ..settings import EvaluationSettings

ValidationStep = Validated | Pooled
MOST_TERMS = 5
MOST_OVERLAID = 30


class KFold(Inquiry[ValidationStep]):
    code = (judging.cross_validate, mean_and_spread)
    notation = notation_with(VALIDATION_TIPS)
    last: Pooled
    unit: ClassVar = "fold"

    def __init__(self, problem: Problem, settings: EvaluationSettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        if len(self.examples) < 2:
            raise too_few("Validation", self.examples, settings.holdout)
        self.rounds: list[Validated] = []

    @cached_property
    def folds(self) -> list[Split]:
        return folds_of(self.examples, self.settings)

    @property
    def fits(self) -> int:
        return len(self.folds)

    @property
    def workload(self) -> Workload:
        cheaper = [(5, FIVE_FOLDS), (1, FIT_ONCE)] if self.fits > 5 else [(1, FIT_ONCE)]
        return Workload(self.fits, len(self.examples) // self.fits, cheaper)

    def splits(self) -> Iterable[Split]:
        return self.folds

    def run(self, trainer: Trainer) -> Steps:
        return judging.cross_validate(trainer.fit, self.examples, self.splits())

    def watch(self, number: int, step: ValidationStep) -> None:
        if isinstance(step, Validated):
            self.rounds.append(step)

    @property
    def scores(self) -> Array:
        return self.last.scores

    def facts(self, step: ValidationStep) -> Facts:
        if isinstance(step, Validated):
            results = step.results
            return {
                "place": Fact(step.place + 1, write=str),
                "error": Fact(results.error),
                **unexported(score=results.score),
                **self.split_facts(step),
            }
        return {"errors": Fact(step.errors)} | unexported(
            scores=step.scores,
            mean=Fact(step.mean, ["mean"]),
            spread=Fact(step.spread, ["standard deviation"]),
        )

    def split_facts(self, step: Validated) -> Facts:
        """Returns the rows that a model is tested on, and those that it gets wrong."""
        found = unexported(held=Fact(step.split.held, write=self._rows_text))
        if self.examples.classes:
            found |= unexported(wrong=Fact(step.results.missed, write=self._rows_text))
        return found

    def _rows_text(self, rows: Array) -> str:
        is_small = len(self.examples) <= MOST_BY_HAND
        return row_numbers(self.problem, rows) if is_small else count(len(rows), "row")

    def complete(self, frame: Frame, moment: Moment[EvaluationSettings, ValidationStep]) -> Frame:
        if not isinstance(step := moment.step, Validated):
            return replace(frame, marks=self._every_model())
        return replace(
            frame,
            marks=[self.picture.model(step.model), *self.picture.mistakes(step.results)],
            over=charts.cursor(step.place + 1),
            hollow=step.split.held,
            roles=[Role(step.split.held, ["held out of this model's training"])],
            focus=None if self.plane else step.split.held,
        )

    def _every_model(self) -> list[Mark]:
        if not self.picture.draws:
            return []
        models = [one.model for one in self.rounds[:MOST_OVERLAID]]
        which = f"each {self.unit}" if len(models) == self.fits else f"the first {len(models)}"
        legend = self.picture.caption(f"thin: {which}  ·  bold: all together")
        return [*self.picture.overlay(models), *legend]

    @tells
    def validated(self, step: Validated) -> Frame:
        sentence = (
            f"Fold {step.place + 1} of {self.fits}: a new model learns from "
            f"{count(len(step.split.training), 'row')}, and is scored on the "
            f"{len(step.split.held):,} held out."
        )
        parts = {"training": step.split.training, "held out": step.split.held}
        return Frame(
            sentence, [self.measure.score_formula(step.results), class_counts(self.problem, parts)]
        )

    @tells
    def pooled(self, step: Pooled) -> Frame:
        scores, name = step.scores, self.measure.score_name
        sentence = (
            f"Cross-validation fitted {len(scores):,} models, and tested each on rows that it had "
            f"not seen. Their mean {name}, {num(step.mean)}, estimates the {name} on new data."
        )
        spread = numbers(
            r"\text{standard deviation} = \sqrt{\frac{\sum_{i} (s_i - \bar{s})^2}{n - 1}}"
            r" = \sqrt{\frac{@}{@ - 1}} = @",
            *(squares_about_the_mean(scores), len(scores), step.spread),
        )
        working = [self.mean_formula(), spread, self.all_scores()]
        if len(scores) > MOST_TERMS:
            return Frame(sentence, working)
        prompt = f"The folds score {', '.join(map(num, scores))}. What is the estimate?"
        question = ask(prompt, self.facts(step)["mean"], worked=[as_shown(scores).mean()])
        return Frame(sentence, working, questions=[question])

    def round_name(self, place: int) -> str:
        return f"{self.unit.capitalize()} {place + 1}"

    def explain_case(self, model: Any, point: Array) -> Explanation:
        if model is None:
            return super().explain_case(model, point)
        return explained(model, point, self.problem, lead=self.round_name(model.number))

    def mean_formula(self) -> Block:
        scores = self.scores
        terms = scores if len(scores) <= MOST_TERMS else [scores.sum()]
        template = rf"\text{{mean }} \bar{{s}} = \frac{{{repeated('@', len(terms))}}}{{@}} = @"
        return numbers(template, *terms, len(scores), self.last.mean)

    def all_scores(self) -> Block:
        scores, places = self.scores, [one.place for one in self.rounds if len(one.split.held)]
        gaps = differences(scores, mean_of(scores))

        def row(i: int) -> list[str]:
            return [self.round_name(places[i]), num(scores[i]), num(gaps[i] ** 2)]

        return all_terms(len(scores), ["model", "score s", "(s − mean)²"], row, "scores")

    def bounds(self) -> tuple[float, ...]:
        return ()

    def own_panels(self) -> Iterator[Panel]:
        scores = np.array([one.results.score for one in self.rounds])
        yield charts.score_chart(scores, self.unit, self.measure.score_name, self.bounds())

    def notes(self) -> Iterator[Block]:
        yield from super().notes()
        if self.settings.method == "kfold":
            yield from fold_notes(self.examples, self.settings.folds)

    def outcome(self) -> str:
        title, over = as_fitted(self.rounds[0].model).title, count(len(self.scores), self.unit)
        mean = f"{title}: mean {self.measure.score_name} {num(self.last.mean)} over {over}."
        if not self.examples.classes:
            return mean
        wrong = sum(len(one.results.missed) for one in self.rounds)
        answers = count(sum(len(one.split.held) for one in self.rounds), "held-out answer")
        return f"{mean} {wrong:,} wrong of {answers}."

    def findings(self) -> dict[str, Any]:
        return {
            "measure": self.measure.score_name,
            "scores": for_json(self.scores),
            "mean": self.last.mean,
            "standard_deviation": for_json(self.last.spread),
        }

    def program(self) -> programs.Program:
        scored = [one for one in self.rounds if len(one.split.held)]
        return programs.validation(scored, self.settings.method == "bootstrap")


class LeaveOneOut(KFold):
    @property
    def fits(self) -> int:
        return len(self.examples)

    def splits(self) -> Iterable[Split]:
        return resampling.leave_one_out(self.fits)

    def round_name(self, place: int) -> str:
        return "Without " + self.problem.point(place)

    def split_facts(self, step: Validated) -> Facts:
        said = partial(answer_text, self.problem)
        return unexported(
            left_out=Fact(self.problem.number(step.place), write=str),
            true=Fact(step.results.examples.y[0], write=said),
            predicted=Fact(step.results.predicted[0], write=said),
        )

    @tells
    def validated(self, step: Validated) -> Frame:
        facts = self.split_facts(step)
        predicted, truth = facts["predicted"], facts["true"]
        if self.examples.classes:
            verdict = "right" if predicted.value == truth.value else "wrong"
            answer = f"predicts {predicted.text}: {verdict}"
        else:
            answer = f"predicts {predicted.text}, where y = {truth.text}"
        sentence = say(
            "Leave-one-out: ",
            self.problem.point(step.place),
            f" is held out alone. A model fitted to the other {self.fits - 1:,} {answer}.",
        )
        scores = self.scores[: step.place + 1]
        so_far = rf"\text{{{self.measure.score_name} so far}} = \frac{{@}}{{@}} = @"
        running = numbers(so_far, scores.sum(), len(scores), scores.mean())
        return Frame(sentence, [self.measure.score_formula(step.results), running])


class Bootstrap(KFold):
    unit = "resample"

    @property
    def fits(self) -> int:
        return self.settings.resamples

    @property
    def workload(self) -> Workload:
        return super().workload._replace(queries=int(len(self.examples) / np.e))

    def splits(self) -> Iterable[Split]:
        return resampling.bootstrap(len(self.examples), self.fits, self.settings.seed)

    def watch(self, number: int, step: ValidationStep) -> None:
        if isinstance(step, Pooled) and not len(step.errors):
            raise Refusal("No resample left a row out, so none can be scored.", FIVE_FOLDS)
        super().watch(number, step)

    def split_facts(self, step: Validated) -> Facts:
        found = super().split_facts(step)
        if len(step.split.training) <= MOST_NAMED:
            found |= unexported(drawn=Fact(step.split.training, write=self._rows_text))
        return found

    @tells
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
        working = [in_bag, self.measure.score_formula(step.results, "out-of-bag ")]
        return Frame(sentence, working, sizes=self.picture.sizes(step.split.training))

    def bounds(self) -> tuple[float, ...]:
        return resampling.percentile_interval(self.scores)

    @tells
    def pooled(self, step: Pooled) -> Frame:
        low, high = self.bounds()
        sentence = (
            f"The bootstrap tested {len(self.scores):,} models, each on rows that its resample "
            f"missed. Their {self.measure.score_name} averages {num(step.mean)}, and the middle "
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

    def findings(self) -> dict[str, Any]:
        return super().findings() | {"interval": self.bounds()}
