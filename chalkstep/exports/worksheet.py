"""Variants of one exercise, as a question paper and its key."""

from collections.abc import Iterator, Sequence

from chalkstep.figures.figure import Options, figure
from chalkstep.paper.paper import AnyPaper
from chalkstep.progress import reported_as
from chalkstep.vocabulary.blocks import Block, Note
from chalkstep.vocabulary.marking import RULE
from chalkstep.vocabulary.plain_text import as_text
from chalkstep.vocabulary.questions import Choice, Quantity, Question

from .answers import ACCURACY, Essay, Variant, in_words, row_numbers
from .document import (
    Beside,
    Blanks,
    Boxes,
    Figure,
    Format,
    Heading,
    Link,
    PrintedPage,
    Room,
    Together,
)
from .formats import written
from .solution import updates

POSED = Options(answer=False, numbers=True, width=340, height=260, alone=True)


def question_paper(title: str, variants: Sequence[Variant], form: Format) -> str:
    leaves = []
    for number, variant in enumerate(variants, 1):
        with reported_as(number / len(variants), "Writing the questions"):
            leaves.append(PrintedPage(list(_sheet(f"{title}: variant {number}", variant))))
    return written(title, leaves, form)


def _sheet(heading: str, variant: Variant) -> Iterator[Block]:
    paper = variant.paper
    yield from (Heading(heading, 1), Blanks(["Name"], is_long=True), *posed(paper))
    for letter, question in variant.parts.items():
        # A choice mostly follows from the working before it.
        room = Room(1 if isinstance(question, Choice) else 4)
        yield from (Note(f"({letter}) {question.prompt}"), room, _place_for(question, paper))


def posed(paper: AnyPaper) -> Iterator[Block]:
    """Yields the problem, up to its questions."""
    statement, table = list(paper.statement()), _data(paper)
    name = paper.posed_figure()
    picture = [Figure(figure(paper.run, vars(paper.settings), 0, name, POSED))] if name else []
    if table and picture:
        yield from (*statement, Beside(table, picture))
    else:
        yield Beside(statement, [*table, *picture])
    yield Note(ACCURACY)


def _data(paper: AnyPaper) -> list[Block]:
    return [paper.data_table()] if paper.run.reads_data else []


def posed_in_words(paper: AnyPaper) -> str:
    """Returns the problem as text, which is the same for two variants that a student could not tell
    apart."""
    prompts = (question.prompt for question in paper.questions())
    return "\n".join([*map(as_text, [*paper.statement(), *_data(paper)]), *prompts])


def _place_for(question: Question, paper: AnyPaper) -> Block:
    match question:
        case Quantity():
            return Blanks([f"{name} =" for name in question.names])
        case Essay():
            return Room(1)
        case Choice():
            return Boxes("Tick one:", question.options)
    return Boxes("Tick all that apply:", [str(number) for number in row_numbers(paper)])


def answer_paper(
    title: str, variants: Sequence[Variant], form: Format, notes: Sequence[str] = ()
) -> str:
    asked = (Note(f"({n}) {one.prompt}") for n, one in variants[0].parts.items())
    blocks: list[Block] = [
        *(Heading(f"{title}: answers", 1), Note(" ".join([*notes, RULE]))),
        *(Heading("The questions, as variant 1 words them", 3), *asked),
    ]
    for number, variant in enumerate(variants, 1):
        paper, link = variant.paper, Link("Worked solution", variant.link)
        summary = [Heading(f"Variant {number}", 3), *answered(variant), link]
        with reported_as(number / len(variants), "Writing the key"):
            blocks.append(
                Together([Beside(summary, [*(paper.beside_answers() or updates(paper))])])
            )
    return written(f"{title}: answers", blocks, form)


def answered(variant: Variant) -> list[Note]:
    return [Note(f"({n}) {in_words(one, variant.paper)}") for n, one in variant.parts.items()]
