"""Is A really better than B? Every classifier on the same folds, and McNemar's exact test."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from math import comb
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step, Steps
from chalkstep.algorithms.evaluation import judging
from chalkstep.algorithms.evaluation.judging import Contested, ContestStep, Doubted, Paired, Weighed
from chalkstep.algorithms.evaluation.metrics import DECIMALS, repeats_to_tell
from chalkstep.contract.predicting import Explanation
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Cell, Note, Offer, Table
from chalkstep.vocabulary.frame import Frame, Role
from chalkstep.vocabulary.marks import Inset, Mark, Scatter, Text
from chalkstep.vocabulary.panels import Board, Panel, Sheet
from chalkstep.vocabulary.questions import Choice, Quantity
from chalkstep.vocabulary.sums import all_terms
from chalkstep.vocabulary.text import apart, count, in_full, num, percent

from .classifiers import CLASSIFIERS, Classifier
from .inquiry import FIT_ONCE, Inquiry
from .matrix_working import numbers
from .reasons import explained
from .symbols import OF_COMPARISON, SYMBOLS
from .trainer import CheaperRuns, Trainer

SIGNIFICANCE = 0.05
USUAL_RIVALS = "gradient_descent", "knn"
COLUMNS = 4
# A picture is one unit wide, and has two lines of text above it.
LINE, ROW_HEIGHT = 0.19, 1.45
CROWDED = 300
PAIR_ON_TWO_FOLDS = Offer("Fit only A and B, on two folds", {"league": "0", "folds": "2"})


def pair_of(settings: Settings) -> tuple[str, str]:
    """A and B. They are never of one kind, so each has its own settings."""
    first = settings["classifier"]
    return first, settings["rival"] or next(name for name in USUAL_RIVALS if name != first)


def contestants(settings: Settings) -> list[str]:
    pair = pair_of(settings)
    if not settings["league"]:
        return list(pair)
    return [name for name, one in CLASSIFIERS.items() if one.in_league or name in pair]


class Comparison(Inquiry):
    code = (judging.compare,)
    last: Weighed

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.pair = pair_of(settings)
        if self.pair[0] == self.pair[1]:
            usual = pair_of({**settings, "rival": None})[1]
            raise Refusal(
                f"A and B are both {self.classifier.title}. Choose another classifier as B.",
                Offer(f"Compare with {CLASSIFIERS[usual].title}", {"rival": "auto"}),
            )
        self.titles = [CLASSIFIERS[name].title for name in self.pair]
        self.names = contestants(settings)
        self.rounds: list[Any] = []

    @property
    def fits(self) -> int:
        return len(self.folds) * self.kinds

    @property
    def kinds(self) -> int:
        return len(self.names)

    @property
    def queries(self) -> int:
        return len(self.examples) // len(self.folds)

    @property
    def cheaper_runs(self) -> CheaperRuns:
        return [(4, PAIR_ON_TWO_FOLDS)] * (self.fits > 4) + [(1, FIT_ONCE)]

    @property
    def judged_classifiers(self) -> Sequence[Classifier]:
        return [CLASSIFIERS[name] for name in self.pair]

    def symbols(self) -> Mapping[str, str]:
        return SYMBOLS | OF_COMPARISON

    def run(self, trainer: Trainer) -> Steps:
        fits = {name: partial(trainer.fit, name=name) for name in self.names}
        return judging.compare(fits, self.examples, self.folds, *self.pair)

    def watch(self, number: int, step: Step[Any]) -> str | None:
        if isinstance(step, Contested):
            self.rounds.append(step)
        return None

    def explain_case(self, model: Any, point: Array) -> Explanation:
        fold = model[self.pair[0]].number // len(self.names) + 1
        first, second = (
            explained(model[name], point, self.problem, lead=f"Model {role}, fold {fold}")
            for role, name in zip("AB", self.pair, strict=True)
        )
        reasons = [Note("A's working:"), *first.working[1:], Note("B's:"), *second.working[1:]]
        agreed = first.colour if first.colour == second.colour else None
        return Explanation([first.working[0], second.working[0], *reasons], colour=agreed)

    def frame(self, number: int, step: Step[Any]) -> Frame:
        assert isinstance(step, ContestStep)
        if isinstance(step, Contested):
            held = step.split.held
            return replace(
                self._contested(step),
                marks=self._gallery(step, held, f"fold {step.place + 1}"),
                hollow=held,
                focus=None if self.plane else held,
            )
        assert isinstance(step, Paired)
        if isinstance(step, Weighed):
            frame = self._weighed(step)
        else:
            frame = self._doubted(step) if isinstance(step, Doubted) else self._paired(step)
        disputed = self._disputed
        roles = [
            Role(disputed[step.right[name][disputed]], [f"only {title} is right"])
            for name, title in zip(self.pair, self.titles, strict=True)
        ]
        return replace(frame, marks=self._final_gallery, focus=disputed, roles=roles)

    def _contested(self, step: Contested) -> Frame:
        held = step.split.held
        sentence = (
            f"Fold {step.place + 1} of {len(self.folds)}: every classifier learns from the same "
            f"{count(len(step.split.training), 'row')}, and is tested on the same {len(held):,}."
        )
        rows = []
        for name in self.pair:
            right, title = step.right[name][held], self._role(name) + CLASSIFIERS[name].title
            rows.append([title, f"{right.sum():,} of {len(held):,}", percent(right.mean())])
        others = [
            f"{CLASSIFIERS[name].title} {step.right[name][held].sum():,}"
            for name in self.names
            if name not in self.pair
        ]
        rest = [Note(f"The others get this many right: {', '.join(others)}.")] * bool(others)
        return Frame(sentence, [Table(["model", "right", "accuracy"], rows), *rest])

    def _paired(self, step: Paired) -> Frame:
        (neither, c), (b, both) = step.table.counts.tolist()
        first, second = self.titles
        sentence = (
            "Only the rows where they differ tell them apart: "
            f"{first} alone is right on b = {b:,}, "
            f"and {second} alone on c = {c:,}."
        )
        table = Table(
            ["rows", f"{second} right", f"{second} wrong"],
            [[f"{first} right", str(both), str(b)], [f"{first} wrong", str(c), str(neither)]],
            cells=[Cell(0, 2, lit=True), Cell(1, 1, lit=True)],
        )
        return Frame(sentence, [table])

    def _doubted(self, step: Doubted) -> Frame:
        (_, c), (b, _) = step.table.counts.tolist()
        sentence = (
            f"If the two were equally good, each disputed row would be a coin toss. A split as "
            f"uneven as {b:,} to {c:,} would then have probability {num(step.p)}."
        )
        test = numbers(
            r"p = \min\left(1,\; 2 \sum_{i=0}^{@} \binom{@}{i} \frac{1}{2^{@}}\right) = @",
            *(min(b, c), b + c, b + c, step.p),
        )
        asked = f"With b = {b} and c = {c}, what is McNemar's exact two-sided p-value?"
        caveat = Note(
            "This is the p-value of McNemar's test. It is not the chance that they are "
            "equally good."
        )
        terms = all_terms(
            min(b, c) + 1,
            ["i", f"chance of i heads in {count(b + c, 'toss', 'tosses')}"],
            lambda i: [str(i), num(comb(b + c, i) / 2 ** (b + c))],
        )
        return Frame(
            sentence,
            [test, *[terms] * (min(b, c) > 0), caveat],
            questions=[Quantity(asked, ["p"], [step.p])] * (b + c <= 12),
        )

    def _weighed(self, step: Weighed) -> Frame:
        (_, c), (b, _) = step.table.counts.tolist()
        gap, matters = 100 * abs(step.difference), self.settings["matters"]
        is_significant, is_large = step.p < SIGNIFICANCE, round(gap, DECIMALS) >= matters
        p, points = apart(step.p, SIGNIFICANCE)[0], apart(round(gap, DECIMALS), matters)[0]
        first, second = self.titles[:: -1 if c > b else 1]
        lead = f"Tested on the same rows, {first} beats {second} by {points} percentage points"
        sentence = {
            (True, True): f"{lead}: more than luck explains, and enough to matter.",
            (True, False): f"{lead}: more than luck explains, but too little to matter.",
            (False, True): f"{lead}. That would matter, but it could be luck: get more data.",
            (False, False): f"{lead}: it could be luck, and it is too little to matter.",
        }[is_significant, is_large]
        if b == c:
            sentence = (
                f"{first} and {second} get equally many right. That does not prove "
                "them equally good."
            )
        difference = numbers(
            r"\text{accuracy of A} - \text{accuracy of B} = \frac{@ - @}{@} = @",
            *(b, c, step.table.total, step.difference),
        )
        rows = [
            ["Significant?", f"p = {p}", f"under {SIGNIFICANCE}", _yes(is_significant)],
            ["Relevant?", f"{points} points", f"{in_full(matters)} or more", _yes(is_large)],
        ]
        question = Choice(
            f"p = {p}. Is the difference significant at {SIGNIFICANCE}?",
            ["No", "Yes"],
            [int(is_significant)],
        )
        working: list[Block] = [difference, Table(["", "found", "needed", "answer"], rows)]
        if is_large and not is_significant and b != c:
            enough = repeats_to_tell(b, c, SIGNIFICANCE) * step.table.total
            working.append(Note(f"A lead like this would be significant on {enough:,} rows."))
        return Frame(sentence, working, questions=[question])

    def stage(self) -> Board | None:
        if not self.picture.draws:
            return None
        return Board(
            "stage",
            "Classifiers",
            [(0, self._across), (-ROW_HEIGHT * self._down - LINE, 1.3 * LINE)],
            equal=True,
        )

    @property
    def _down(self) -> int:
        return -(-len(self.names) // COLUMNS)

    @property
    def _across(self) -> int:
        return min(COLUMNS, len(self.names))

    @cached_property
    def _disputed(self) -> Array:
        return np.flatnonzero(self.last.right[self.pair[0]] != self.last.right[self.pair[1]])

    @cached_property
    def _final_gallery(self) -> list[Mark]:
        return self._gallery(self.last, self.examples.rows, "all folds (last fold drawn)")

    def _gallery(self, step: ContestStep, rows: Array, span: str) -> list[Mark]:
        """A small picture of each model, with its accuracy on these rows."""
        if not (self.plane and self.picture.draws):
            return []
        colours = np.array(self.problem.colours)[self.examples.y[rows]]
        size = 2.8 if len(rows) <= CROWDED else 1.5
        points = Scatter(self.plane.places[rows], colours, size=size)
        marks: list[Mark] = [Text((self._across / 2, 0.6 * LINE), f"Accuracy on {span}")]
        rings: list[Mark] = []
        if isinstance(step, Paired) and len(self._disputed):
            rings.append(Scatter(self.plane.places[self._disputed], look="hollow", size=3 * size))
            foot = -ROW_HEIGHT * self._down - 0.5 * LINE
            marks.append(
                Text((self._across / 2, foot), "ringed: only A or only B is right", style="guide")
            )
        for place, (name, model) in enumerate(step.model.items()):
            left, top = place % COLUMNS, -ROW_HEIGHT * (place // COLUMNS) - 0.48
            edges = [left + 0.03, left + 0.97, top - 0.94, top]
            regions = self.picture.model(model if self.has_regions(CLASSIFIERS[name]) else None)
            inside = [regions, *rings * (name in self.pair), points]
            title = f"{self._role(name)}{CLASSIFIERS[name].title}"
            marks += [
                Inset(
                    edges,
                    self.plane.window.tolist(),
                    inside,
                    "focus" if name in self.pair else "guide",
                ),
                Text((left + 0.5, top + 1.6 * LINE), title),
                Text((left + 0.5, top + 0.6 * LINE), percent(step.right[name][rows].mean())),
            ]
        return marks

    def _role(self, name: str) -> str:
        return f"{'AB'[self.pair.index(name)]}: " if name in self.pair else ""

    @cached_property
    def accuracies(self) -> dict[str, float]:
        return {name: float(right.mean()) for name, right in self.last.right.items()}

    def own_panels(self) -> Iterator[Panel]:
        names = self.names
        table = Table(
            ["classifier (click to make it B)", "accuracy, all folds"],
            [[self._entry(name), percent(accuracy)] for name, accuracy in self.accuracies.items()],
            lit=[names.index(name) for name in self.pair],
            bars=list(self.accuracies.values()),
            patches=[self._making_rival(name) for name in names],
        )
        yield Sheet("league", "Scores", [table])

    def _entry(self, name: str) -> str:
        models = [one.model[name] for one in self.rounds]
        remark = ", out of steps" * any(model.ran_out for model in models)
        return f"{self._role(name)}{models[0].title}{remark}"

    def _making_rival(self, name: str) -> dict[str, str]:
        """Choosing A itself swaps the two."""
        return {"rival": name} | ({"classifier": self.pair[1]} if name == self.pair[0] else {})

    def notes(self) -> Iterator[Block]:
        yield from super().notes()
        yield from self.fold_notes()

    def resolved(self) -> Mapping[str, Any]:
        return {"rival": self.pair[1]}

    def outcome(self) -> str:
        first, second = (
            f"{CLASSIFIERS[name].title} {percent(self.accuracies[name])} "
            f"({(~self.last.right[name]).sum():,} wrong)"
            for name in self.pair
        )
        rows, p = count(len(self.examples), "row"), apart(self.last.p, SIGNIFICANCE)[0]
        return f"On {rows}, {first}, {second}: McNemar's exact p = {p}."

    def figures(self) -> dict[str, Any]:
        (_, c), (b, _) = self.last.table.counts.tolist()
        return {
            "accuracies": self.accuracies,
            "rival": self.pair[1],
            "discordant": [b, c],
            "p": self.last.p,
            "difference": self.last.difference,
        }


def _yes(holds: bool) -> str:
    return "yes" if holds else "no"
