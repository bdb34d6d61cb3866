"""Cross-validation, the bootstrap and the comparison of two models, on paper."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.evaluation.judging import Contested, Validated
from chalkstep.algorithms.evaluation.metrics import standard_deviation
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.questions import Quantity, Question, Selection
from chalkstep.vocabulary.text import count, in_full, num, percent

from ..classifiers import CLASSIFIERS
from ..comparison import SIGNIFICANCE, Comparison
from ..validation import Bootstrap, KFold, LeaveOneOut
from .inquiry import MOST_BY_HAND, MOST_NAMED, InquiryPaper
from .neighbours import flaw_of_votes, one_prediction, votes, votes_by_hand


class FoldsPaper(InquiryPaper[KFold]):
    @property
    def _leaves_one_out(self) -> bool:
        return isinstance(self.inquiry, LeaveOneOut)

    def parts(self) -> Mapping[str, Array]:
        return {} if self._leaves_one_out else _folds(self)

    def statement(self) -> Iterator[Block]:
        yield self.model()
        if self._leaves_one_out:
            yield Note(
                "Leave out each row in turn, and predict it by a model that is fitted to all the "
                f"others. {_score(self)}"
            )
            return
        yield Note(
            f"{_folding(self)} For each fold, fit a model to the other folds, and score it on that "
            f"one. {_score(self)} Find the scores' mean, and their standard deviation (dividing by "
            "one less than the number of folds)."
        )

    def is_update(self, step: Step[Any]) -> bool:
        return isinstance(step, Validated)

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        assert isinstance(step, Validated)
        if not self._leaves_one_out:
            return {"fold": str(step.place + 1), **_scored(self, step)}
        truth, predicted = step.results.examples.y[0], step.results.predicted[0]
        return {
            "left out": self.point(step.place),
            "true": self.said(truth),
            "predicted": self.said(predicted),
            "wrong" if self.problem.classes else "e²": num(step.results.error),
        }

    def answer(self) -> Iterator[Block]:
        return votes(self, ((one.model, one.results) for one in self.inquiry.rounds))

    def figures(self) -> Sequence[str]:
        return () if self._leaves_one_out else super().figures()

    @property
    def _missed(self) -> list[int]:
        return sorted(row for one in self.inquiry.rounds for row in one.results.missed.tolist())

    def questions(self) -> Sequence[Question]:
        if not votes_by_hand(self):
            return ()
        scores = self.inquiry.scores
        middle = self.inquiry.rounds[len(scores) // 2]
        lead = f"When {'it' if self._leaves_one_out else f'fold {middle.place + 1}'} is held out"
        start = [
            one_prediction(self, lead, middle.results),
            Selection("Which points are predicted wrongly when they are held out?", self._missed),
        ]
        if self._leaves_one_out:
            prompt = "Find the leave-one-out accuracy, from 0 to 1."
            return [*start, Quantity(prompt, ["accuracy"], [float(scores.mean())])]
        return [
            *start,
            Quantity("Find each fold's accuracy, from 0 to 1.", [*self.parts()], scores.tolist()),
            Quantity(
                "Find the mean and the standard deviation of those.",
                ["mean", "standard deviation"],
                [float(scores.mean()), standard_deviation(scores)],
            ),
        ]

    def flaw(self) -> str | None:
        if flaw := flaw_of_votes(self, ((one.model, one.results) for one in self.inquiry.rounds)):
            return flaw
        if not 0 < len(self._missed) < len(self.problem.rows) / 2:
            return "The model is perfect, or no better than chance."
        return None if standard_deviation(self.inquiry.scores) else "Every fold scores the same."


class BootstrapPaper(InquiryPaper[Bootstrap]):
    def statement(self) -> Iterator[Block]:
        yield self.model()
        yield Note(
            f"Draw {self.inquiry.fits} resamples, each of {len(self.problem.rows):,} rows, at "
            f"random with replacement (seed {self.settings['seed']}). Fit a model to each, and "
            f"score it on the rows that were never drawn. {_score(self)} Find the scores' mean, "
            "and their percentiles 2.5 and 97.5, interpolating between scores."
        )

    def is_update(self, step: Step[Any]) -> bool:
        return isinstance(step, Validated)

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        assert isinstance(step, Validated)
        cells = {"resample": str(step.place + 1)}
        if len(step.split.training) <= MOST_NAMED:
            cells["drawn"] = self.points(step.split.training)
        return cells | _scored(self, step)


class ComparisonPaper(InquiryPaper[Comparison]):
    def parts(self) -> Mapping[str, Array]:
        return _folds(self)

    def statement(self) -> Iterator[Block]:
        for role, name in zip("AB", self.inquiry.pair, strict=True):
            yield self.model(name, f"Model {role}")
        yield Note(
            f"{_folding(self)} Each row is predicted by models fitted to the other folds. Only A "
            "is right on b rows, and only B on c. McNemar's exact two-sided test gives:"
        )
        yield formula(
            r"p = \min\left(1,\; 2 \sum_{i=0}^{\min(b, c)} "
            r"\binom{b + c}{i} \frac{1}{2^{b + c}}\right)"
        )
        yield Note(
            f"The gap in accuracy is significant if p is under {SIGNIFICANCE}, and matters if it "
            f"is {in_full(self.settings['matters'])} percentage points or more."
        )

    def is_update(self, step: Step[Any]) -> bool:
        return isinstance(step, Contested)

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        assert isinstance(step, Contested)
        first, second = (step.right[name][step.split.held] for name in self.inquiry.pair)
        tallies = {
            "A right": first,
            "B right": second,
            "only A": first & ~second,
            "only B": second & ~first,
        }
        cells = {"fold": str(step.place + 1), "rows": f"{len(first):,}"}
        return cells | {name: f"{rows.sum():,}" for name, rows in tallies.items()}

    def answer(self) -> Iterator[Block]:
        rows = [
            [CLASSIFIERS[name].named(self.settings), percent(accuracy)]
            for name, accuracy in self.inquiry.accuracies.items()
        ]
        yield Table(["model", "accuracy, all folds"], rows)

    def figures(self) -> Sequence[str]:
        return ["stage"] if self.inquiry.stage() else []


def _folds(paper: InquiryPaper[Any]) -> dict[str, Array]:
    return {f"fold {number}": one.held for number, one in enumerate(paper.inquiry.folds, 1)}


def _folding(paper: InquiryPaper[Any]) -> str:
    folds = count(len(paper.inquiry.folds), "fold")
    return f"The rows are cut into {folds}, {paper.dealt(paper.settings['shuffle'])}."


def _score(paper: InquiryPaper[Any]) -> str:
    if paper.problem.classes:
        return "The score is the accuracy: the share of rows that are right."
    return "The score is the MSE: the mean of (y − ŷ)²."


def _scored(paper: InquiryPaper[Any], step: Validated) -> dict[str, str]:
    """Rows are named in a small table, and counted in a large one."""
    rows = {"held out": step.split.held}
    if paper.problem.classes:
        rows["wrong"] = step.results.missed
    is_small = len(paper.problem.rows) <= MOST_BY_HAND
    cells = {
        name: paper.points(one) if is_small else count(len(one), "row")
        for name, one in rows.items()
    }
    return cells | {paper.inquiry.score_name: num(paper.inquiry.score(step.results.error))}
