"""An ensemble on paper: a row for each tree."""

from collections.abc import Iterator, Mapping, Sequence

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.ensemble.methods import Added, Finished, Weighed
from chalkstep.paper.paper import Paper
from chalkstep.running.run import Run
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Table
from chalkstep.vocabulary.questions import Question
from chalkstep.vocabulary.text import num

from .picture import MOST_LABELLED
from .settings import EnsembleSettings
from .statement import statement
from .view import EnsembleView
from .worksheet import MOST_ROUNDS, Worksheet


class EnsemblePaper(Paper[EnsembleView, EnsembleSettings]):
    tabulated = (Added,)

    def __init__(self, run: Run, settings: Settings) -> None:
        super().__init__(run, settings)
        self.wording, self.last, self.worksheet = (
            self.view.wording,
            self.view.last,
            Worksheet(self.view),
        )

    def statement(self) -> Iterator[Block]:
        return statement(self.wording, self.last.model)

    def columns(self) -> Mapping[str, str]:
        measure = self.view.history.measure
        columns = {"round": self.wording.kind, "gist": "what it does", "error": "e", "alpha": "α"}
        if self.settings.method == "gradient_boosting":
            columns["sum_of_squares"] = "sum of squares"
        else:
            columns["training_error"] = f"training {measure}"
        return columns | {
            "out_of_bag_error": f"out-of-bag {measure}",
            "test_error": f"test {measure}",
        }

    def in_full(self) -> Sequence[Recorded]:
        """Leaves out the last step, which only repeats the table."""
        return [kept for kept in super().in_full() if not isinstance(kept.step, Finished)]

    def answer(self) -> Iterator[Block]:
        """Gives what each tree says of each row, where that can be checked by hand."""
        problem, model, wording = self.problem, self.last.model, self.wording
        if not (len(problem.y) <= MOST_LABELLED and 0 < len(model.members) <= MOST_ROUNDS + 1):
            return
        columns = {problem.plan.target or "": [*map(wording.written_answer, problem.y)]}
        weighed = self.steps(Weighed)
        for m, member in enumerate(model.members):
            if weighed:
                columns[f"weight, round {m + 1}"] = [*map(num, weighed[m].weights)]
            columns[f"{wording.kind} {m + 1}"] = [
                *map(wording.written_answer, member.tree.predict(problem.X))
            ]
        answers = [*map(wording.written_answer, model.predict(problem.X))]
        numbers = [str(problem.number(i)) for i in range(len(problem.y))]
        rows = list(zip(numbers, *columns.values(), answers, strict=True))
        yield Table(["#", *columns, "prediction"], rows)

    def figures(self) -> Sequence[str]:
        is_long = len(self.last.model.members) > MOST_ROUNDS + 1
        return [*super().figures(), "errors"] if is_long else super().figures()

    def questions(self) -> Sequence[Question]:
        return [*self.worksheet.questions()]

    def flaw(self) -> str | None:
        return self.worksheet.flaw()

    def effort(self) -> int:
        return self.worksheet.splits


paper_for = EnsemblePaper
