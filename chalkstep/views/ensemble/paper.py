"""An ensemble on paper: a row for each tree."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Step
from chalkstep.algorithms.ensemble.methods import Added, Corrected, Finished, Voted, Weighed
from chalkstep.paper.paper import Paper, opened
from chalkstep.running.run import Run
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Table
from chalkstep.vocabulary.questions import Question
from chalkstep.vocabulary.text import num

from .picture import MOST_LABELLED
from .statement import statement
from .view import EnsembleView
from .worksheet import MOST_ROUNDS, Worksheet


class EnsemblePaper(Paper):
    def __init__(self, run: Run, settings: Settings) -> None:
        super().__init__(run, settings)
        assert isinstance(run.view, EnsembleView)
        self.telling, self.last = run.view.telling, run.view.last
        self.steps = [kept.step for kept in run.trace.kept]
        self.worksheet = Worksheet(self.telling, self.steps, self.last)
        self.is_small = self.telling.n <= MOST_LABELLED

    def statement(self) -> Iterator[Block]:
        return statement(self.telling, self.last.model)

    def is_update(self, step: Step[Any]) -> bool:
        return isinstance(step, Added)

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        assert isinstance(step, Added)
        telling, history = self.telling, self.telling.history
        done, measure = history.rounds[step.round - 1], history.measure
        cells = {telling.kind: str(step.round), "what it does": telling.gist(step.member.tree)}
        if isinstance(step, Weighed):
            cells |= {"e": num(step.error), "α": num(step.alpha)}
        if isinstance(step, Corrected):
            cells["sum of squares"] = num(done.training * telling.n)
        else:
            cells[f"training {measure}"] = history.written(done.training)
        if isinstance(step, Voted):
            cells[f"out-of-bag {measure}"] = history.written(done.out_of_bag)
        return cells | (
            {} if done.test is None else {f"test {measure}": history.written(done.test)}
        )

    def in_full(self) -> Sequence[Recorded]:
        """The end only repeats the table."""
        return [kept for kept in super().in_full() if not isinstance(kept.step, Finished)]

    def working(self, kept: Recorded) -> Sequence[Block]:
        working = super().working(kept)
        return opened(working, "residuals") if self.is_small else working

    def answer(self) -> Iterator[Block]:
        """What each tree says of each row, where that can be checked by hand."""
        problem, model, telling = self.problem, self.last.model, self.telling
        if not (self.is_small and 0 < len(model.members) <= MOST_ROUNDS + 1):
            return
        columns = {problem.plan.target or "": [*map(telling.said, problem.y)]}
        weighed = [step for step in self.steps if isinstance(step, Weighed)]
        for m, member in enumerate(model.members):
            if weighed:
                columns[f"weight, round {m + 1}"] = [*map(num, weighed[m].weights)]
            columns[f"{telling.kind} {m + 1}"] = [
                *map(telling.said, member.tree.predict(problem.X))
            ]
        answers = [*map(telling.said, model.predict(problem.X))]
        numbers = [str(problem.number(i)) for i in range(telling.n)]
        rows = list(zip(numbers, *columns.values(), answers, strict=True))
        yield Table(["#", *columns, "prediction"], rows)

    def figures(self) -> Sequence[str]:
        is_long = len(self.last.model.members) > MOST_ROUNDS + 1
        return [*super().figures(), *["errors"] * is_long]

    def questions(self) -> Sequence[Question]:
        return [*self.worksheet.questions()]

    def flaw(self) -> str | None:
        return self.worksheet.flaw()

    def effort(self) -> int:
        return self.worksheet.splits


paper_for = EnsemblePaper
