"""A run on paper: the problem that it solves, its key, and what a worksheet asks of it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar, cast

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.settings import write_number
from chalkstep.algorithms.core.steps import Step
from chalkstep.contract.learner import SettingsT
from chalkstep.contract.view import AnyView
from chalkstep.preparing.problem import Problem
from chalkstep.running.run import Run
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import AllTerms, Block, Note, Table
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.questions import Question
from chalkstep.vocabulary.text import count

MOST_ROWS_LISTED = 60
# A row of a table cannot be split between pages.
LONGEST_CELL = 400

ViewT = TypeVar("ViewT", bound=AnyView)
Kind = TypeVar("Kind", bound=Step[Any])


class Paper(Generic[ViewT, SettingsT]):
    """This gives any page a plain key. A page's paper.py does better, and sets its worksheet.

    Nothing here speaks of clicking, or names a setting as a link spells it.
    """

    # The kinds of step that have a row in the key's table.
    tabulated: ClassVar[tuple[type[Step[Any]], ...]] = (Step,)

    def __init__(self, run: Run, settings: Settings) -> None:
        self.run, self.problem, self.view = run, run.problem, cast(ViewT, run.view)
        self.settings = cast(SettingsT, run.page.settings.of(settings))

    def steps(self, kind: type[Kind]) -> list[Kind]:
        """Returns the run's steps of one kind. A long run has kept only some."""
        return [kept.step for kept in self.run.trace.kept if isinstance(kept.step, kind)]

    def frame(self, kept: Recorded) -> Frame:
        return self.run.frame(kept, vars(self.settings))

    # The problem

    def statement(self) -> Iterable[Block]:
        """Gives all that a student needs besides the `data`, and nothing of the answer: the rule,
        the start, the order, the conventions, and how any tie is broken."""
        page, in_effect = self.run.page, self.run.in_effect(vars(self.settings))
        for name, control in page.shown_controls(in_effect).items():
            if control.main:
                text = page.settings.fields[name].write(in_effect[name])
                yield Note(f"{control.label}: {control.names.get(text, text)}.")

    def data(self) -> Iterator[Block]:
        problem = self.problem
        if not self.run.reads_data:
            return
        target = f" Target: {problem.plan.target}." if self.run.page.tasks else ""
        yield Note(
            f"Data: {problem.data.name}, {count(len(problem.rows), 'row')}. "
            f"Columns used: {', '.join(problem.columns)}.{target}"
        )
        if len(problem.rows) <= MOST_ROWS_LISTED:
            yield self.data_table()

    def data_table(self) -> Table:
        problem, target = self.problem, self.problem.plan.target
        names = list(problem.columns)
        if self.run.page.tasks and target and target not in names:
            names.append(target)
        columns = [_cells(problem, name) for name in names]
        numbers = map(_row_label, problem.rows, problem.is_test, problem.is_validation)
        return Table(["#", *names], list(zip(numbers, *columns, strict=True)))

    def posed_figure(self) -> str | None:
        """Returns the name of the figure that a question paper shows, without its answer."""
        plane = self.run.plane
        return "stage" if plane and plane.shows_every_input else None

    # The key

    def has_row(self, step: Step[Any]) -> bool:
        """Says whether the key's table has a row for the step. Every step of a run is asked."""
        return isinstance(step, self.tabulated)

    def columns(self) -> Mapping[str, str]:
        """Returns the heading of each fact that the key's table shows, by the fact's name. A step
        that lacks a fact leaves its cell empty. With no columns, a row is the step's sentence."""
        return {}

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        if not (columns := self.columns()):
            return {"what happens": self.run.sentence(number, step)}
        facts = self.view.facts(step)
        return {heading: facts[name].text for name, heading in columns.items() if name in facts}

    def in_full(self) -> Sequence[Recorded]:
        """Returns the steps whose working the key shows. By default, the first of each kind."""
        firsts = {type(kept.step): kept for kept in reversed(self.run.trace.kept)}
        return sorted(firsts.values(), key=lambda kept: kept.number)

    def working(self, kept: Recorded) -> Sequence[Block]:
        """Returns a step's working, with each button that is `in_key` opened."""
        blocks: list[Block] = []
        for block in self.frame(kept).working:
            blocks += block.blocks() if isinstance(block, AllTerms) and block.in_key else [block]
        return blocks

    def answer(self) -> Iterable[Block]:
        """Gives what follows the run's outcome: the rules, the members, the support vectors."""
        return ()

    def figures(self) -> Sequence[str]:
        """Returns the names of the panels that show the answer, or "stage"."""
        return ["stage"] if self.run.plane or self.view.stage() else []

    # The worksheet

    def questions(self) -> Sequence[Question]:
        """Returns a worksheet's parts. Each follows from the statement and the data alone, by
        hand, and every variant of one scene has the same parts."""
        return ()

    def beside_answers(self) -> Sequence[Block]:
        """Returns what helps to mark a worksheet, where the key's table would not."""
        return ()

    def flaw(self) -> str | None:
        """Says why this run would be unfair to set: it is trivial, too long, or turns on a tie."""
        return None

    def effort(self) -> int:
        """Returns how much work the questions are, in any unit: updates, splits or rounds."""
        return 1


AnyPaper = Paper[Any, Any]


def paper_of(run: Run, settings: Settings) -> AnyPaper:
    """Returns the run on paper, from the `paper_for` of its page's paper.py."""
    make = getattr(run.page.module("paper"), "paper_for", Paper)
    return cast(AnyPaper, make(run, settings))


def _row_label(row: int, is_test: bool, is_validation: bool) -> str:
    role = " (test)" if is_test else " (validation)" if is_validation else ""
    return write_number(row + 1) + role


def _cells(problem: Problem, name: str) -> list[str]:
    texts = problem.cells(name, problem.rows)
    if not problem.data[name].words:
        return [text.replace("-", "−") for text in texts]
    return [text if len(text) <= LONGEST_CELL else f"{text[:LONGEST_CELL]}…" for text in texts]
