"""`chalkstep trace`: the same reader, generators and wording as the pages, without a browser."""

import argparse
import json
import os
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from algorithms.core.settings import LONGEST_TEXT, write_number
from algorithms.core.steps import Array
from inputs.dataset import BadInput, Dataset, excerpt, pick
from inputs.link import split_names
from inputs.reader import MOST_BYTES, Choices, Reading, interpret, read_grid, read_table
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
    scene, notes = _scene(options)
    queries = None
    if options.predict:
        problem = prepare(
            scene.data, plan_for(scene.view, scene.data, scene.settings, staged=False)[0]
        )
        queries = _queries(options, problem, notes)
        if scene.settings.get("message") == "" and len(queries.columns) == 1:
            # The first message is traced too, unless it is too long to be a setting.
            first_text = queries.columns[0].texts()[0]
            scene = scene.patched(
                {"message": first_text} if len(first_text) <= LONGEST_TEXT else {}
            )
        if scene.settings.get("query") == ():
            first = _readable(problem.read, queries, options)[0]
            scene = scene.patched({"query": ",".join(map(write_number, first))})
    result = run(scene.view, scene.data, scene.settings, staged=False)
    if isinstance(result, Refused):
        raise result.refusal
    X = _readable(result.view.read, queries, options) if queries else None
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


def _scene(options: argparse.Namespace) -> tuple[Scene, list[str]]:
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
        return Scene.of(view).patched(settings), [
            f"{view.name} takes no data; the file is ignored."
        ]
    if options.file in catalogue.NAMES and not Path(options.file).is_file():
        data, notes = catalogue.load(options.file), []
        if options.target or options.features:
            data = choose(data, choices)
    else:
        reading = read_table(_content(options.file), options.file, choices, options.sheet)
        data, notes = reading.checked(), list(reading.notes)
    if (
        not view.tasks
        and options.target is None
        and all(data[name].words is None for name in data.names if not data[name].flag)
    ):
        data = (
            data.with_target(None)
            if options.features
            else replace(data, target=None).with_features(
                [*data.features, *filter(None, [data.target])]
            )
        )
    return Scene.of(view, data).patched(settings), notes


def _queries(options: argparse.Namespace, problem: Problem, notes: list[str]) -> Dataset:
    """The rows to predict, whose columns go by name or, with no header, by position."""
    data = problem.data
    used = list(dict.fromkeys(one.column for one in problem.plan.inputs))
    try:
        prose = len(used) == 1 and any(" " in word for word in data[used[0]].words or ())
        grid = read_grid(_content(options.predict), options.predict, prose=prose)
        known = {name.casefold() for name in data.names}
        named = any(known & {cell.casefold() for cell in row.cells} for row in grid.rows[:20])
        words = {word for name in used for word in data[name].words or ()}
        header = True if named else False if grid.rows and words & {*grid.rows[0].cells} else None
        choices = Choices(
            header=header, decimal=options.decimal, merge_case=False, features=[], target="none"
        )
        found = interpret(grid, "", choices)
        sources = _sources(found, data, used)
        kinds: Any = {
            sources[name]: "number" if data[name].words is None else "words" for name in used
        }
        reading = interpret(grid, "", replace(choices, header=found.has_header, kinds=kinds))
        notes += [f"{options.predict}: {note}" for note in reading.notes]
        columns = tuple(replace(reading.data[sources[name]], name=name) for name in used)
        return replace(reading.data, columns=columns)
    except BadInput as error:
        raise BadInput(f"--predict: {error}") from None


def _readable(
    read: Callable[[Dataset, bool], Array], rows: Dataset, options: argparse.Namespace
) -> Array:
    try:
        return read(rows, not options.keep_case)
    except BadInput as error:
        raise BadInput(f"--predict: {error}") from None


def _sources(found: Reading, data: Dataset, used: list[str]) -> dict[str, str]:
    names = found.data.names
    if found.has_header and not used[0].startswith("column "):
        return {name: pick(names, name) for name in used}
    for layout in (data.names, used, [name for name in data.names if name != data.target]):
        if len(layout) == len(names):
            return {name: names[layout.index(name)] for name in used}
    raise BadInput(f"With no header, the file needs {len(used)} columns; it has {len(names)}.")


def _content(name: str) -> bytes:
    try:
        with Path(name).open("rb") as file:
            return file.read(MOST_BYTES + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {name}: {error.strerror}.") from None


def _pairs(entries: list[str], option: str) -> dict[str, str]:
    for entry in entries:
        if "=" not in entry:
            raise BadInput(f"{option} takes NAME=VALUE, not {excerpt(entry)}.")
    return {
        name.strip(): value.strip()
        for name, _, value in (entry.rpartition("=") for entry in entries)
    }
