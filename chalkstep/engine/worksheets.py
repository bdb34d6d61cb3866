"""A worksheet's files, for the command line and for a page."""

import io
import secrets
import zipfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import islice
from random import Random
from string import ascii_lowercase
from typing import Annotated

from chalkstep.algorithms.core.settings import LONGEST_TEXT, BadSetting, Range, Setting, declare
from chalkstep.exports.answers import Essay, Variant, as_json, parts_that_all_share
from chalkstep.exports.document import SUFFIXES, Format
from chalkstep.exports.moodle import question_bank
from chalkstep.exports.worksheet import answer_paper, question_paper
from chalkstep.inputs.dataset import BadInput, excerpt
from chalkstep.preparing.plane import HAND_SIZED
from chalkstep.progress import reported_as
from chalkstep.running.run import Run
from chalkstep.running.scene import SIZE, Scene
from chalkstep.settings.shared import SEED
from chalkstep.vocabulary.blocks import Patch
from chalkstep.vocabulary.questions import Quantity, Question
from chalkstep.vocabulary.text import count, listed

from .candidates import SHAPING, RowPool, candidates, changed_settings
from .context import Context
from .controls import in_words
from .exercises import NoFairExercise, variants
from .named_facts import fact_named, numbers_in, offered_facts
from .protocol.forms import Option
from .protocol.message import File
from .protocol.worksheets import ListParts, MakeWorksheet, Parts, PlanWorksheet, WorksheetForm
from .sharing import link_to

MOST_VARIANTS, LONGEST_TITLE = 200, 100
VARIANTS = declare("variants", Annotated[int, Range(1, MOST_VARIANTS)], 10)
DRAWS_COMPARED = 8
# A paper's seed goes into no link, so it can be far longer than a run's.
LEAST_SECRET, MOST_SECRET = 10**11, 10**12
PAPER_SEED = declare("seed", Annotated[int, Range(0, MOST_SECRET)], 0)
SWITCHED = {"0": "Off", "1": "On"}
FORMATS = {"html": "HTML, to print", "latex": "LaTeX", "moodle": "Moodle question bank"}


@dataclass(frozen=True)
class Order:
    """A worksheet, as it was asked for. `given` overrules the scene's settings.

    Parts are left out by their places among the page's questions, which are `omitted`, or by the
    `letters` that they would have on the paper. The lecturer may add a `question`.
    """

    scene: Scene
    variants: str
    seed: str
    title: str
    format: str
    base: str
    table: RowPool | None = None
    given: Patch = field(default_factory=dict)
    omitted: Collection[int] = ()
    letters: Collection[str] = ()
    question: str = ""
    answer: str = ""


def worksheet_files(order: Order) -> dict[str, str]:
    title = " ".join(order.title.split()) or order.scene.page.title
    if len(title) > LONGEST_TITLE or not title.isprintable():
        raise BadInput(f"A title is at most {LONGEST_TITLE} printable characters.")
    if order.format not in FORMATS:
        raise BadInput(f"The format must be {listed(list(FORMATS), 'or')}.")
    seed = _whole(PAPER_SEED, order.seed)
    made = _with_chosen_parts(order, [*_variants(order, _whole(VARIANTS, order.variants), seed)])
    notes = [f"{count(len(made), 'variant')}, from seed {seed}."]
    notes += [order.table.note] if order.table else []
    form: Format = "latex" if order.format == "latex" else "html"
    if order.format == "moodle":
        files = {"questions.xml": question_bank(title, made)}
    else:
        files = {f"questions{SUFFIXES[form]}": question_paper(title, made, form)}
    files[f"answers{SUFFIXES[form]}"] = answer_paper(title, made, form, notes)
    return files | {"variants.json": as_json(made)}


def _with_chosen_parts(order: Order, made: list[Variant]) -> list[Variant]:
    """Also leaves out the parts that have the same answer in every variant, which students could
    pass around."""
    shared = parts_that_all_share([variant.paper for variant in made])
    places = [n for n, _ in enumerate(made[0].paper.questions()) if n not in shared]
    lettered = dict(zip(ascii_lowercase, places, strict=False))
    if not places:
        raise BadInput("Every variant would have the same answers. Try other settings.")
    if unknown := set(order.letters) - lettered.keys():
        raise BadInput(
            f"There is no part {excerpt(min(unknown))}. There are {listed([*lettered])}."
        )
    omitted = {*shared, *order.omitted, *(lettered[letter] for letter in order.letters)}
    if omitted >= {*places} and not made[0].own:
        raise BadInput("No part is left that differs between the variants. Keep another.")
    return [variant._replace(omitted=omitted) for variant in made]


def fresh_seed() -> int:
    """Returns a seed that is too long to guess, because whoever knows it can make the key."""
    return LEAST_SECRET + secrets.randbelow(MOST_SECRET - LEAST_SECRET)


