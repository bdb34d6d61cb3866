"""`chalkstep trace`: the same reader, generators and wording as the pages, without a browser."""

import argparse
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from algorithms.core.settings import LONGEST_TEXT
from algorithms.core.typed import join_list
from inputs.dataset import BadInput, Dataset, excerpt, pick
from inputs.link import split_names
from inputs.reader import MOST_BYTES, Choices, Reading, read_table
from inputs.reader.queries import read_queries
from inputs.reader.table import choose
from sample_data import catalogue
from views.catalogue import VIEWS
from views.core.problem import Problem, prepare
from views.core.run import Refused, run
from views.core.scene import SHAPE_PARAMS, Scene
from views.core.suitability import plan_for
from views.core.view import Refusal
from views.exports.report import predictions, report
from views.exports.solution import solution


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(message)


def parser() -> Parser:
    parser = Parser(
        prog="chalkstep trace", description="Run an algorithm on a table, step by step."
    )
    add = parser.add_argument
    add("algorithm", choices=list(VIEWS))
    add("file", help="a CSV, TSV, xlsx or ARFF file, or a sample's name")
    add("--target", metavar="COL", help="a name, a position from 1, or none")
    add("--features", metavar="A,B", help="the columns to learn from (default: all usable)")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="a setting; repeatable")
    add("--predict", metavar="FILE", help="a table of rows to predict")
    add("--format", choices=["json", "markdown", "latex"], default="json")
    add("--sheet", help="a workbook's sheet: a name, or a position from 1")
    add("--header", choices=["yes", "no"], help="whether the first row names the columns")
    add("--decimal", choices=["point", "comma"], help="the decimal mark")
    add("--type", action="append", default=[], metavar="COL=number|words", help="repeatable")
    add("--keep-case", action="store_true", help="keep Yes and yes apart")
    return parser


def trace(arguments: list[str]) -> int:
    try:
        output = _trace(parser().parse_args(arguments))
    except (BadInput, Refusal) as error:
        print(f"chalkstep: {' '.join(str(error).split())}", file=sys.stderr)
        return 2
    try:
        sys.stdout.buffer.write(output.encode() + b"\n")
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has had enough, as `head` does; this stops a second complaint at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _trace(options: argparse.Namespace) -> str:
    (scene, training), queries, X = _scene(options), None, None
    notes, any_case = list(training.notes), not options.keep_case
    if options.predict:
        problem = prepare(
            scene.data, plan_for(scene.view, scene.data, scene.settings, staged=False)
        )
        queries, assumed = _queries(options, training, problem)
        scene, notes = _asking_about(scene, queries, problem, any_case), notes + assumed
    result = run(scene.view, scene.data, scene.settings, staged=False)
    if isinstance(result, Refused):
        raise result.refusal
    if query := scene.settings.get("query"):
        result.prediction(query)
    if queries:
        with _blaming_predict():
            X = result.view.read(queries, any_case)
    if options.format != "json":
        answers = [] if X is None else predictions(result, X)["predictions"]
        notes += [f"Prediction for row {row}: {answer}" for row, answer in enumerate(answers, 1)]
        return solution(result, scene.settings, options.format, notes).removesuffix("\n")
    document = report(result, scene.settings, notes, X)
    fields = (
        f" {json.dumps(name)}: {_json(value, name == 'steps')}" for name, value in document.items()
    )
    return "{\n" + ",\n".join(fields) + "\n}"


def _json(value: Any, line_each: bool = False) -> str:
    if line_each:
        return "[\n" + ",\n".join(f"  {_json(item)}" for item in value) + "\n ]"
    # JSON has no infinity, which a diverged model can predict.
    finite = json.loads(
        json.dumps(value, default=np.generic.item), parse_constant=lambda name: None
    )
    return json.dumps(finite, ensure_ascii=False)


def _scene(options: argparse.Namespace) -> tuple[Scene, Reading]:
    view, settings = VIEWS[options.algorithm], _pairs(options.set, "--set")
    known = [setting.name for setting in view.declared]
    for name in settings.keys() - {*known, *SHAPE_PARAMS}:
        raise BadInput(f"{view.name} has no setting {excerpt(name)}. It has {', '.join(known)}.")
    kinds: Any = _pairs(options.type, "--type")
    if set(kinds.values()) - {"number", "words"}:
        raise BadInput("--type takes COL=number or COL=words.")
    choices = Choices(
        header={"yes": True, "no": False}.get(options.header),
        decimal=options.decimal,
        kinds=kinds,
        merge_case=not options.keep_case,
        target=options.target,
        features=None if options.features is None else split_names(options.features),
    )
    if not view.uses_data:
        scene = Scene.of(view).patched(settings)
        return scene, Reading(
            scene.data, notes=(f"{view.name} takes no data; the file is ignored.",)
        )
    if options.file in catalogue.NAMES and not Path(options.file).is_file():
        data = catalogue.load(options.file)
        chosen = options.target or options.features
        reading = Reading(
            choose(data, choices) if chosen else data, decimal=options.decimal or "point"
        )
    else:
        reading = read_table(_content(options.file), options.file, choices, options.sheet)
    data = reading.checked()
    if not view.tasks:
        # What is named is used as named, where the page would go by what the columns hold.
        if options.target or options.features:
            settings.setdefault("aside", "target")
        if options.features:
            settings.setdefault("columns", "all")
    return Scene.of(view, data).patched(settings), replace(reading, data=data)


def _queries(
    options: argparse.Namespace, training: Reading, problem: Problem
) -> tuple[Dataset, list[str]]:
    given = [pick(training.data.names, name) for name in split_names(options.features or "")]
    used = list(dict.fromkeys([*given, *(one.column for one in problem.plan.inputs)]))
    with _blaming_predict():
        queries, notes = read_queries(_content(options.predict), options.predict, training, used)
    return queries, [f"{options.predict}: {note}" for note in notes]


@contextmanager
def _blaming_predict() -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise BadInput(f"--predict: {error}") from None


def _asking_about(scene: Scene, queries: Dataset, problem: Problem, any_case: bool) -> Scene:
    """The scene with the first row to predict as its query, so that the steps work it out."""
    text = queries.columns[0].texts()[0]
    if (
        scene.settings.get("message") == ""
        and len(queries.columns) == 1
        and len(text) <= LONGEST_TEXT
    ):
        scene = scene.patched({"message": text})
    if scene.settings.get("query") != ():
        return scene
    with _blaming_predict():
        problem.read(queries, any_case)
    point = join_list(queries[name].text(queries[name].values[0]) for name in problem.columns)
    return scene.patched({"query": point}) if len(point) <= LONGEST_TEXT else scene


def _content(name: str) -> bytes:
    try:
        with Path(name).open("rb") as file:
            return file.read(MOST_BYTES + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {name}: {error.strerror}.") from None


def _pairs(entries: list[str], option: str) -> dict[str, str]:
    """A setting's value may hold an equals sign, and so may a column's name."""
    for entry in entries:
        if "=" not in entry:
            raise BadInput(f"{option} takes NAME=VALUE, not {excerpt(entry)}.")
    split = str.partition if option == "--set" else str.rpartition
    return {
        name.strip(): value.strip() for name, _, value in (split(entry, "=") for entry in entries)
    }
