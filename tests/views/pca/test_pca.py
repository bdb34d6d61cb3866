import json

import numpy as np
import pytest
from hypothesis import given, strategies
from sklearn.decomposition import PCA

from chalkstep.algorithms import pca
from chalkstep.algorithms.pca import Covaried, Projected, Rebuilt, Tried
from chalkstep.hosts.command_line.trace_command import trace
from chalkstep.inputs.link import read_query, write_query
from chalkstep.models.pca import ComponentSettings, Pca
from chalkstep.running.catalogue import PAGES
from chalkstep.running.scene import Scene
from chalkstep.vocabulary.blocks import AllTerms
from tests.support.scenes import (
    attempt,
    clouds,
    frames_of,
    outside_file,
    run_of,
    scene_of,
    seeds,
    steps_of,
    table,
    text_of,
)
from tests.support.scripts import script

FOUR = table([(3, 3, "a"), (-1, -1, "a"), (2, 0, "b"), (0, 2, "b")])


def traced(capfd, *arguments):
    assert trace(["pca", *arguments]) == 0
    return json.loads(capfd.readouterr().out)


def test_four_points_by_hand():
    result = run_of("pca", "axis=4,5", FOUR)
    model = result.trace.last.model
    assert model.mean.tolist() == [1, 1]
    assert frames_of(result, Covaried)[0].questions[0].values == [2.5, 1.5, 2.5]
    assert model.variances == pytest.approx([4, 1])
    assert model.directions == pytest.approx(np.array([[1, 1], [1, -1]]) / 2**0.5)
    assert steps_of(result, Tried)[0].u == pytest.approx([0.6, 0.8])
    assert "3.94 of 5, or 78.8%" in frames_of(result, Tried)[0].sentence
    assert "= 2.828" in text_of(frames_of(result, Projected)[0].working)
    assert result.trace.last.rebuilt == pytest.approx(np.array([[3, 3], [-1, -1], [1, 1], [1, 1]]))


def test_the_shares_of_iris(capfd):
    shares = traced(capfd, "iris")["model"]["variance_shares"]
    assert shares == pytest.approx([0.9246, 0.0531, 0.0171, 0.0052], abs=5e-5)
    assert run_of("pca", "data=iris").trace.last.model.shares == pytest.approx(shares)


@pytest.mark.parametrize("options", [(), ("--target", "none")])
def test_the_shares_of_arrests_standardised(capfd, options):
    out = traced(capfd, str(outside_file("USArrests.csv")), "--set", "scale=standardise", *options)
    assert (out["target"], len(out["features"])) == (None, 4)
    shares = out["model"]["variance_shares"]
    assert shares == pytest.approx([0.6201, 0.2474, 0.0891, 0.0434], abs=5e-5)


@given(seeds, strategies.integers(2, 6))
def test_agrees_with_scikit_learn(seed, columns):
    X, _ = clouds(seed, columns=columns)
    *_, last = pca.analyse(X, 2, np.eye(columns)[0], divisor="n-1")
    theirs, two = PCA().fit(X), PCA(2).fit(X)
    assert last.model.variances == pytest.approx(theirs.explained_variance_)
    assert last.model.directions == pytest.approx(theirs.components_, abs=1e-7)
    assert last.scores == pytest.approx(two.transform(X), abs=1e-7)
    assert last.rebuilt == pytest.approx(two.inverse_transform(two.transform(X)), abs=1e-7)


@given(seeds, strategies.integers(2, 9), strategies.integers(1, 5))
def test_no_axis_beats_the_first_and_the_error_is_the_variance_left_out(seed, rows, kept):
    X, _ = clouds(seed, rows, columns=5)
    u = X[0] / np.linalg.norm(X[0])
    _, _, tried, *_, last = pca.analyse(X, kept, u)
    assert tried.variance == pytest.approx((X @ u).var(), abs=1e-9)
    assert tried.variance <= last.model.variances[0] + 1e-9
    error = ((X - last.rebuilt) ** 2).sum(axis=1).mean()
    assert error == pytest.approx(last.model.variances[kept:].sum(), abs=1e-9)


