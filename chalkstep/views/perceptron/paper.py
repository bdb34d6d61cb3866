"""The perceptron on paper: its mistakes, and the weights after each."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Stop
from chalkstep.algorithms.perceptron import Checked, Line, Passed, Started, Updated
from chalkstep.contract import Fact, ask
from chalkstep.paper.paper import MOST_ROWS_LISTED, Paper
from chalkstep.paper.preparation import NOT_BY_HAND
from chalkstep.running.run import Run
from chalkstep.settings import Settings
from chalkstep.vocabulary.blocks import Block, Note, Table
from chalkstep.vocabulary.questions import Quantity, Question, Selection
from chalkstep.vocabulary.sums import MOST_TERMS
from chalkstep.vocabulary.text import num

from .exercise import PASSES
from .settings import PerceptronSettings
from .statement import MOST_PASSES_BY_HAND, statement
from .view import PerceptronView

MOST_WEIGHTS_ASKED, MOST_CHECKS, MOST_UPDATES = 9, 40, 20


class PerceptronPaper(Paper[PerceptronView, PerceptronSettings]):
    tabulated = (Updated,)

    def __init__(self, run: Run, settings: Settings) -> None:
        super().__init__(run, settings)
        self.wording, self.learner, self.last = self.view.wording, self.view.learner, self.view.last
        self.checks, self.updates = self.steps(Checked), self.steps(Updated)
        self.passes = self.steps(Passed)

    def statement(self) -> Iterator[Block]:
        return statement(self.wording, self.steps(Started)[0].line)

    def columns(self) -> Mapping[str, str]:
        columns = {"epoch": "pass", "row": "point", "x": "x"}
        if self.learner.is_binary:
            columns |= {"y": "y", "score": "score", "w": "new $w"}
            columns |= {"b": "new $b"} if self.settings.intercept else {}
        else:
            columns |= {"own": "class", "own_weights": "class's new $bracketed"}
            columns |= {"rival": "rival", "rival_weights": "rival's new $bracketed"}
        return {name: self.view.notation.text(heading) for name, heading in columns.items()}

    def in_full(self) -> Sequence[Recorded]:
        """Returns a mistake with its update, and a point that is right. It prefers steps whose
        weights are not zero, as those show some arithmetic."""
        kept = self.run.trace.kept
        checks = [
            (place, one.step) for place, one in enumerate(kept) if isinstance(one.step, Checked)
        ]
        checks.sort(key=lambda check: not check[1].line.w.any())
        mistake = [place for place, step in checks if step.mistake][:1]
        right = [place for place, step in checks if not step.mistake][:1]
        update = [
            place + 1
            for place in mistake
            if place + 1 < len(kept) and kept[place + 1].number == kept[place].number + 1
        ]
        return [kept[place] for place in sorted([*mistake, *update, *right])]

    def answer(self) -> Iterator[Block]:
        yield from self.wording.weights(self.last)
        names, model = self.wording.features, self.last.model
        if self.learner.is_binary and len(names) > MOST_TERMS:
            rows = [[name, num(w)] for name, w in zip(names, model.w, strict=True)]
            yield Table(["feature", self.view.notation.text("$w")], rows[:MOST_ROWS_LISTED])
            if len(rows) > MOST_ROWS_LISTED:
                yield Note(f"These are the first {MOST_ROWS_LISTED} of {len(rows):,} weights.")
        elif not self.learner.is_binary and self.last.working_line:
            yield self.wording.class_table(model)

    def questions(self) -> Sequence[Question]:
        if not (self.updates and self.passes):
            return ()
        first_pass = [step.i for step in self.updates if step.epoch == 1]
        variant = {"plain": "final", "pocket": "pocket's", "averaged": "averaged"}
        parts = [
            self._weights("Find the weights after the first update.", self.updates[0].line),
            Selection("Which points are mistakes in the first pass?", first_pass),
            self._weights("Find the weights after the first pass.", self.passes[0].line),
            Quantity("How many updates are made in all?", ["updates"], [self.last.updates]),
            self._weights(f"Find the {variant[self.settings.variant]} weights.", self.last.model),
        ]
        if self.settings.epochs > 1:
            return parts
        return parts[:3] if self.settings.variant == "plain" else [*parts[:3], parts[4]]

    def _weights(self, prompt: str, line: Line) -> Quantity:
        w, b = self.wording.weight_facts(line)
        if self.learner.is_binary:
            return ask(prompt, w, b)
        names = [f"{name} of {tag}" for tag in self.problem.tags for name in (*w.names, *b.names)]
        return ask(prompt, Fact(self.wording.as_vector(line), names))

    def flaw(self) -> str | None:
        last, most = self.last, self.settings.epochs
        if self.problem.plan.standardise:
            return NOT_BY_HAND
        if self.wording.as_vector(last.line).size > MOST_WEIGHTS_ASKED:
            return "There are too many weights to update by hand. Use fewer columns or classes."
        is_long = last.epoch * len(self.learner.y) > MOST_CHECKS or last.updates > MOST_UPDATES
        if is_long or last.epoch > MOST_PASSES_BY_HAND:
            return "The run is too long to do by hand. Use fewer rows, or allow fewer passes."
        if last.updates < 2 or not self.passes[: min(2, most)][-1].mistakes:
            return "The perceptron has too little to learn."
        if self.passes[0].mistakes in (1, len(self.learner.y)):
            return "In the first pass, only one point is a mistake, or all of them are."
        if any(map(self._is_tied, self.checks)):
            return "A score is so near zero, or another, that it turns on a tie."
        return self._flaw_in_the_ending()

    def _is_tied(self, step: Checked) -> bool:
        """At the start, the tie is the one that the statement's rule is there for."""
        size = np.max(abs(step.line.w) @ abs(self.learner.X[step.i]))
        return bool(step.updates and abs(step.margin) <= 0.005 * size)

    def _flaw_in_the_ending(self) -> str | None:
        last, errors = self.last, self.learner.training_errors
        if self.settings.variant == "pocket":
            is_idle = errors(last.model) == errors(last.line)
            return "The pocket is no better than the last weights." if is_idle else None
        if self.settings.epochs >= PASSES and self.run.trace.stop is Stop.OUT_OF_BUDGET:
            return "The passes run out before the perceptron settles. Allow more, or at most two."
        return None

    def effort(self) -> int:
        return len(self.checks) + self.last.updates


paper_for = PerceptronPaper
