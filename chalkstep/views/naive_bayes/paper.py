"""Naive Bayes on paper: each class's product, factor by factor, and the posteriors."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Step
from chalkstep.algorithms.naive_bayes import (
    CANDIDATES,
    Began,
    Columns,
    Counts,
    Decided,
    Fitted,
    Normals,
    Read,
    Scored,
    Skipped,
    Weighed,
    all_zero,
)
from chalkstep.paper.paper import Paper
from chalkstep.running.run import Run
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Note, Table
from chalkstep.vocabulary.questions import Choice, Quantity, Question
from chalkstep.vocabulary.text import from_log, num

from . import arithmetic
from .statement import statement
from .view import NaiveBayesView
from .weighing import ByProducts

MOST_CLASSES, MOST_CURVES = 4, 20
MOST_ROWS, MOST_COUNTED, MOST_CLUES = 20, 80, 6
# A narrower lead is a near tie, and a larger posterior could be guessed.
LEAST_LEAD, LARGEST_POSTERIOR = 0.1, 0.95
# Some clue must favour the loser, by at least this logarithm of a ratio.
LEAST_LEAN = 0.01
LEAST_LIKELIHOOD = 0.001


class NaiveBayesPaper(Paper):
    def __init__(self, run: Run, settings: Settings) -> None:
        super().__init__(run, settings)
        assert isinstance(run.view, NaiveBayesView)
        self.view, self.setup, self.tags = run.view, run.view.setup, self.problem.tags
        self.last = run.trace.last
        self.weighed = [step for step in run.view.scored if isinstance(step, Weighed)]

    def statement(self) -> Iterator[Block]:
        return statement(self.setup)

    def is_update(self, step: Step[Any]) -> bool:
        return isinstance(step, Scored)

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        assert isinstance(step, Scored)
        names = ["prior", *self.setup.case_labels]
        cells = {"factor": "posterior" if isinstance(step, Decided) else names[step.place + 1]}
        return cells | {f"class {self.tags[c]}": self._cell(step, c) for c in self._classes}

    @property
    def _classes(self) -> Sequence[int]:
        """Of many, the two that end highest."""
        return range(len(self.tags)) if len(self.tags) <= MOST_CLASSES else self.view.weighing.pair

    def _cell(self, step: Scored, c: int) -> str:
        if isinstance(weighing := self.view.weighing, ByProducts):
            return weighing.products.cell(step, c)
        match step:
            case Decided():
                return "undefined" if all_zero(step.scores) else arithmetic.chance(step, c)
            case Skipped():
                return "skipped"
            case Weighed():
                return f"+ ln {from_log(step.log_likelihood[c])} = {num(step.scores[c])}"
        return f"ln {num(step.model.priors[c])} = {num(step.scores[c])}"

    def in_full(self) -> Sequence[Recorded]:
        """Words and numbers are fitted and weighed differently. The table shows the start."""

        def kind(step: Step[Any]) -> tuple[type, bool]:
            if isinstance(step, Fitted):
                return Fitted, step.column in self.setup.coded
            is_word = isinstance(step, Weighed) and isinstance(self._fit(step), Counts)
            return type(step), is_word

        firsts = {kind(kept.step): kept for kept in reversed(self.run.trace.kept)}
        del firsts[Began, False]
        # Only the last message brings the counts to their totals.
        firsts |= {kind(k.step): k for k in self.run.trace.kept if isinstance(k.step, Read)}
        return sorted(firsts.values(), key=lambda kept: kept.number)

    def _fit(self, step: Weighed) -> Counts | Normals:
        return step.model.distribution_for(step.place, self.setup.case[step.place])[0]

    def answer(self) -> Iterator[Block]:
        if isinstance(self.last, Decided):
            yield arithmetic.posteriors(self.last, self.tags)
        yield from self._curves()
        if tested := self.view.tested:
            errors = [f"{number:,}" for number in tested.errors]
            yield Table(["k", *map(num, CANDIDATES)], [["validation errors", *errors]])

    def _curves(self) -> Iterator[Block]:
        if not isinstance(model := self.setup.model, Columns):
            return
        rows = [
            [name, *(f"{num(fit.means[c])}, {num(fit.spreads[c])}" for c in self._classes)]
            for name, fit in zip(self.problem.names, model.columns, strict=True)
            if isinstance(fit, Normals)
        ]
        if len(rows) > MOST_CURVES:
            yield Note(f"The first {MOST_CURVES} of {len(rows):,} columns of numbers:")
        if rows:
            head = [f"μ, σ² for {self.tags[c]}" for c in self._classes]
            yield Table(["column", *head], rows[:MOST_CURVES])

    def posed_figure(self) -> str | None:
        """Nothing that is asked can be read from one."""
        return None

    def questions(self) -> Sequence[Question]:
        if not (isinstance(self.last, Decided) and self.weighed):
            return ()
        first, posteriors = self.tags[0], self.last.posteriors
        return [
            self._fitting(),
            *map(self._likelihoods, (0, len(self.tags) - 1)),
            Choice("Which class is predicted?", self.tags, [int(posteriors.argmax())]),
            Quantity(f"Find the posterior probability of {first}.", ["P"], [float(posteriors[0])]),
        ]

    def _fitting(self) -> Quantity:
        for step in self.weighed:
            if isinstance(fit := self._fit(step), Normals):
                name = self.problem.names[step.place]
                return Quantity(
                    f"Find the mean and the variance of {name} in each class.",
                    [f"{symbol}({tag})" for tag in self.tags for symbol in ("μ", "σ²")],
                    np.column_stack([fit.means, fit.spreads]).ravel().tolist(),
                )
        priors = self.setup.model.priors.tolist()
        return Quantity("Find the priors.", [f"P({tag})" for tag in self.tags], priors)

    def _likelihoods(self, c: int) -> Quantity:
        labels = self.setup.case_labels
        logs = {labels[step.place]: step.log_likelihood[c] for step in self.weighed}
        return Quantity(
            f"Find each of these likelihoods for the class {self.tags[c]}.",
            [f"P({label} | c)" for label in logs],
            np.exp([*logs.values()]).tolist(),
        )

    def flaw(self) -> str | None:
        setup, last = self.setup, self.last
        if setup.is_split:
            return "Choosing k by validation is too long to do by hand. Train on every row."
        cases = setup.examples[0][0]
        is_long = len(cases) > MOST_ROWS or sum(map(len, cases)) > MOST_COUNTED
        if is_long or len(self.weighed) > MOST_CLUES or not isinstance(last, Decided):
            return "There is too much to count by hand. Use fewer rows, columns or words."
        if len(self.weighed) < min(2, len(setup.case)):
            return "Training saw too little of the case. Use more rows, or fewer different words."
        if any(
            isinstance(f, Normals) and not f.spreads.all() for f in map(self._fit, self.weighed)
        ):
            return "A class has a variance of zero."
        if np.isneginf(last.scores).any():
            return "A count of zero wipes out a product. Use smoothing."
        if any(np.exp(step.log_likelihood).min() < LEAST_LIKELIHOOD for step in self.weighed):
            return "A likelihood is too tiny to work by hand. Use classes that overlap more."
        *_, second, winner = last.posteriors.argsort()
        if last.posteriors[winner] - last.posteriors[second] < LEAST_LEAD:
            return "Two classes all but tie."
        leans = [step.log_likelihood[second] - step.log_likelihood[winner] for step in self.weighed]
        if last.posteriors[winner] > LARGEST_POSTERIOR or max(leans, default=0) < LEAST_LEAN:
            return "The winner is plain without any arithmetic."
        return None

    def effort(self) -> int:
        return len(self.weighed) * len(self.tags)


paper_for = NaiveBayesPaper
