"""Sliders' stops, named values, and the fields of lists."""

import numpy as np
import pytest

from chalkstep.algorithms.core.settings import Range
from chalkstep.inputs.dataset import BadInput
from chalkstep.running.catalogue import PAGES
from chalkstep.running.run import Run, run
from chalkstep.running.scene import NOISE, SIZE
from chalkstep.settings.controls import SHAPE_CONTROLS, slider_stops
from chalkstep.settings.sliders import Extent, stops_over
from tests.support.films import AWKWARD, SCENES
from tests.support.scenes import run_of, scene_of, table

NUMBERS = [
    pytest.param(setting, page.control(setting.name), id=f"{name}: {setting.name}")
    for name, page in PAGES.items()
    for setting in page.declared
    if setting.range
] + [pytest.param(one, SHAPE_CONTROLS[one.name], id=one.name) for one in (SIZE, NOISE)]


def result_of(scene):
    return run(scene.page, scene.data, scene.settings)


def stops_of(page, name, query=""):
    scene, narrowed = scene_of(page, query), run_of(page, query).extents().get(name)
    return slider_stops(scene.declared[name], scene.page.control(name), narrowed)


def values_of(entry_list):
    return [entry.value for entry in entry_list.entries]


def check_stops(stops, setting=None):
    assert 0 < len(stops) <= 120
    assert list(stops) == sorted(set(stops)) and np.isfinite(stops).all()
    if setting:
        assert [setting.read(setting.write(stop)) for stop in stops] == list(stops)
        assert {type(stop) for stop in stops} == {setting.kind}
        assert setting.default is None or setting.default in stops


def check_controls(scene, result):
    for name, extent in result.extents().items():
        setting = scene.declared[name]
        check_stops(slider_stops(setting, scene.page.control(name), extent), setting)
    for entry_list in result.entry_lists().values():
        for entry in entry_list.entries:
            assert entry.label
            if not isinstance(entry.value, str):
                check_stops(entry.stops)


@pytest.mark.parametrize(("setting", "control"), NUMBERS)
def test_every_number_has_a_few_round_stops(setting, control):
    stops = slider_stops(setting, control)
    check_stops(stops, setting)
    assert len(stops) > 2
    assert all(float(f"{stop:.3g}") == stop for stop in stops)
    assert set(control.names) - {"auto"} <= set(map(setting.write, stops))


def test_stops_are_linear_or_logarithmic():
    assert stops_over(Extent(0, 1))[:4] == (0, 0.01, 0.02, 0.03)
    assert stops_over(Extent(0.1, 10))[:6] == (0.1, 0.12, 0.15, 0.2, 0.25, 0.3)
    assert stops_over(Extent(1, 10), Range(1, 10, log=True))[:3] == (1, 1.2, 1.5)
    assert stops_over(Extent(1, 333), whole=True)[-3:] == (250, 300, 333)
    assert len(stops_over(Extent(1e-30, 1e6))) <= 120


def test_named_values_join_the_stops():
    assert stops_of("decision_tree", "min_gain")[:3] == (0, 0.001, 0.0012)
    assert stops_of("decision_tree", "max_depth")[-2:] == (20, 200)
    assert PAGES["decision_tree"].control("max_depth").names == {"200": "No limit"}


def test_a_run_narrows_a_slider():
    assert stops_of("gradient_descent", "batch", "data=three_pairs") == (1, 2, 3)
    assert stops_of("neural_network", "inspect", "data=xor_gate&epochs=3") == (0, 1, 2, 3)
    assert stops_of("pca", "components", "data=iris") == (1, 2, 3, 4)


@pytest.mark.parametrize(("page", "query"), SCENES)
def test_an_entry_changes_alone(page, query):
    scene = scene_of(page, query)
    result = result_of(scene)
    check_controls(scene, result)
    for name, entry_list in result.entry_lists().items():
        first, *others = entry_list.entries
        value = first.words[-1] if first.words else first.value + 0.125
        changed = scene.patched(entry_list.changed(0, str(value)))
        after = result_of(changed).entry_lists()[name]
        assert values_of(after) == [value, *(entry.value for entry in others)]


