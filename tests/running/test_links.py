import base64
import json
import zlib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, strategies

from chalkstep.engine.context import setup_of
from chalkstep.engine.protocol.scenes import Share
from chalkstep.engine.protocol.state import SceneState, Stroke, Table
from chalkstep.engine.sharing import share
from chalkstep.engine.sources import source_of
from chalkstep.engine.strokes import edited
from chalkstep.inputs.dataset import BadInput, Column, Dataset
from chalkstep.inputs.link import MOST_UNPACKED, read_query, write_query
from chalkstep.inputs.packing import pack, unpack
from chalkstep.inputs.scene_file import read_scene_file, write_scene_file
from chalkstep.running.scene import Scene
from chalkstep.sample_data import catalogue
from tests.support.scenes import ROOT, run_of, scene_of

FROZEN = json.loads((ROOT / "tests" / "files" / "frozen_links.json").read_text(encoding="utf-8"))
words = strategies.text(min_size=1, max_size=8)
numbers = strategies.one_of(
    strategies.floats(-1e15, 1e15),
    strategies.integers(-999, 999).map(lambda n: n / 100),
    strategies.just(np.nan),
)


@strategies.composite
def datasets(draw):
    rows, names = (
        draw(strategies.integers(0, 8)),
        draw(strategies.lists(words, min_size=2, max_size=4, unique=True)),
    )
    columns = tuple(
        Column.of_words(
            name, draw(strategies.lists(words | strategies.just(""), min_size=rows, max_size=rows))
        )
        if draw(strategies.booleans())
        else Column(
            name, np.array(draw(strategies.lists(numbers, min_size=rows, max_size=rows)), float)
        )
        for name in names
    )
    target = draw(strategies.sampled_from(names))
    return Dataset(draw(words), columns, target, tuple(name for name in names if name != target))


def link_of(scene, step=3):
    return write_query(scene.params(), f"step={step}")


def drawn(count):
    random = np.random.RandomState(0)
    rows = [
        [n, *(random.randint(-500, 501, 2) / 100), "ABCDEF"[random.randint(6)]]
        for n in range(count)
    ]
    return edited(
        catalogue.load("blank"), [Stroke(["x1", "x2", "class"], [(r[0], r[1:]) for r in rows])]
    ).data


def shared(scene, base, state):
    return share(Share(SceneState(setup_of(scene), Table(source_of(scene.data))), base, state))


@given(datasets())
def test_any_table_survives_a_link_exactly(data):
    scene = scene_of("knn", "k=7&query=0.1,1e-9", data)
    reopened = scene_of("knn", link_of(scene))
    assert (reopened.data.fingerprint, reopened.data.name) == (data.fingerprint, data.name)
    assert (reopened.data.target, reopened.data.features) == (data.target, data.features)
    assert (reopened.settings, reopened.step) == (scene.settings, 3)
    assert link_of(reopened) == link_of(scene)


@pytest.mark.parametrize("name", catalogue.NAMES)
def test_every_sample_survives_a_link(name):
    scene = scene_of("decision_tree", f"data={name}&seed=4")
    assert link_of(scene_of("decision_tree", link_of(scene))) == link_of(scene)
    assert scene_of("decision_tree", link_of(scene)).data.fingerprint == scene.data.fingerprint


def test_1500_scattered_points_of_six_classes_fit():
    reply = shared(
        scene_of("perceptron", "", drawn(1500)),
        "https://chalkstep.example.org/perceptron",
        "step=12345",
    )
    assert 0 < len(reply.link) <= 8000


@pytest.mark.parametrize("frozen", FROZEN, ids=lambda frozen: frozen["page"])
def test_frozen_links_open_as_they_did(frozen):
    scene, result = (
        scene_of(frozen["page"], frozen["query"]),
        run_of(frozen["page"], frozen["query"]),
    )
    assert (len(scene.data), scene.step, result.trace.count) == (
        frozen["rows"],
        frozen["step"],
        frozen["steps"],
    )
    assert np.nansum(scene.data.columns[0].values) == pytest.approx(frozen["first_column_sum"])
    assert frozen["outcome"] in result.outcome()


@pytest.mark.parametrize("data", [catalogue.load("moons"), drawn(12)], ids=["sample", "drawing"])
def test_a_link_cut_anywhere_is_refused(data):
    query = link_of(scene_of("knn", "", data))
    for length in range(len("v=1&c"), len(query)):
        with pytest.raises(BadInput):
            scene_of("knn", query[:length])


