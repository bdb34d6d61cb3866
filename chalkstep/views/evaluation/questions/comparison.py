"""Is A really better than B? Every classifier on the same folds, and McNemar's exact test."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from math import comb
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Steps
from chalkstep.algorithms.evaluation import judging
from chalkstep.algorithms.evaluation.judging import Contested, ContestStep, Doubted, Paired, Weighed
from chalkstep.algorithms.evaluation.metrics import DECIMALS, mcnemar, repeats_to_tell
from chalkstep.contract import Explanation, Fact, Facts, Moment, ask, tells, unexported
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings import Settings
from chalkstep.vocabulary.blocks import Block, Cell, Note, Offer, Table
from chalkstep.vocabulary.frame import Frame, Role
from chalkstep.vocabulary.marks import Mark
from chalkstep.vocabulary.panels import Board, Panel, Sheet
from chalkstep.vocabulary.questions import Choice
from chalkstep.vocabulary.sums import all_terms
from chalkstep.vocabulary.text import apart, count, in_full, num, percent

from ..fitting.classifiers import CLASSIFIERS
from ..fitting.fitted import as_fitted
from ..fitting.reasons import explained
from ..fitting.trainer import Trainer, Workload
from ..inquiry.parts import FIT_ONCE, fold_notes, folds_of
from ..inquiry.view import Inquiry
from ..rules import COMPARISON_TIPS, MCNEMAR, notation_with, numbers, with_blanks
from ..scripts import programs
from ..settings import EvaluationSettings
from .gallery import Gallery

SIGNIFICANCE = 0.05
MOST_TOSSES_ASKED = 12
PAIR_ON_TWO_FOLDS = Offer("Fit only A and B, on two folds", {"league": "0", "folds": "2"})
# These go by whether a lead is significant, and then by whether it is large enough to matter.
VERDICTS = {
    (True, True): ": more than luck explains, and enough to matter.",
    (True, False): ": more than luck explains, but too little to matter.",
    (False, True): ". That would matter, but it could be luck: get more data.",
    (False, False): ": it could be luck, and it is too little to matter.",
}
CAVEAT = "This is the p-value of McNemar's test. It is not the chance that they are equally good."


class Comparison(Inquiry[ContestStep]):
    """The `pair` A and B are never of one kind, so each has its own settings."""

    code = (judging.compare, mcnemar)
    notation = notation_with(COMPARISON_TIPS)
    last: Weighed

    def __init__(self, problem: Problem, settings: EvaluationSettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.pair: tuple[str, str] = settings.pair
        if self.pair[0] == self.pair[1]:
            _, usual = settings.changed(rival=None).pair
            raise Refusal(
                f"A and B are both {self.classifier.title}. Choose another classifier as B.",
                Offer(f"Compare with {CLASSIFIERS[usual].title}", {"rival": "auto"}),
            )
        self.titles = [CLASSIFIERS[name].title for name in self.pair]
        league = [name for name, one in CLASSIFIERS.items() if one.in_league or name in self.pair]
        self.names: list[str] = league if settings.league else list(self.pair)
        self.folds = folds_of(self.examples, settings)
        self.rounds: list[Contested] = []

    @property
    def workload(self) -> Workload:
        fits = len(self.folds) * len(self.names)
        cheaper = [(4, PAIR_ON_TWO_FOLDS), (1, FIT_ONCE)] if fits > 4 else [(1, FIT_ONCE)]
        return Workload(fits, len(self.examples) // len(self.folds), cheaper, len(self.names))

    def run(self, trainer: Trainer) -> Steps:
        fits = {name: partial(trainer.fit, name=name) for name in self.names}
        return judging.compare(fits, self.examples, self.folds, *self.pair)

    def watch(self, number: int, step: ContestStep) -> None:
        if isinstance(step, Contested):
            self.rounds.append(step)

    def facts(self, step: ContestStep) -> Facts:
        found: Facts = {}
        if isinstance(step, Contested):
            is_right = {name: step.right[name][step.split.held] for name in self.names}
            right = {name: marks.sum() for name, marks in is_right.items()}
            a, b = self.pair
            found = {"place": Fact(step.place + 1)} | unexported(
                rows=len(step.split.held),
                right=list(right.values()),
                a_right=right[a],
                b_right=right[b],
                only_a=(is_right[a] & ~is_right[b]).sum(),
                only_b=(is_right[b] & ~is_right[a]).sum(),
            )
        if isinstance(step, Doubted):
            found["p"] = Fact(step.p, ["p"])
        if isinstance(step, Weighed):
            found["difference"] = Fact(step.difference)
        if isinstance(step, Paired):
            found["table"] = Fact(step.table.counts)
        return found

    def complete(self, frame: Frame, moment: Moment[EvaluationSettings, ContestStep]) -> Frame:
        if isinstance(moment.step, Contested):
            return frame
        disputed, right = self._disputed, moment.step.right
        roles = [
            Role(disputed[right[name][disputed]], [f"only {title} is right"])
            for name, title in zip(self.pair, self.titles, strict=True)
        ]
        return replace(frame, marks=self._final_marks, focus=disputed, roles=roles)

    @tells
    def contested(self, step: Contested) -> Frame:
        held, fold = step.split.held, step.place + 1
        sentence = (
            f"Fold {fold} of {len(self.folds)}: every classifier learns from the same "
            f"{count(len(step.split.training), 'row')}, and is tested on the same {len(held):,}."
        )
        right = dict(zip(self.names, self.facts(step)["right"].value, strict=True))
        rows = [
            [
                self._title(name),
                f"{right[name]:,} of {len(held):,}",
                percent(right[name] / len(held)),
            ]
            for name in self.pair
        ]
        working: list[Block] = [Table(["model", "right", "accuracy"], rows)]
        if others := [f"{self._title(n)} {right[n]:,}" for n in self.names if n not in self.pair]:
            working.append(Note(f"The others get this many right: {', '.join(others)}."))
        marks = self._gallery.marks(step, held, f"fold {fold}") if self._gallery else []
        return Frame(sentence, working, marks, hollow=held, focus=None if self.plane else held)

    @tells
    def paired(self, step: Paired) -> Frame:
        (neither, c), (b, both) = step.table.counts.tolist()
        first, second = self.titles
        sentence = (
            f"Only the rows where they differ tell them apart: {first} alone is right on "
            f"b = {b:,}, and {second} alone on c = {c:,}."
        )
        table = Table(
            ["rows", f"{second} right", f"{second} wrong"],
            [[f"{first} right", str(both), str(b)], [f"{first} wrong", str(c), str(neither)]],
            cells=[Cell(0, 2, lit=True), Cell(1, 1, lit=True)],
        )
        return Frame(sentence, [table])

    @tells
    def doubted(self, step: Doubted) -> Frame:
        b, c = step.discordant
        fewer, tosses = min(b, c), b + c
        sentence = (
            f"If the two were equally good, each disputed row would be a coin toss. A split as "
            f"uneven as {b:,} to {c:,} would then have probability {num(step.p)}."
        )
        working: list[Block] = [numbers(with_blanks(MCNEMAR), fewer, tosses, tosses, step.p)]
        if fewer:
            head = ["i", f"chance of i heads in {count(tosses, 'toss', 'tosses')}"]
            working.append(
                all_terms(fewer + 1, head, lambda i: [str(i), num(comb(tosses, i) / 2**tosses)])
            )
        prompt = f"With b = {b} and c = {c}, what is McNemar's exact two-sided p-value?"
        questions = [ask(prompt, self.facts(step)["p"])] if tosses <= MOST_TOSSES_ASKED else []
        return Frame(sentence, [*working, Note(CAVEAT)], questions=questions)

    @tells
    def weighed(self, step: Weighed) -> Frame:
        b, c = step.discordant
        gap, matters = round(100 * abs(step.difference), DECIMALS), self.settings.matters
        is_significant, is_large = bool(step.p < SIGNIFICANCE), bool(gap >= matters)
        p, points = apart(step.p, SIGNIFICANCE)[0], apart(gap, matters)[0]
        first, second = reversed(self.titles) if c > b else self.titles
        if b == c:
            sentence = (
                f"{first} and {second} get equally many right. That does not prove "
                "them equally good."
            )
        else:
            lead = f"Tested on the same rows, {first} beats {second} by {points} percentage points"
            sentence = lead + VERDICTS[is_significant, is_large]
        difference = numbers(
            r"\text{accuracy of A} - \text{accuracy of B} = \frac{@ - @}{@} = @",
            *(b, c, step.table.total, step.difference),
        )
        rows = [
            ["Significant?", f"p = {p}", f"under {SIGNIFICANCE}", _yes(is_significant)],
            ["Relevant?", f"{points} points", f"{in_full(matters)} or more", _yes(is_large)],
        ]
        working: list[Block] = [difference, Table(["", "found", "needed", "answer"], rows)]
        if is_large and not is_significant and b != c:
            enough = repeats_to_tell(b, c, SIGNIFICANCE) * step.table.total
            working.append(Note(f"A lead like this would be significant on {enough:,} rows."))
        prompt = f"p = {p}. Is the difference significant at {SIGNIFICANCE}?"
        question = Choice(prompt, ["No", "Yes"], [int(is_significant)])
        return Frame(sentence, working, questions=[question])

    def stage(self) -> Board | None:
        return self._gallery.board() if self._gallery else None

    @cached_property
    def _gallery(self) -> Gallery | None:
        if not (self.plane and self.picture.draws):
            return None
        titles = {name: self._title(name) for name in self.names}
        shaded = [name for name in self.names if self.has_regions(CLASSIFIERS[name])]
        return Gallery(self.plane, self.picture, titles, self.pair, shaded)

    @cached_property
    def _disputed(self) -> Array:
        return np.flatnonzero(self.last.right[self.pair[0]] != self.last.right[self.pair[1]])

    @cached_property
    def _final_marks(self) -> list[Mark]:
        if not self._gallery:
            return []
        span = "all folds (last fold drawn)"
        return self._gallery.marks(self.last, self.examples.rows, span, self._disputed)

    def _title(self, name: str, title: str = "") -> str:
        """Returns a model's title, after "A: " or "B: " if it is one of the pair."""
        title = title or CLASSIFIERS[name].title
        return f"{'AB'[self.pair.index(name)]}: {title}" if name in self.pair else title

    def explain_case(self, model: Any, point: Array) -> Explanation:
        fold = model[self.pair[0]].number // len(self.names) + 1
        first, second = (
            explained(model[name], point, self.problem, lead=f"Model {role}, fold {fold}")
            for role, name in zip("AB", self.pair, strict=True)
        )
        (a_says, *a_working), (b_says, *b_working) = first.working, second.working
        working = [a_says, b_says, Note("A's working:"), *a_working, Note("B's:"), *b_working]
        return Explanation(working, colour=first.colour if first.colour == second.colour else None)

    @cached_property
    def accuracies(self) -> dict[str, float]:
        return {name: float(right.mean()) for name, right in self.last.right.items()}

    def own_panels(self) -> Iterator[Panel]:
        table = Table(
            ["classifier (click to make it B)", "accuracy, all folds"],
            [[self._entry(name), percent(accuracy)] for name, accuracy in self.accuracies.items()],
            lit=[self.names.index(name) for name in self.pair],
            bars=list(self.accuracies.values()),
            patches=[self._making_rival(name) for name in self.names],
        )
        yield Sheet("league", "Scores", [table])

    def _entry(self, name: str) -> str:
        models = [as_fitted(one.model[name]) for one in self.rounds]
        title = self._title(name, models[0].title)
        return f"{title}, out of steps" if any(model.ran_out for model in models) else title

    def _making_rival(self, name: str) -> dict[str, str]:
        """Returns the patch that makes this model B. Choosing A itself swaps the two."""
        return {"rival": name} | ({"classifier": self.pair[1]} if name == self.pair[0] else {})

    def notes(self) -> Iterator[Block]:
        yield from super().notes()
        yield from fold_notes(self.examples, self.settings.folds)

    def resolved(self) -> Settings:
        return {"rival": self.pair[1]}

    def outcome(self) -> str:
        first, second = (
            f"{CLASSIFIERS[name].title} {percent(self.accuracies[name])} "
            f"({(~self.last.right[name]).sum():,} wrong)"
            for name in self.pair
        )
        rows, p = count(len(self.examples), "row"), apart(self.last.p, SIGNIFICANCE)[0]
        return f"On {rows}, {first}, {second}: McNemar's exact p = {p}."

    def findings(self) -> dict[str, Any]:
        return {
            "accuracies": self.accuracies,
            "rival": self.pair[1],
            "discordant": list(self.last.discordant),
            "p": self.last.p,
            "difference": self.last.difference,
        }

    def program(self) -> programs.Program:
        return programs.comparison(self.rounds, self.examples, self.pair)


def _yes(holds: bool) -> str:
    return "yes" if holds else "no"