def _whole(setting: Setting, text: str) -> int:
    try:
        return int(setting.read(text))
    except BadSetting as error:
        raise BadInput(str(error)) from None


def _variants(order: Order, wanted: int, seed: int) -> Iterator[Variant]:
    given = dict(order.given)
    if order.table and (shaping := given.keys() & (SHAPING - {"size"})):
        raise BadInput(f"{min(shaping)} does not apply to the rows of a table.")
    if "size" in given:
        given["size"] = str(size := _whole(SIZE, given["size"]))
        if size > HAND_SIZED:
            raise BadInput(
                f"size={size} is too many rows to work by hand: the most is {HAND_SIZED}."
            )
    fair = variants(order.scene, Random(seed), given, order.table)
    for done in range(wanted):
        try:
            with reported_as(done / wanted, "Finding fair variants"):
                scene, paper = next(fair)
        except NoFairExercise as flaw:
            causes = [f"{name}={excerpt(text)[1:-1]}" for name, text in given.items()]
            if order.table:
                causes.append("this table")
            found = f"only {count(done, 'fair variant')}" if done else "no fair variant"
            cause = listed(causes) or "these settings"
            raise BadInput(f"With {cause}, {found} could be made. {flaw}") from None
        yield Variant(
            paper, link_to(scene, order.base, None), own=_own_part(order, paper.run, scene)
        )


def _own_part(order: Order, run: Run, scene: Scene) -> list[Question]:
    """An answer that names a fact is worked out for each variant. Any other is only for the key."""
    prompt, answer = (" ".join(text.split()) for text in (order.question, order.answer))
    if max(len(prompt), len(answer)) > LONGEST_TEXT or (answer and not prompt):
        raise BadInput(f"Your own part needs a question, of up to {LONGEST_TEXT:,} characters.")
    if answer.startswith("{"):
        name, fact = fact_named(run, scene, answer)
        if not isinstance(fact.value, str):
            return [Quantity(prompt, *numbers_in(name, fact))]
        answer = fact.text
    if prompt and order.format == "moodle":
        raise BadInput("Moodle marks your own part only if its answer is a fact that is a number.")
    return [Essay(prompt, answer)] if prompt else []


def list_parts(request: ListParts) -> Parts:
    scene = Context.of(request.scene).scene
    table = RowPool.of(scene) if request.source == "table" else None
    drawn, paper = next(variants(scene, Random(0), {}, table))
    prompts = [str(question.prompt) for question in paper.questions()]
    return Parts(prompts, list(offered_facts(paper.run, drawn, [])))


def plan_worksheet(request: PlanWorksheet) -> WorksheetForm:
    scene = Context.of(request.scene).scene
    if not scene.page.module("paper"):
        raise BadInput(f"{scene.page.title} has no worksheet. Its answer key is under Export.")
    sources = [Option("fresh", "Fresh, and easy by hand")]
    about = {"fresh": "Each variant has its own numbers. Keep the seed secret: it remakes the key."}
    if scene.reads_data:
        sources.append(Option("table", "Rows of the table in use"))
        try:
            about["table"] = f"{RowPool.of(scene).note} They are not scaled."
        except BadInput as error:
            about["table"] = str(error)
    formats = [Option(*pair) for pair in FORMATS.items()]
    return WorksheetForm(
        scene.page.title,
        VARIANTS.default,
        MOST_VARIANTS,
        fresh_seed(),
        formats,
        sources,
        about,
        _kept(scene),
    )


def _kept(scene: Scene) -> str:
    """Says which settings the lecturer has changed, and whether the variants follow them."""
    drawn = list(islice(candidates(scene, Random(0), {}), DRAWS_COMPARED))
    kept, dropped = list[str](), list[str]()
    changed = {one.name for one in changed_settings(scene)} - {SEED.name}
    for name, control in scene.page.shown_controls(scene.settings).items():
        setting, label = scene.declared[name], control.label
        text = setting.write(scene.settings[name])
        if any(fresh.settings[name] != scene.settings[name] for fresh in drawn):
            if name in changed or control.main:
                dropped.append(label)
        elif name in changed or control.convention or (control.main and setting.choices):
            value = SWITCHED[text] if setting.kind is bool else in_words(text, control)
            kept.append(f"{label} ({value})")
    said = {"Kept from this page": kept, "Set by the exercise": dropped}
    return " ".join(f"{what}: {listed(names)}." for what, names in said.items() if names)


def make_worksheet(request: MakeWorksheet) -> File:
    scene = Context.of(request.scene).scene
    table = RowPool.of(scene) if request.source == "table" else None
    typed = request.variants, request.seed, request.title, request.format, request.base.strip()
    order = Order(
        scene,
        *typed,
        table,
        omitted=request.omitted,
        question=request.question,
        answer=request.answer,
    )
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, text in worksheet_files(order).items():
            # A bare ZipInfo has a fixed date, so the same seed gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return File(f"{scene.page.name}_worksheet.zip", packed.getvalue())