@pytest.mark.parametrize("page", [name for name, page in PAGES.items() if page.uses_data])
def test_awkward_data_has_usable_controls(page):
    scenes = [scene_of(page, "", table(rows)) for rows in AWKWARD.values()]
    runs = [(scene, result) for scene in scenes if isinstance(result := result_of(scene), Run)]
    assert runs
    for scene, result in runs:
        check_controls(scene, result)


@pytest.mark.parametrize(
    ("page", "query", "name"),
    [
        ("neural_network", "data=xor_gate&epochs=3&start=0.5", "start"),
        ("gradient_descent", "data=three&size=12&epochs=3", "start"),
        ("perceptron", "data=xor_gate&extra=product", "start"),
        ("k_means", "data=three&attempt=3", "centres"),
        ("k_means", "data=three&start=plus_plus", "centres"),
        ("naive_bayes", "data=weather", "query"),
        ("evaluation", "question=cost&losses=0,1,3,0", "threshold"),
        ("pca", "data=iris", "axis"),
    ],
)
def test_the_entries_are_the_values_in_use(page, query, name):
    scene = scene_of(page, query)
    before = result_of(scene)
    entry_list = before.entry_lists()[name]
    spelt_out = scene.patched(entry_list.changed(0, str(entry_list.entries[0].value)))
    assert len(spelt_out.settings[name]) == len(entry_list.entries)
    assert result_of(spelt_out).outcome() == before.outcome()


def test_a_networks_weights_are_grouped_by_unit_until_there_are_too_many():
    entries = run_of("neural_network", "data=xor_gate&epochs=1").entry_lists()["start"].entries
    assert [entry.label for entry in entries[:3]] == ["b", "w₁ (x₁)", "w₂ (x₂)"]
    assert (len(entries), len({entry.group for entry in entries})) == (37, 9)
    assert not run_of("neural_network", "data=xor_gate&epochs=1&hidden=8,8").entry_lists()


def test_an_entry_is_read_as_typed():
    losses = run_of("evaluation", "question=cost").entry_lists()["losses"]
    assert losses.changed(1, " 0,5") == {"losses": "0,0.5,1,0"}
    for typed in ("many", "", "nan", "1e99", "1,234"):
        with pytest.raises(BadInput, match="False alarm"):
            losses.changed(1, typed)


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("topic=die", "faces"),
        ("topic=softmax", "scores"),
        ("topic=entropy", "p"),
        ("topic=entropy", "q"),
        ("topic=entropy&p=0.9,0.1&q=0.2,0.8", "p"),
    ],
)
def test_a_list_grows_and_shrinks_between_its_limits(query, name):
    scene = scene_of("probability", query)
    for way, limit in (("longer", 6), ("shorter", 2)):
        while patch := getattr(entry_list := result_of(scene).entry_lists()[name], way):
            scene = scene.patched(patch)
        assert (len(entry_list.entries), entry_list.lengths) == (limit, (2, 6))


def test_hidden_layers_are_counts():
    scene = scene_of("neural_network")
    counts, setting = scene.page.control("hidden").counts, scene.declared["hidden"]
    assert [counts.read(text) for text in (" 4, 2", "none", "0")] == [(4, 2), (), ()]
    for layers in ((), (counts.low,), (counts.new,), (counts.high,) * counts.most):
        assert counts.read(setting.read(counts.write(layers))) == layers


@pytest.mark.parametrize(
    ("plain", "typed"),
    [
        ("topic=coin&flips=HHT", "topic=coin&flips=H h T"),
        ("topic=coin&flips=HHT", "topic=coin&flips=H,H, T"),
        ("topic=die&rolls=6162", "topic=die&rolls=6 1 6 2"),
        ("topic=die", "topic=die&rolls=,"),
    ],
)
def test_draws_are_taken_as_typed(plain, typed):
    first, second = (run_of("probability", query).view.describe() for query in (plain, typed))
    assert first == second
