from random import Random

import pytest

from chalkstep.engine.exercises import exercise_after
from chalkstep.engine.films import run_of
from chalkstep.running.catalogue import PAGES
from chalkstep.views.probability.page import TOPICS
from tests.support.scenes import scene_of


def questions_of(scene):
    run = run_of(scene)
    return [q for kept in run.trace.kept for q in run.frame(kept, scene.settings).questions]


@pytest.mark.parametrize("page", [name for name, view in PAGES.items() if view.uses_data])
def test_an_exercise_asks_something_and_hides_no_point(page):
    scene = exercise_after(scene_of(page), Random(0))
    rows = [*zip(*(column.values for column in scene.data.columns), strict=True)]
    places = run_of(scene).plane.places.tolist() if run_of(scene).plane else rows
    assert len(set(map(tuple, places))) == len(rows)
    assert questions_of(scene)


@pytest.mark.parametrize("topic", TOPICS)
def test_an_exercise_in_probability_is_fresh_and_stays_on_its_topic(topic):
    before = scene_of("probability", f"topic={topic}")
    scenes = [exercise_after(before, Random(seed)) for seed in range(6)]
    assert {scene.settings["topic"] for scene in scenes} == {topic}
    asked = {str([vars(question) for question in questions_of(scene)]) for scene in scenes}
    assert len(asked) > 3


@pytest.mark.parametrize(
    ("page", "query", "kept"),
    [
        ("knn", "metric=manhattan&k=35&test=0.3", {"metric": "manhattan", "k": 3, "test": 0}),
        ("perceptron", "rate=0.5&epochs=900", {"rate": 0.5, "epochs": 3}),
        ("svm", "kernel=poly&degree=2&C=10", {"kernel": "poly", "degree": 2, "C": 10}),
        ("decision_tree", "data=weather&criterion=gini", {"criterion": "gini"}),
    ],
)
def test_a_new_exercise_keeps_the_lecturer_s_settings_and_stays_small(page, query, kept):
    scene = exercise_after(exercise_after(scene_of(page, query), Random(0)), Random(1))
    assert kept.items() <= scene.settings.items()
    assert questions_of(scene)


@pytest.mark.sweep
@pytest.mark.parametrize("page", PAGES)
def test_an_exercise_after_any_preset_asks_something(page):
    for name, query in PAGES[page].texts.presets.items():
        assert questions_of(exercise_after(scene_of(page, query), Random(0))), name
