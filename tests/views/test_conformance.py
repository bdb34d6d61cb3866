"""What every algorithm and its view must do. A new page is picked up by itself."""

import json
import pickle
import re
from dataclasses import replace
from types import FunctionType, MethodType

import numpy as np
import plotly.graph_objects as go
import pytest

from chalkstep.algorithms.core.recorder import record
from chalkstep.inputs.link import read_query, write_query
from chalkstep.running.catalogue import PAGES
from chalkstep.running.film import render
from chalkstep.running.run import Refused, Run, run
from chalkstep.running.scene import Scene
from chalkstep.vocabulary.panels import Chart
from chalkstep.vocabulary.serialiser import serialise
from tests.support.scenes import attempt, run_of, scene_of, table, unreel

PAGE_NAMES = list(PAGES)
DATA_PAGES = [page for page in PAGE_NAMES if PAGES[page].uses_data]
SCENES = [
    pytest.param(page, query, id=f"{page}: {name}")
    for page, about in PAGES.items()
    for name, query in {
        "example": about.example,
        "exercise": about.exercise,
        **about.presets,
    }.items()
]
AWKWARD = {
    "empty": [],
    "one point": [(1, 1, "a")],
    "one class": [(0, 0, "a"), (1, 2, "a"), (3, 1, "a")],
    "duplicates": [(1, 1, "a")] * 3 + [(2, 2, "b")] * 3,
    "contradictory": [(1, 1, "a"), (1, 1, "b")] * 2,
    "collinear": [(n, 2 * n, "ab"[n % 2]) for n in range(6)],
    "constant column": [(n, 7, "ab"[n > 2]) for n in range(6)],
    "origin": [(0, 0, "a"), (0, 0, "b"), (0, 0, "c")],
    "huge": [(1e15, -1e15, "a"), (-1e15, 1e14, "b"), (3e14, 1e15, "a")],
    "tiny": [(1e-12, 0, "a"), (-1e-12, 1e-13, "b"), (3e-12, 1e-12, "a")],
    "far from the origin": [(1e9 + n, 1e9 - n * n, "ab"[n > 1]) for n in range(4)],
    "missing": [(1, np.nan, "a"), (2, 1, "b"), (3, 2, ""), (0, 0, "a")],
    "seven classes": [(n, n % 3, f"c{n}") for n in range(7)],
    "words": [("p", "q", "a"), ("r", "q", "b"), ("p", "s", "b")],
    "mixed": [("p", 1, "a"), ("r", 2, "b"), ("p", 3, "b")],
    "one amount": [(1, 1, 0.5)],
    "constant amounts": [(n, 1, 2.5) for n in range(4)],
    "amounts at one x": [(1, 1, n + 0.5) for n in range(4)],
}


def ends_of(result):
    """The run with only its first and last frames, to keep the suite quick."""
    kept = result.trace.kept
    return replace(result, trace=replace(result.trace, kept=kept[:25] + kept[25:][-25:]))


def check_film(result, settings):
    """Every frame serialises without NaN, fills its formulas, and every figure is valid Plotly."""
    film = unreel(render(result, settings))
    for part in film["parts"]:
        if part["kind"] == "Formula":
            assert film["templates"][part["template"]].count("data-slot") == len(part["values"])
        if part["kind"] == "Table":
            assert {len(row) for row in part["rows"]} <= {len(part["head"])}
        if part["kind"] == "Frame":
            assert part["sentence"]
        words = str([part.get(name) for name in ("sentence", "values", "text", "rows")])
        assert not re.search(r"\b(nan|inf)\b|np\.", words), words
    assert not any("\\" in template for template in film["templates"])
    if isinstance(result, Run):
        assert not re.search(r"\b(nan|inf)\b", result.outcome())
    return film


@pytest.mark.parametrize(("page", "query"), SCENES)
def test_built_in_scenes_are_sent_whole(page, query):
    scene, result = scene_of(page, query), run_of(page, query)
    film = check_film(result, scene.settings)
    assert len(film["content"]["frames"]) == result.trace.count
    assert 0 <= result.view.format_1_step() < result.trace.count
    assert not isinstance(scene.step, int) or scene.step < result.trace.count
    for panel in result.panels(scene.settings):
        if isinstance(panel, Chart):
            figure = json.dumps({"data": panel.traces, "layout": panel.layout})
            assert go.Figure(json.loads(re.sub(r'"@\w+"', '"red"', figure))).data


