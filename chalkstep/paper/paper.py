"""A run on paper: the problem that it solves, its key, and what a worksheet asks of it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.settings import write_number
from chalkstep.algorithms.core.steps import Step
from chalkstep.preparing.problem import Problem
from chalkstep.running.run import Run
from chalkstep.settings.shared import Settings
from chalkstep.vocabulary.blocks import AllTerms, Block, Note, Table
from chalkstep.vocabulary.questions import Question
from chalkstep.vocabulary.text import count

MOST_ROWS_LISTED = 60
# A row of a table cannot be split between pages.
LONGEST_CELL = 400


class Paper:
    """This gives any page a plain key. A page's paper.py does better, and sets its worksheet.

    Nothing here speaks of clicking, or names a setting as a link spells it.
    """

    def __init__(self, run: Run, settings: Settings) -> None:
        self.run, self.settings, self.problem = run, settings, run.problem

    def statement(self) -> Iterator[Block]:
        """All that a student needs besides the `data`, and nothing of the answer: the rule, the
        start, the order, the conventions, and how any tie is broken."""
        page, resolved = self.run.page, self.run.resolved()
        in_effect = {**self.settings, **{n: v for n, v in resolved.items() if not self.settings[n]}}
        for setting in page.declared:
            control, text = page.control(setting.name), setting.write(in_effect[setting.name])
            if control.main and control.shown(in_effect):
                yield Note(f"{control.label}: {control.names.get(text, text)}.")

    def data(self) -> Iterator[Block]:
        problem = self.problem
        if not self.run.page.uses_data:
            return
        target = f" Target: {problem.plan.target}." * bool(self.run.page.tasks)
        yield Note(
            f"Data: {problem.data.name}, {count(len(problem.rows), 'row')}. "
            f"Columns used: {', '.join(problem.columns)}.{target}"
        )
        if len(problem.rows) <= MOST_ROWS_LISTED:
            yield self.data_table()

    def data_table(self) -> Table:
        problem = self.problem
        target = [problem.plan.target] * bool(self.run.page.tasks)
        names = list(dict.fromkeys([*problem.columns, *filter(None, target)]))
        columns = [_cells(problem, name) for name in names]
        numbers = [
            write_number(row + 1) + " (test)" * bool(test) + " (validation)" * bool(held)
            for row, test, held in zip(
                problem.rows, problem.is_test, problem.is_validation, strict=True
            )
        ]
        return Table(["#", *names], list(zip(numbers, *columns, strict=True)))

    def is_update(self, step: Step[Any]) -> bool:
        """Whether the key's table has a row for it. Every step of a long run is asked."""
        return True

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        """An update's cells, by their columns' headings."""
        return {"what happens": self.run.view.frame(number, step).sentence}

    def in_full(self) -> Sequence[Recorded]:
        """The steps whose working the key shows: the first of each kind."""
        firsts = {type(kept.step): kept for kept in reversed(self.run.trace.kept)}
        return sorted(firsts.values(), key=lambda kept: kept.number)

    def working(self, kept: Recorded) -> Sequence[Block]:
        """A step's, with whatever a marker needs that the screen keeps behind a button."""
        return self.run.frame(kept, self.settings).working

    def answer(self) -> Iterator[Block]:
        """What follows the run's outcome: the rules, the members, the support vectors."""
        return iter(())

    def figures(self) -> Sequence[str]:
        """The names of the panels that show the answer, or "stage"."""
        return ["stage"] if self.run.plane or self.run.view.stage() else []

    def posed_figure(self) -> str | None:
        """The one that a question paper shows, without its answer."""
        plane = self.run.plane
        return "stage" if plane and plane.shows_every_input else None

    def questions(self) -> Sequence[Question]:
        """A worksheet's parts. Each follows from the statement and the data alone, by hand, and
        every variant of one scene has the same parts."""
        return ()

    def beside_answers(self) -> Sequence[Block]:
        """What helps to mark a worksheet, where the table of updates would not."""
        return ()

    def flaw(self) -> str | None:
        """Why this run would be unfair to set: it is trivial, too long, or turns on a tie."""
        return None

    def effort(self) -> int:
        """How much work the questions are, in any unit: updates, splits or rounds."""
        return 1


def paper_of(run: Run, settings: Settings) -> Paper:
    """A page's paper.py has a `paper_for`. It is imported only when somebody wants paper."""
    module = f"chalkstep.views.{run.page.name}.paper"
    paper: Paper = (import_module(module).paper_for if find_spec(module) else Paper)(run, settings)
    return paper


def opened(blocks: Iterable[Block], what: str) -> list[Block]:
    """With the contents in place of any button whose label ends in `what`."""
    return [
        block
        for one in blocks
        for block in (
            one.blocks() if isinstance(one, AllTerms) and one.label.endswith(what) else [one]
        )
    ]


def _cells(problem: Problem, name: str) -> list[str]:
    texts = problem.cells(name, problem.rows)
    if not problem.data[name].words:
        return [text.replace("-", "−") for text in texts]
    return [text[:LONGEST_CELL] + "…" * (len(text) > LONGEST_CELL) for text in texts]
