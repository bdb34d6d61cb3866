from random import Random

import pytest

from chalkstep.engine.exercises import exercise_after
from chalkstep.engine.films import run_of
from chalkstep.views.catalogue import PAGES
from chalkstep.views.probability.page import TOPICS
from tests.support import scene_of


def questions_of(scene):
    run = run_of(scene)
    return [q for kept in run.trace.kept for q in run.frame(kept, scene.settings).questions]


@pytest.mark.parametrize("page", [name for name, view in PAGES.items() if view.uses_data])
def test_an_exercise_asks_something_and_hides_no_point(page):
    scene = exercise_after(scene_of(page), Random(0))
    x, y = (column.values for column in scene.data.columns[:2])
    assert len(set(zip(x, y, strict=True))) == len(x)
    assert questions_of(scene)


@pytest.mark.parametrize("topic", TOPICS)
def test_an_exercise_in_probability_is_fresh_and_stays_on_its_topic(topic):
    before = scene_of("probability", f"topic={topic}")
    scenes = [exercise_after(before, Random(seed)) for seed in range(6)]
    assert {scene.settings["topic"] for scene in scenes} == {topic}
    asked = {str([vars(question) for question in questions_of(scene)]) for scene in scenes}
    assert len(asked) > 3
