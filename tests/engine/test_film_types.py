"""tsc checks real films against the player's declarations, and rejects a wrong field."""

import json
import os
import re
import shutil
import subprocess
import zlib

import pytest

from chalkstep.engine.protocol.typescript import PLAYER
from chalkstep.running.catalogue import PAGES
from chalkstep.running.film import render
from chalkstep.running.run import Run, run
from chalkstep.vocabulary.blocks import Note, Table
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.prose import point
from chalkstep.vocabulary.questions import Choice, Quantity, Selection
from chalkstep.vocabulary.serialiser import serialise
from tests.support.scenes import ROOT, decoded_film, scene_of

TSC = ROOT / "node_modules" / ".bin" / "tsc"
# With each page's example, these have every kind of stage and nearly every kind of part.
SCENES = [
    *((page, "") for page in PAGES),
    ("svm", "data=moons&kernel=rbf"),
    ("svm", "data=xor&kernel=linear&margin=hard"),
    ("decision_tree", "data=moons"),
    ("decision_tree", "data=weather"),
    ("knn", "data=moons"),
]


def compile_errors(folder, source):
    if not (TSC.exists() and shutil.which("node")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Run `npm ci` to install tsc.")
    shutil.copy(PLAYER / "vocabulary.d.ts", folder)
    (folder / "check.ts").write_text(
        f'import type * as V from "./vocabulary.js";\n{source}', "utf-8"
    )
    options = ["--noEmit", "--strict", "--lib", "es2023", "--pretty", "false"]
    result = subprocess.run([TSC, *options, "check.ts"], cwd=folder, capture_output=True, text=True)
    assert bool(result.returncode) == bool(result.stdout), result.stderr
    return result.stdout


def as_typescript(value, parts):
    """Writes the value as the player unpacks it. A list keeps one item of each shape."""
    if isinstance(value, list):
        items = [as_typescript(item, parts) for item in value]
        is_tuple = len(items) <= 4
        shapes = {re.sub(r"-?\d[\d.e+-]*", "0", item): item for item in items}
        return f"[{', '.join(items if is_tuple else shapes.values())}]"
    if not isinstance(value, dict):
        return json.dumps(value)
    if "$" in value:
        return as_typescript(parts[value["$"]], parts)
    if value.get("kind") == "Array":
        return "new Float64Array()"
    if value.get("kind") == "Formula":
        value = value | {"template": "<math></math>"}
    fields = (f"{json.dumps(name)}: {as_typescript(item, parts)}" for name, item in value.items())
    return "{\n" + ",\n".join(fields) + "}"


def short_film(page, query):
    """Returns a film with the first step of each kind, and the last step."""
    scene = scene_of(page, query)
    result = run(scene.page, scene.data, scene.settings, True)
    if not isinstance(result, Run):
        return decoded_film(render(result, scene.settings))
    firsts = {type(kept.step): kept for kept in reversed(result.trace.kept)}
    return decoded_film(render(result, scene.settings, [*firsts.values(), result.trace.kept[-1]]))


def test_real_films_have_exactly_the_declared_fields(tmp_path):
    films = [short_film(*scene) for scene in SCENES]
    assert {"plane", "table"} <= {film["content"]["stage"].get("kind") for film in films}
    source = "".join(
        f"const film{place}: V.FilmContent = {as_typescript(film['content'], film['parts'])};\n"
        for place, film in enumerate(films)
    )
    assert compile_errors(tmp_path, source) == ""


def test_text_that_names_points_has_the_declared_form(tmp_path):
    named = "Look at " + point(3)
    frame = Frame(
        named,
        [Note(named), Table(["point"], [[point(3, "")]])],
        questions=[Choice(named, [named], [0]), Quantity(named, ["x"], [1]), Selection(named, [2])],
    )
    sent = json.loads(zlib.decompress(serialise({"frame": frame})))
    source = f"const frame: V.Frame = {as_typescript(sent['content']['frame'], sent['parts'])};"
    assert source.count('"point": 3') == 6
    assert compile_errors(tmp_path, source) == ""


def test_a_wrong_field_does_not_compile(tmp_path):
    mistakes = [
        '(mark: V.Mark) => mark.kind === "Dot" && mark.color',
        '(mark: V.Mark) => mark.kind === "Circle"',
        "(score: V.Score) => score.gamma",
        "(block: V.Block) => block.rows",
        '(panel: V.Panel) => panel.kind === "Sheet" && panel.marks',
        '(question: V.Question) => question.kind === "Quantity" && question.values',
        "(frame: V.Frame) => frame.sentence.toUpperCase()",
        '(stage: V.Stage) => stage.kind === "table" && stage.window',
    ]
    errors = compile_errors(tmp_path, ";\n".join(mistakes))
    lines = {int(line) for line in re.findall(r"^check\.ts\((\d+),", errors, re.MULTILINE)}
    assert lines == set(range(2, 2 + len(mistakes)))
