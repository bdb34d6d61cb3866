"""`chalkstep trace`: runs an algorithm on a table as its page would, but without a browser."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from chalkstep.algorithms.core.settings import LONGEST_TEXT
from chalkstep.algorithms.core.typed import join_list
from chalkstep.exports.document import SUFFIXES
from chalkstep.exports.report import as_json, gap_notes, predictions, report
from chalkstep.exports.step_range import read_range
from chalkstep.inputs.dataset import BadInput, Dataset, pick
from chalkstep.inputs.link import split_names
from chalkstep.inputs.reader import Choices, Reading
from chalkstep.inputs.reader.queries import read_queries
from chalkstep.preparing.refusal import Refusal
from chalkstep.progress import report_progress
from chalkstep.running.catalogue import FOLDERS, PAGES
from chalkstep.running.scene import Scene
from chalkstep.running.suitability import plan_for

from ..tracing import content_of, error_in, read_source, scene_with_targets, whole_run
from .arguments import Parser, add_page_option, add_table_options, failure, pairs, table_choices
from .output import check_output, write_output
from .terminal import showing_progress

FORMATS = {".json": "json", **{suffix: form for form, suffix in SUFFIXES.items()}, ".svg": "svg"}
FIGURE_FLAGS = ("--panel", "--numbers", "--no-answer", "--black-and-white")


def parser() -> Parser:
    parser = Parser(
        prog="chalkstep trace", description="Run an algorithm on a table, step by step."
    )
    add = parser.add_argument
    add("algorithm", choices=[*sorted(FOLDERS), *PAGES.own])
    add("file", help="a table as text or a workbook, or a sample's name")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="a setting; repeatable")
    add("--predict", metavar="FILE", help="a table of rows to predict")
    add("--format", choices=list(FORMATS.values()), help="default: json, or as FILE ends")
    add("--output", metavar="FILE", help="write the result here, as UTF-8, and not to stdout")
    add("--steps", metavar="A:B", help="the steps to give in full; an SVG draws step B")
    add_page_option(parser)
    add_table_options(parser)
    add = parser.add_argument_group("for --format svg").add_argument
    add("--panel", metavar="NAME", help="a panel to draw in place of the stage")
    add("--numbers", action="store_true", help="number the points")
    add("--no-answer", action="store_true", help="draw only what the problem gives")
    add("--black-and-white", action="store_true", help="use no colour")
    return parser


def trace(arguments: list[str]) -> int:
    try:
        options = parser().parse_args(arguments)
        options.format = _format(options)
        if options.output is not None:
            check_output(options.output, filter(None, [options.file, options.predict]))
        # What the user's own code prints must not spoil the output.
        with showing_progress(), redirect_stdout(sys.stderr):
            text, notes, failed = _trace(options)
        write_output(text, options.output)
        for note in filter(None, [*notes, failed]):
            print(f"chalkstep: {note}", file=sys.stderr)
    except (BadInput, Refusal) as error:
        return failure(error)
    return 1 if failed else 0


def _format(options: argparse.Namespace) -> str:
    suffix = Path(options.output or "").suffix.lower()
    if not options.format and suffix not in ("", ".txt", *FORMATS):
        raise BadInput(f"--output can end in {', '.join(FORMATS)}, but not in {suffix}.")
    form = options.format or FORMATS.get(suffix, "json")
    for flag in FIGURE_FLAGS:
        is_given = getattr(options, flag[2:].replace("-", "_")) not in (None, False)
        if is_given and form != "svg":
            raise BadInput(f"{flag} is for --format svg, and has no effect on {form}.")
    if form == "svg" and options.predict:
        raise BadInput("--predict has no effect on svg. To draw one case, use --set query=A,B.")
    if options.no_answer and options.steps is not None:
        raise BadInput("--steps has no effect with --no-answer, which draws only the problem.")
    return form


def _trace(options: argparse.Namespace) -> tuple[str, list[str], str]:
    """Returns the output, any notes that its format has no place for, and any error in the user's
    own code."""
    report_progress(doing="Reading the table")
    (scene, training), queries = _scene(options), None
    notes, any_case = training.every_note, not options.keep_case
    if options.predict:
        report_progress(doing="Reading the rows to predict")
        scene, queries, assumed = _with_queries(scene, options, training)
        notes += assumed
    report_progress(doing="Running")
    result = whole_run(scene)
    form, count, predicted = options.format, result.trace.count, {}
    steps = None if options.steps is None else read_range(options.steps, count)
    if queries:
        with _naming_predict_in_errors():
            predicted = predictions(result, queries, any_case, with_shares=form == "json")
        notes += [f"{options.predict}: {note}" for note in gap_notes(result, queries)]
    report_progress(doing="Writing out")
    failed = error_in(result)
    if form == "json":
        return as_json(report(result, scene.settings, notes, predicted, steps)), [], failed
    # Figures and keys take longer to import than most runs take.
    from chalkstep.figures.figure import STAGE, Options

    from ..staging import Staging

    staging = Staging.of(scene, result)
    if form == "svg":
        look = Options(
            not options.no_answer, options.numbers, not options.black_and_white, alone=True
        )
        panel = STAGE if options.panel is None else options.panel
        figure = staging.figure((steps or range(count))[-1], panel, look)
        return figure, [*notes, *result.problem.notes], failed
    answers = enumerate(predicted.get("predictions", ()), 1)
    notes += [f"Prediction for row {row}: {answer}" for row, answer in answers]
    return staging.key(form, notes, steps).removesuffix("\n"), [], failed


def _scene(options: argparse.Namespace) -> tuple[Scene, Reading]:
    page, settings = PAGES[options.algorithm], pairs(options.set, "--set")

    def read(choices: Choices) -> Reading:
        return read_source(options.file, choices, options.sheet)

    return scene_with_targets(page, read, table_choices(options), settings)


def _with_queries(
    scene: Scene, options: argparse.Namespace, training: Reading
) -> tuple[Scene, Dataset, list[str]]:
    plan = plan_for(scene.page, scene.data, scene.settings, staged=False)
    given = [pick(training.data.names, name) for name in split_names(options.features or "")]
    used = list(dict.fromkeys([*given, *plan.columns]))
    with _naming_predict_in_errors():
        queries, notes = read_queries(content_of(options.predict), options.predict, training, used)
    notes = [f"{options.predict}: {note}" for note in notes]
    return _with_first_query(scene, queries, plan.columns), queries, notes


@contextmanager
def _naming_predict_in_errors() -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise BadInput(f"--predict: {error}") from None


def _with_first_query(scene: Scene, queries: Dataset, columns: Sequence[str]) -> Scene:
    """Returns the scene with the first row to predict as its query, so the steps work it out."""
    text = queries.columns[0].texts()[0]
    is_one_text = len(queries.columns) == 1 and len(text) <= LONGEST_TEXT
    if (name := scene.page.takes.text_case) and not scene.settings[name] and is_one_text:
        scene = scene.patched({name: text})
    if scene.settings.get("query") != ():
        return scene
    point = join_list(queries[name].text(queries[name].values[0]) for name in columns)
    return scene.patched({"query": point}) if len(point) <= LONGEST_TEXT else scene