def test_points_on_a_line_lose_nothing_and_equal_points_are_refused():
    line = run_of("pca", "", table([(n / 10, 0.3 * n, "a") for n in range(7)]))
    assert "Nothing is lost" in frames_of(line, Rebuilt)[0].sentence
    assert "no spread" in str(attempt("pca", "", table([(0.1, 0.7, "a")] * 3)).refusal)
    assert "over 99.9%" in run_of("pca", "data=penguins").outcome()


def test_two_components_are_contrasted_with_two_columns():
    panels = run_of("pca", "data=iris&x=sepal_length&y=sepal_width").view.panels()
    (contrast,) = (panel.blocks[1] for panel in panels if panel.name == "shares")
    assert [share for _, share in contrast.rows] == ["97.8%", "19.1%", "83.1%"]


def test_an_amount_is_a_column_like_the_others_and_the_axes_are_kept():
    data = table([(n, n * n, n % 3, n / 7) for n in range(9)], "abcd")
    result = run_of("pca", "x=c&y=a", data)
    assert result.problem.names == ("a", "b", "c", "d")
    assert result.plane.names == ("c", "a")
    assert run_of("pca", "data=cars&x=speed&y=none").problem.names == ("speed", "distance")


def test_components_keep_a_target_only_if_they_do_not_mix_it_in():
    data = table([(n, n * n, n % 3, n / 7) for n in range(9)], "abcd")
    mixed = run_of("pca", "", data).view
    assert (mixed.derived().names, mixed.derived().target) == (("PC1", "PC2"), None)
    assert "has no target" in text_of(mixed.notes())
    assert run_of("k_means", "", mixed.derived()).problem.names == ("PC1", "PC2")
    apart = run_of("pca", "aside=target", data)
    assert (apart.problem.names, apart.view.derived().target) == (("a", "b", "c"), "d")


@pytest.mark.parametrize("page", [name for name, about in PAGES.items() if about.uses_data])
def test_the_two_components_are_a_dataset_for_every_page(page):
    source = run_of("pca", "data=penguins&scale=standardise")
    data = source.view.derived()
    assert (data.names, data.target, len(data)) == (("PC1", "PC2", "species"), "species", 344)
    shared = read_query(write_query(scene_of(page, "", data).params()))
    assert Scene.opened(PAGES[page], shared).data.fingerprint == data.fingerprint
    assert run_of(page, "", data).problem.points == pytest.approx(source.trace.last.scores)


def test_the_script_gives_the_pages_scores():
    result = run_of("pca", "data=penguins&scale=standardise")
    exec(script(result), variables := {})
    assert variables["predictions"] == pytest.approx(result.trace.last.scores, abs=1e-7)


def test_opened_sums_add_up_to_the_covariance_and_the_error():
    frames = frames_of(run_of("pca", "data=six_points"))
    assert r"28 / 6 = 4.667, \quad C_{22} = 46 / 6 = 7.667" in text_of(frames[1].working)
    for frame, total in (frames[1], -30), (frames[-1], 6 * 0.9465):
        (terms,) = (block for block in frame.working if isinstance(block, AllTerms))
        column = [float(row[-1].replace("−", "-")) for row in terms.blocks()[0].rows]
        assert sum(column) == pytest.approx(total, abs=2e-3)


def test_an_axis_within_two_of_many_columns_says_how_far_it_can_get():
    result = run_of("pca", "data=iris&x=sepal_length&y=sepal_width")
    working = text_of(frames_of(result)[2].working)
    most = np.linalg.eigvalsh(np.cov(result.view.X[:, :2].T, bias=True))[-1]
    assert f"reaches {most:.4f}. PC1 may use all 4." in working
    assert "How large" not in working


def test_the_learner_needs_only_rows_and_settings():
    result = run_of("pca", "data=iris")
    learner = Pca(result.problem.examples, ComponentSettings())
    *_, last = learner.steps()
    assert learner.predict(last.model, result.problem.X) == pytest.approx(result.trace.last.scores)
