"""The answer key, from the same frames as the screen."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Step
from chalkstep.figures.figure import Options, figure
from chalkstep.paper.paper import AnyPaper, paper_of
from chalkstep.preparing.plane import HAND_SIZED
from chalkstep.preparing.refusal import Refusal
from chalkstep.progress import report_progress
from chalkstep.running.run import Run
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Note, Table
from chalkstep.vocabulary.excerpts import without_excerpts
from chalkstep.vocabulary.text import count

from .document import Figure, Format, Heading
from .formats import written
from .step_numbers import every_step
from .step_range import steps_within

FIRST_UPDATES, FIRST_OF_A_RANGE, LAST_UPDATES = 30, 2000, 5
FIGURE_WIDTH, FIGURE_HEIGHT = 460, 330


def solution(
    run: Run,
    settings: Settings,
    form: Format,
    notes: Sequence[str] = (),
    steps: range | None = None,
) -> str:
    """Writes the answer key. With a range of `steps`, the key has the updates among those, and all
    of them in full."""
    title, paper = f"{run.page.title}: answer key", paper_of(run, settings)
    in_full = paper.in_full() if steps is None else steps_within(run, steps)
    blocks = [
        *(Heading(title, 1), Heading("Problem"), *paper.statement(), *paper.data()),
        *map(Note, [*notes, *run.problem.notes]),
        *_section("Summary of the steps", updates(paper, steps)),
        *_section("Working", _working(paper, in_full, marks_gaps=steps is not None)),
        *(Heading("Answer"), Note(run.outcome()), *paper.answer(), *run.view.notes()),
        *answer_figures(paper),
        *_section("Prediction", _prediction(run, settings)),
    ]
    return written(title, without_excerpts(blocks), form)


def _section(heading: str, blocks: Iterable[Block]) -> list[Block]:
    content = list(blocks)
    return [Heading(heading), *content] if content else []


def updates(paper: AnyPaper, steps: range | None = None) -> Iterator[Block]:
    """Yields the key's table, with a row for each update. Of very many, it has the first and the
    last."""
    run, within = paper.run, steps or range(paper.run.trace.count)
    every = islice(every_step(run), within.start, within.stop)
    found = ((number, step) for number, step in every if paper.has_row(step))
    first = list(islice(found, FIRST_UPDATES if steps is None else FIRST_OF_A_RANGE))
    rest, last = 0, deque[tuple[int, Step[Any]]](maxlen=LAST_UPDATES)
    for update in found:
        report_progress(update[0] / run.trace.count, "Listing the updates")
        rest += 1
        last.append(update)
    rows = [{"step": f"{number:,}", **paper.row(number, step)} for number, step in [*first, *last]]
    if not rows:
        return
    used = dict.fromkeys(name for row in rows for name in row)
    order = dict.fromkeys(["step", *paper.columns().values(), *used])
    head = [name for name in order if name in used]
    cells = [[row.get(name, "") for name in head] for row in rows]
    if left_out := rest - len(last):
        cells.insert(len(first), ["…"] * len(head))
    yield Table(head, cells)
    if left_out:
        between = f"between steps {first[-1][0]:,} and {last[0][0]:,}"
        yield Note(f"Left out: {count(left_out, 'row')} {between}. A range of steps gives any.")


def _working(paper: AnyPaper, steps: Sequence[Recorded], marks_gaps: bool) -> Iterator[Block]:
    for place, kept in enumerate(steps):
        report_progress(place / len(steps), "Writing out the steps")
        if marks_gaps and place and (gap := steps[place - 1].number + 1) < kept.number:
            yield Note(f"Steps {gap:,} to {kept.number - 1:,} are left out of this long run.")
        frame = paper.frame(kept)
        yield from (Heading(f"Step {kept.number:,}", 3), Note(frame.sentence))
        yield from paper.working(kept)


def answer_figures(paper: AnyPaper) -> Iterator[Figure]:
    run = paper.run
    numbers = len(run.problem.rows) <= HAND_SIZED
    options = Options(numbers=numbers, width=FIGURE_WIDTH, height=FIGURE_HEIGHT, alone=True)
    for name in paper.figures():
        yield Figure(figure(run, vars(paper.settings), run.trace.count - 1, name, options))


def _prediction(run: Run, settings: Settings) -> list[Block]:
    try:
        return run.predictions.final_working(settings.get("query", ()))
    except Refusal as refusal:
        return [Note(str(refusal))]
