"""The page, its link, the command line, Compare and the script all solve the same problem."""

import json
from random import Random

import numpy as np
import pytest

from chalkstep.hosts.command_line.trace_command import trace
from chalkstep.inputs.encoding import axis_choices
from chalkstep.inputs.link import read_query, write_query
from chalkstep.running.catalogue import PAGES
from chalkstep.running.film import render
from chalkstep.running.run import Run, run
from chalkstep.running.scene import Scene
from chalkstep.running.suitability import plan_for
from chalkstep.vocabulary.blocks import Offer
from tests.support.random_tables import random_scene
from tests.support.scenes import scene_of
from tests.support.scripts import script

PAGE_NAMES = [page for page, about in PAGES.items() if about.uses_data]
SEEDS = range(14)


def ran(scene):
    return run(scene.page, scene.data, scene.settings)


def result_of(scene):
    if not isinstance(result := ran(scene), Run):
        return str(result.refusal)
    model = json.loads(json.dumps(result.view.describe(), default=float))
    return {"model": model, "features": list(result.problem.columns), "outcome": result.outcome()}


def reopened(scene):
    return Scene.opened(scene.page, read_query(write_query(scene.params())))


def clicked_about(scene, seed):
    """After a few of the clicks that change which columns are drawn and fitted."""
    random = Random(seed)
    for _ in range(random.randint(0, 3)):
        x, y = random.sample(range(1, len(axis_choices(scene.data)) + 1), 2)
        remarks = plan_for(scene.page, scene.data, scene.settings, staged=True).remarks
        patches = [remark.patch for remark in remarks if isinstance(remark, Offer)]
        scene = scene.patched(random.choice([*patches, {"x": f"@{x}", "y": f"@{y}"}]))
    return scene


@pytest.mark.parametrize("page", PAGE_NAMES)
def test_a_page_agrees_with_the_command_line(page, tmp_path, capsys):
    agreed = 0
    for seed in SEEDS:
        text, target, chosen, scene = random_scene(page, seed)
        (path := tmp_path / "own.csv").write_text(text)
        options = [f"--set={name}={value}" for name, value in chosen.items()]
        status = trace([page, str(path), *options, *[f"--target={target}"] * bool(target)])
        printed, on_page = capsys.readouterr().out, result_of(scene)
        assert (status == 0) == isinstance(on_page, dict), seed
        if status == 0:
            assert {name: json.loads(printed)[name] for name in on_page} == on_page, seed
            agreed += 1
    assert agreed >= len(SEEDS) // 2


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("page", PAGE_NAMES)
@pytest.mark.sweep
def test_a_scene_its_link_and_its_script_give_one_result(page, capsys):
    scripts = 0
    for seed in SEEDS:
        scene = clicked_about(random_scene(page, seed)[-1], seed)
        assert result_of(reopened(scene)) == result_of(scene), seed
        result = ran(scene)
        assert render(result, scene.settings).content
        if isinstance(result, Run) and (source := script(result)):
            exec(source, variables := {})
            scripts += 1
            if page != "evaluation":
                check_predictions(result, result.problem.X, variables["predictions"], seed)
            if result.problem.is_test.any():
                check_predictions(
                    result, result.problem.X_test, variables["test_predictions"], seed
                )
    assert scripts >= 3


def check_predictions(result, X, theirs, seed):
    ours = result.view.predict(result.trace.last.model, X)
    if result.page.name in ("k_means", "gaussian_mixture"):
        assert (theirs + 1).tolist() == ours.tolist(), seed
    elif result.page.tasks and result.problem.classes:
        assert theirs.tolist() == [result.problem.classes[c] for c in ours], seed
    else:
        np.testing.assert_allclose(theirs, ours, rtol=1e-4, atol=1e-4, err_msg=str(seed))


def posed(scene):
    problem = ran(scene).problem
    return problem.columns, problem.rows[problem.train].tolist()


JUDGED = ["decision_tree", "gradient_descent", "perceptron", "svm", "knn", "naive_bayes"]


@pytest.mark.parametrize("seed", range(12))
def test_compared_runs_have_the_same_rows_columns_and_split(seed):
    first, second = Random(seed).sample(JUDGED, 2)
    source = ["data=iris", "data=iris&columns=all", "data=moons&seed=4"][seed % 3]
    pinned = scene_of(first, f"{source}&test=0.3&{'seed=5' * (seed % 3 < 2)}")
    scene = Scene.of(PAGES[second], pinned.data).beside(pinned)
    assert posed(scene) == posed(scene.pinned_scene) == posed(pinned)
    for patch in [{"test": "0.2"}, {"seed": "9"}, scene.page.takes.refitting("plane")]:
        scene = scene.patched(patch)
        assert posed(scene) == posed(scene.pinned_scene) == posed(reopened(scene).pinned_scene)


def test_a_typed_link_gives_its_split_to_the_pinned_run():
    scene = scene_of("knn", "data=moons&noise=0.5&test=0.3&vs=decision_tree")
    assert len(posed(scene)[1]) == 70
    assert posed(scene.pinned_scene) == posed(scene)