@given(strategies.data())
def test_altered_points_are_refused_or_unchanged(data):
    original = drawn(12)
    word = pack(original)
    place = data.draw(strategies.integers(0, len(word) - 1))
    try:
        altered = unpack(
            word[:place] + data.draw(strategies.characters()) + word[place + 1 :], MOST_UNPACKED
        )
    except BadInput as error:
        assert "points" in str(error)
    else:
        assert altered.fingerprint == original.fingerprint


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ("v=4", "version"),
        ("k=0", "k must be"),
        ("k=2.5", "k must be"),
        ("k=nan", "k must be"),
        ("metric=taxi", "metric must be"),
        ("colour=red", "colour"),
        ("data=mars", "mars"),
        ("data=moons&size=999999", "size must be"),
        ("data=iris&noise=0.3", "noise"),
        ("data=iris&x=height", "x: "),
        ("data=iris&x=@0", "x: "),
        ("data=iris&target=weight", "target: "),
        ("data=iris&features=species", "species"),
        ("data=iris&points=abc", "not both"),
        ("step=-1", "step must be"),
        ("k=1&k=2", "twice"),
        ("points=" + "A" * 40_000, "limit"),
    ],
)
def test_a_bad_link_names_the_bad_part(query, named):
    with pytest.raises(BadInput, match=named):
        scene_of("knn", query)


def packed(raw):
    return base64.urlsafe_b64encode(zlib.compress(raw, 9)).decode().rstrip("=")


def test_decompression_is_bounded():
    with pytest.raises(BadInput, match="unpacks to more than"):
        scene_of("knn", "points=" + packed(bytes(20_000_000)))


@pytest.mark.parametrize(
    "header",
    [
        {"rows": 10**9},
        {"rows": -1},
        {"rows": "1"},
        {"columns": []},
        {"columns": [{"name": 5}]},
        {"columns": [{"name": "\ud800", "scale": [0, 0, 1]}]},
        {"columns": [{"name": "a", "scale": [0, 0, 1], "words": []}]},
        {"columns": [{"name": "a", "scale": [0, 1e300, 1]}]},
        {"ranges": {"a": [1, 1]}},
        {"ranges": {"a": [0, float("nan")]}},
    ],
)
def test_a_handmade_table_is_checked(header):
    sound = {
        "name": "n",
        "rows": 1,
        "columns": [{"name": "a", "scale": [0, 0, 1]}],
        "ranges": {},
        "measured": False,
    }
    assert len(unpack(packed(json.dumps(sound).encode() + b"\n\1"), 1000)) == 1
    with pytest.raises(BadInput, match="points"):
        unpack(packed(json.dumps(sound | header).encode() + b"\n\1"), 1000)


def test_tracking_parameters_are_ignored():
    assert read_query("k=3&utm_source=mail&fbclid=x&embed=true") == {"k": "3"}


def test_a_scene_too_large_for_a_link_is_a_file_that_reopens_exactly():
    values = np.random.RandomState(0).normal(size=(2, 3000))
    data = Dataset("Big", (Column("a", values[0]), Column("b", values[1])), "b", ("a",))
    reply = shared(scene_of("knn", "k=9", data), "http://host/knn", "step=2")
    page, query = read_scene_file(reply.file.content)
    reopened = Scene.opened(scene_of(page).page, read_query(query, len(query)))
    assert (reply.link, page, reopened.settings["k"], reopened.step) == ("", "knn", 9, 2)
    assert reopened.data.fingerprint == data.fingerprint


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"[]",
        write_scene_file("knn", "k=1")[:-3].encode(),
        b'{"chalkstep":"scene","version":2,"page":"","query":""}',
    ],
)
def test_a_bad_scene_file_is_refused(content):
    with pytest.raises(BadInput, match="scene file"):
        read_scene_file(content)


def test_the_axes_hold_still_while_drawing():
    scene = scene_of("knn", "data=penguins")
    before = run_of("knn", "", scene.data).plane
    row = (344, [45.0, float(before.window[1, 1]) - 1, "Adelie"])
    ranges = dict(zip(before.names, before.ranges, strict=True))
    draft = edited(scene.data, [Stroke([*before.names, "species"], [row], ranges=ranges)])
    after = run_of("knn", link_of(replace(scene.held_to_its_columns(), data=draft.data))).plane
    assert after.window.tolist() == before.window.tolist()
