"""The perceptron on paper: its mistakes, and the weights after each."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Step, Stop
from chalkstep.algorithms.perceptron import Checked, Line, Passed, PerceptronStep, Updated
from chalkstep.paper.paper import MOST_ROWS_LISTED, Paper
from chalkstep.paper.preparation import NOT_BY_HAND
from chalkstep.running.run import Run
from chalkstep.settings.shared import Settings
from chalkstep.vocabulary.blocks import Block, Note, Table
from chalkstep.vocabulary.questions import Quantity, Question, Selection
from chalkstep.vocabulary.sums import MOST_TERMS
from chalkstep.vocabulary.text import num, signed, subscript, vec

from .exercise import PASSES
from .statement import MOST_PASSES_BY_HAND, statement
from .view import PerceptronView

MOST_WEIGHTS_ASKED, MOST_CHECKS, MOST_UPDATES = 9, 40, 20
MOST_COORDINATES = 4


class PerceptronPaper(Paper):
    def __init__(self, run: Run, settings: Settings) -> None:
        super().__init__(run, settings)
        assert isinstance(run.view, PerceptronView)
        assert isinstance(run.trace.last, PerceptronStep)
        self.setup, self.say, self.last = run.view.setup, run.view.setup.spelling, run.trace.last
        self.summary = run.view.frames.summary
        steps = [kept.step for kept in run.trace.kept]
        self.checks = [step for step in steps if isinstance(step, Checked)]
        self.updates = [step for step in steps if isinstance(step, Updated)]
        self.passes = [step for step in steps if isinstance(step, Passed)]

    def statement(self) -> Iterator[Block]:
        first = self.run.trace.kept[0].step
        assert isinstance(first, PerceptronStep)
        return statement(self.setup, first)

    def is_update(self, step: Step[Any]) -> bool:
        return isinstance(step, Updated)

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        assert isinstance(step, Updated)
        setup, x, y, line = self.setup, self.setup.X[step.i], self.setup.y[step.i], step.line
        cells = {"pass": f"{step.epoch:,}", "point": str(self.problem.number(step.i))}
        cells["x"] = vec(x, MOST_COORDINATES)
        if setup.binary:
            cells |= {"y": signed(y), "score": num(float(step.before.scores(x)))}
            cells[self.say("new w")] = vec(line.w, MOST_TERMS)
            return cells | ({self.say("new b"): num(float(line.b))} if setup.intercept else {})
        for role, c in (("class", y), ("rival", setup.rival(step.before, step.i))):
            weights = vec(setup.weights(Line(line.w[c], line.b[c])), MOST_COORDINATES)
            cells |= {role: self.problem.tags[c], self.say(f"{role}'s new (w, b)"): weights}
        return cells

    def in_full(self) -> Sequence[Recorded]:
        """A mistake with its update, and a point that is right. Zero weights show no arithmetic."""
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
        yield from self.summary.weights(self.last)
        names, model = self.setup.names, self.last.model
        if self.setup.binary and len(names) > MOST_TERMS:
            rows = [[name, num(w)] for name, w in zip(names, model.w, strict=True)]
            yield Table(["feature", self.say("w")], rows[:MOST_ROWS_LISTED])
            if len(rows) > MOST_ROWS_LISTED:
                yield Note(f"These are the first {MOST_ROWS_LISTED} of {len(rows):,} weights.")
        elif not self.setup.binary and self.last.working_line:
            yield self.summary.class_table(model)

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
            self._weights(
                f"Find the {variant[self.settings['variant']]} weights.", self.last.model
            ),
        ]
        if self.settings["epochs"] > 1:
            return parts
        return parts[:3] if self.settings["variant"] == "plain" else [*parts[:3], parts[4]]

    def _weights(self, prompt: str, line: Line) -> Quantity:
        setup, say = self.setup, self.say
        names = [say("w") + subscript(n + 1) for n in range(len(setup.names))]
        names += [say("b")] * setup.intercept
        if setup.binary:
            return Quantity(prompt, names, setup.weights(line).tolist())
        values = np.column_stack([line.w, line.b])[:, : len(names)].ravel().tolist()
        return Quantity(prompt, [f"{w} of {c}" for c in self.problem.tags for w in names], values)

    def flaw(self) -> str | None:
        last, most = self.last, self.settings["epochs"]
        if self.problem.plan.standardise:
            return NOT_BY_HAND
        if last.line.w.size + last.line.b.size * self.setup.intercept > MOST_WEIGHTS_ASKED:
            return "There are too many weights to update by hand. Use fewer columns or classes."
        is_long = last.epoch * len(self.setup.y) > MOST_CHECKS or last.updates > MOST_UPDATES
        if is_long or last.epoch > MOST_PASSES_BY_HAND:
            return "The run is too long to do by hand. Use fewer rows, or allow fewer passes."
        if last.updates < 2 or not self.passes[: min(2, most)][-1].mistakes:
            return "The perceptron has too little to learn."
        if self.passes[0].mistakes in (1, len(self.setup.y)):
            return "The first pass has only one mistake, or nothing else."
        if any(map(self._is_tied, self.checks)):
            return "A score is so near zero, or another, that it turns on a tie."
        return self._flaw_in_the_ending()

    def _is_tied(self, step: Checked) -> bool:
        """At the start, the tie is the one that the statement's rule is there for."""
        size = np.max(abs(step.line.w) @ abs(self.setup.X[step.i]))
        return bool(step.updates and abs(step.margin) <= 0.005 * size)

    def _flaw_in_the_ending(self) -> str | None:
        last, setup = self.last, self.setup
        if self.settings["variant"] == "pocket":
            is_idle = setup.errors(last.model) == setup.errors(last.line)
            return "The pocket is no better than the last weights." if is_idle else None
        if self.settings["epochs"] >= PASSES and self.run.trace.stop is Stop.OUT_OF_BUDGET:
            return "The passes run out before the perceptron settles. Allow more, or at most two."
        return None

    def effort(self) -> int:
        return len(self.checks) + self.last.updates


paper_for = PerceptronPaper