@pytest.mark.parametrize(("page", "query"), SCENES)
def test_a_run_repeats_and_never_rewrites_history(page, query):
    view = run_of(page, query).view
    inputs = pickle.dumps((view.problem.X.tolist(), view.problem.y.tolist()))
    as_emitted = []
    trace = record(
        view.steps(), keep=150, limit=150, watch=lambda n, step: as_emitted.append(state_of(step))
    )
    assert [state_of(kept.step) for kept in trace.kept] == as_emitted
    again = record(run_of(page, query).view.steps(), keep=150, limit=150)
    assert [state_of(kept.step) for kept in again.kept] == as_emitted
    assert pickle.dumps((view.problem.X.tolist(), view.problem.y.tolist())) == inputs


def state_of(value):
    if isinstance(value, np.ndarray):
        return value.tobytes()
    if isinstance(value, tuple | list):
        return [state_of(item) for item in value]
    if hasattr(value, "__dataclass_fields__"):
        return [state_of(getattr(value, name)) for name in value.__dataclass_fields__]
    return state_of(value()) if isinstance(value, FunctionType | MethodType) else repr(value)


@pytest.mark.parametrize("page", PAGE_NAMES)
def test_replayed_frames_equal_kept_frames(page):
    scene, whole = scene_of(page), run_of(page)
    thinned = replace(whole, trace=replace(whole.trace, kept=whole.trace.kept[-1:]))
    middle = whole.trace.count // 2
    kept, replayed = whole.around(middle, 3), thinned.around(middle, 3)
    assert replayed[0].step is not kept[0].step
    for pair in zip(kept, replayed, strict=True):
        first, second = (state_of(whole.frame(one, scene.settings)) for one in pair)
        assert first == second


@pytest.mark.parametrize(
    ("page", "name"), [(page, s.name) for page, about in PAGES.items() for s in about.declared]
)
@pytest.mark.sweep
def test_extreme_settings_end_and_survive_a_link(page, name):
    small = scene_of(page, PAGES[page].exercise)
    setting = small.declared[name]
    assert small.page.control(name)
    values = [setting.default, *setting.choices]
    if setting.range:
        values += [setting.kind(setting.range.low), setting.kind(setting.range.high)]
    values += {bool: [True], tuple: [(1e15, -1e15), (0.1,)]}.get(setting.kind, [])
    for value in values:
        scene = small.patched({name: setting.write(value)})
        assert scene.settings[name] == value
        reopened = Scene.opened(scene.page, read_query(write_query(scene.params())))
        assert reopened.settings == scene.settings
        assert reopened.data.fingerprint == scene.data.fingerprint
        result = run(scene.page, scene.data, scene.settings)
        if isinstance(result, Run):
            result = ends_of(result)
        check_film(result, scene.settings)


@pytest.mark.parametrize("page", DATA_PAGES)
@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data_gives_a_result_or_a_plain_refusal(page, case):
    data, declared = table(AWKWARD[case]), scene_of(page).declared
    extras = {"test": "0.3", "query": "1,1", "scale": "standardise"}
    for query in (
        "",
        "&".join(f"{name}={value}" for name, value in extras.items() if name in declared),
    ):
        for staged in (True, False):
            result = attempt(page, query, data, staged)
            if isinstance(result, Refused):
                assert str(result.refusal).endswith(".")
            else:
                result = ends_of(result)
                serialise(result.view.describe(result.trace.last.model))
            if staged:
                check_film(result, scene_of(page, query, data).settings)


@pytest.mark.parametrize("page", DATA_PAGES)
@pytest.mark.parametrize("sample", ["penguins", "weather", "cars", "study_hours", "iris"])
def test_a_refusal_offers_a_way_on_that_works(page, sample):
    scene = scene_of(page, f"data={sample}")
    result = run(scene.page, scene.data, scene.settings)
    if isinstance(result, Refused):
        assert sample not in ("penguins", "iris")
        offer = result.refusal.offers[0]
        scene = (
            Scene.of(PAGES[offer.page], scene.data) if offer.page else scene.patched(offer.patch)
        )
        result = run(scene.page, scene.data, scene.settings)
    assert isinstance(result, Run), result.refusal
    check_film(ends_of(result), scene.settings)


@pytest.mark.parametrize("page", PAGE_NAMES)
def test_each_page_has_its_idea_and_a_question(page):
    assert len(PAGES[page].idea) > 500
    scene, result = scene_of(page, PAGES[page].exercise), run_of(page, PAGES[page].exercise)
    assert any(result.frame(kept, scene.settings).questions for kept in result.trace.kept)
