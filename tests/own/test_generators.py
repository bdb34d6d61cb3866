"""A user's plain generator, through `trace` and as a film."""

import json
import math
import random
import re
import runpy
from functools import partial
from typing import Annotated, Literal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies
from sklearn.cluster import DBSCAN, AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

import chalkstep
from chalkstep.own.copying import Copier
from chalkstep.own.page import page_for
from chalkstep.own.recording import MOST_STEPS
from chalkstep.running.film import render
from chalkstep.running.run import Run, run
from chalkstep.running.scene import Scene
from chalkstep.vocabulary.marks import NEUTRAL, Contour, Curve, Raster, Regions, Rings
from tests.support.scenes import (
    ROOT,
    cloud_table,
    clouds,
    decoded_film,
    frames_of,
    seeds,
    table,
    text_of,
)

DOCS = ROOT / "docs"
dbscan, agglomerative = (
    runpy.run_path(str(DOCS / "examples" / f"{name}.py"))["train"]
    for name in ("dbscan", "agglomerative")
)


def perceptron(X, y, rate=1.0):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(3):
        for i in range(len(X)):
            if y[i] * (w @ X[i] + b) <= 0:
                w += rate * y[i] * X[i]
                b += rate * y[i]
                yield {"row": i, "w": w, "b": b}


def filmed(function, data=None):
    scene = Scene.of(page_for(function), data)
    result = run(scene.page, scene.data, scene.settings)
    return result, decoded_film(render(result, scene.settings))["content"]


def kinds_in(frame):
    return [type(mark) for mark in frame.marks]


def test_the_manual_s_first_example(tmp_path):
    manual = (DOCS / "your-algorithm.md").read_text("utf-8")
    (source,) = re.findall("```python\n(.*?)```", manual, re.S)
    (file := tmp_path / "lms.py").write_text(source, "utf-8")
    train = runpy.run_path(str(file))["train"]
    result = chalkstep.trace(train, pd.DataFrame({"x": [1.0, 2], "y": [2.5, 3.5]}), rate=0.1)
    assert result.steps[["row", "error", "w_1", "b"]].to_numpy() == pytest.approx(
        np.array([[1, 2.5, 0.25, 0.25], [2, 2.75, 0.8, 0.525]])
    )
    assert result.predict([[1.0]]).tolist() == pytest.approx([1.325])
    assert "Least mean squares: answer key" in result.key() and "<svg" in result.figure()
    assert "<iframe" in result._repr_html_()
    _, film = filmed(train)
    assert film["pseudocode"][film["frames"][0][1]].strip().startswith("w ← w")


@given(seeds, strategies.sampled_from([0.4, 0.7]), strategies.integers(2, 5))
def test_dbscan_agrees_with_scikit_learn(seed, radius, least):
    X, _ = clouds(seed, 50, classes=3, gap=2)
    found = chalkstep.trace(dbscan, pd.DataFrame(X, columns=["a", "b"]), radius=radius, least=least)
    assert found.model["clusters"] == DBSCAN(radius, min_samples=least).fit_predict(X).tolist()


@given(seeds, strategies.sampled_from(["single", "complete", "average"]))
def test_agglomerative_clustering_agrees_with_scikit_learn(seed, linkage):
    X, _ = clouds(seed, 30, classes=3)
    found = chalkstep.trace(agglomerative, pd.DataFrame(X, columns=["a", "b"]), linkage=linkage)
    oracle = AgglomerativeClustering(3, linkage=linkage).fit_predict(X)
    assert adjusted_rand_score(found.model["clusters"], oracle) == 1


def test_many_clusters_never_share_a_colour():
    result, _ = filmed(agglomerative, cloud_table(1, 80))
    for kept, frame in zip(result.trace.kept, frames_of(result), strict=True):
        pairs = set(zip(frame.colours, kept.step.model.clusters, strict=True))
        coloured = [colour for colour, _ in pairs if colour != NEUTRAL]
        assert len(coloured) == len(set(coloured))
    assert len(coloured) == 3


@given(seeds)
def test_an_own_perceptron_makes_the_page_s_updates(seed):
    X, y = clouds(seed, 12)
    frame = pd.DataFrame(X.round(2), columns=["a", "b"]).assign(label=np.array(["no", "yes"])[y])
    own = chalkstep.trace(perceptron, frame)
    built_in = chalkstep.trace("perceptron", frame, epochs=3)
    updates = built_in.steps.query("kind == 'Updated'")[["row", "w_1", "w_2", "b"]]
    assert own.steps[list(updates)].to_numpy(float) == pytest.approx(updates.to_numpy(float))
    assert own.algorithm == "my_perceptron"


def test_a_function_that_was_edited_shows_its_new_code(tmp_path):
    for words in ("count", "count them all"):
        (file := tmp_path / "mine.py").write_text(
            f"def train(X, y):\n    yield {{'n': len(X)}}  #: {words}\n"
        )
        assert filmed(runpy.run_path(str(file))["train"])[1]["pseudocode"] == [words]


def test_the_line_is_drawn_and_the_source_is_the_pseudocode():
    result, film = filmed(perceptron)
    assert kinds_in(frames_of(result)[0]) == [Regions, Contour, Rings]
    assert film["pseudocode"][film["frames"][0][1]].strip().startswith("yield")
    assert kinds_in(frames_of(filmed(perceptron, cloud_table(0, 9, 1, 0))[0])[0]) == [Curve, Rings]


@pytest.mark.parametrize("for_one_point", [False, True])
def test_predict_is_copied_with_its_variables(for_one_point):
    def train(X, y):
        w = np.array([1.0, 0])
        predict = (lambda x: w @ x) if for_one_point else (lambda X: X @ w)
        yield {"predict": predict}
        w *= -1
        yield {"predict": predict}

    first, second = (frame.marks[0] for frame in frames_of(filmed(train)[0]))
    assert type(first) is Raster
    assert (first.colours[0], second.colours[0]) == (0, 1)


def test_arguments_become_controls():
    def train(
        X,
        k=3,
        *,
        rate: Annotated[float, chalkstep.Range(0, 1)] = 0.5,
        how: Literal["a", "b"] = "a",
        fast=False,
        measure=np.mean,
        seed=4,
    ):
        yield {"said": f"{k} {rate} {how} {fast} {measure.__name__} {seed}"}

    assert list(page_for(train).settings.fields)[-5:] == ["k", "rate", "how", "fast", "seed"]
    assert chalkstep.trace(train, "iris", k=200, fast=True).model["said"] == "200 0.5 a True mean 4"
    with pytest.raises(ValueError, match="rate must be a number from 0 to 1"):
        chalkstep.trace(train, "iris", rate=2)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def train(X): return 1", "must be a function that yields"),
        ("def train(): yield {}", "must take the points first"),
        ("def train(X, y, rate): yield {}", "rate needs a default"),
        ("def train(X, step=0.1): yield {}", "has a use for “step”"),
        ("def train(X): yield from ()", "without yielding a step"),
    ],
)
def test_a_function_that_breaks_the_convention_is_told_how(source, cause):
    exec(source, defined := {})
    with pytest.raises(ValueError, match=cause):
        chalkstep.trace(defined["train"], "moons")


def test_an_exception_keeps_the_steps_and_shows_its_line():
    def share(n):
        return 1 / n

    def train(X, y):
        for n in (2, 1, 0):
            yield {"share": share(n)}

    with pytest.warns(RuntimeWarning, match=r"Line \d+ raised ZeroDivisionError"):
        result = chalkstep.trace(train, "moons")
    assert (result.stop, result.steps["share"].dropna().tolist()) == ("failed", [0.5, 1])
    _, film = filmed(train)
    assert film["python"][film["frames"][-1][2]].strip() == "return 1 / n"


def test_a_generator_that_never_ends_meets_the_budget_and_runs_once():
    def train(X):
        unseeded = np.random.default_rng()
        while True:
            yield {"draw": unseeded.random()}

    result = chalkstep.trace(train, "moons")
    assert (result.stop, result.step_count) == ("out_of_budget", MOST_STEPS)
    assert result.steps["draw"].iloc[-1] == result.model["draw"]


def test_global_random_numbers_follow_the_seed_and_are_put_back():
    def train(X):
        for _ in range(3):
            yield {"draws": [random.random(), np.random.randn()]}

    before = random.getstate(), np.random.get_state()[1].tolist()
    first, again, other = (chalkstep.trace(train, "iris", seed=n).model for n in (1, 1, 2))
    assert first == again != other
    assert first["draws"][1] == np.random.RandomState(1).randn(3)[-1]
    assert before == (random.getstate(), np.random.get_state()[1].tolist())


def test_a_function_that_is_changed_is_not_taken_from_a_cache():
    def train(X):
        yield {"say": word}

    for word in ("apples", "pears"):
        assert word in chalkstep.trace(train, "moons").key()


AWKWARD = [None, "a", True, -1, 10**30, np.nan, 1e300, [], [[1], [1, 2]], {1, 2}, {"a": 1}, 1j, len]
SHAPES = [1, 2, 3, (2, 1), (3, 2), (2, 2, 2), 9]
ARRAYS = [np.full(shape, x) for shape in SHAPES for x in (1, np.inf)]


@pytest.mark.parametrize("name", ["w", "b", "centres", "clusters", "row", "rows", "say", "other"])
@pytest.mark.parametrize(("columns", "classes"), [(2, 2), (2, 3), (1, 0), (3, 2), (2, None)])
def test_any_yielded_value_is_filmed(name, columns, classes):
    def unsupervised(X):
        for value in [*AWKWARD, *ARRAYS, *(np.ones(shape) for shape in SHAPES)]:
            yield {name: value}

    def supervised(X, y):
        yield from unsupervised(X)

    data = cloud_table(0, 9, columns, 2 if classes is None else classes)
    result, film = filmed(unsupervised if classes is None else supervised, data)
    assert (film["stop"], film["count"]) == ("converged", len([*AWKWARD, *ARRAYS, *SHAPES]))
    assert json.dumps(result.view.describe())


@pytest.mark.parametrize("function", [perceptron, dbscan, agglomerative])
@pytest.mark.parametrize("rows", [[], [(1, 1, "a")], [(1, 1, "a"), (1, 1, "b")]])
def test_awkward_data_gives_a_result_or_a_plain_refusal(function, rows):
    result, film = filmed(function, table(rows))
    assert film["stop"] == "converged" if isinstance(result, Run) else film["refusal"]


@pytest.mark.parametrize(
    "wrapped",
    [lambda f: lambda X: f(X), partial, lambda f: lambda X: sum(one(X) for one in [f])],
    ids=["a closure", "a partial", "a list"],
)
def test_functions_inside_predict_are_copied_too(wrapped):
    def train(X, y):
        w = np.ones(1)
        functions = lambda X: X @ w, lambda X: -X @ w, lambda X: -X @ w
        for f in functions:
            yield {"predict": wrapped(f)}
            w += 1

    result, _ = filmed(train, cloud_table(0, 9, 1, 0))
    models = [kept.step.model for kept in result.trace.kept]
    assert [result.view.predict(model, np.ones((1, 1)))[0] for model in models] == [1, -2, -3]


def test_predict_may_give_probabilities_or_score_one_point():
    def logistic(X, y):
        w = X[y > 0].mean(axis=0) - X[y < 0].mean(axis=0)
        yield {"predict": lambda X: 1 / (1 + np.exp(-X @ w))}

    def nearest_mean(X, y):
        means = np.array([X[y == label].mean(axis=0) for label in range(3)])
        yield {"predict": lambda x: -((x - means) ** 2).sum(axis=1)}

    for function, data in [(logistic, "blobs"), (nearest_mean, "three")]:
        assert "It gets 0 wrong" in chalkstep.trace(function, data, noise=0.1).outcome


def test_a_predict_that_fails_far_from_the_data_keeps_the_run():
    def train(X, y):
        yield {"predict": lambda x: x[0] * math.sqrt(30 - x @ x)}

    result, film = filmed(train)
    assert film["count"] == 1
    assert "math domain error" in text_of(result.view.notes())
    with pytest.raises(ValueError, match="predict gave no answer"):
        chalkstep.trace(train, "blobs").predict([[9, 9]])


def test_an_empty_cluster_and_a_list_of_sizes():
    def train(X, sizes=(2, 2)):
        yield {"centres": np.vstack([np.full(2, np.nan), np.zeros(sizes)])}

    result, film = filmed(train)
    assert film["stop"] == "converged"
    assert len(frames_of(result)[0].marks[0].points) == 2


def test_a_mask_is_not_taken_for_the_equal_whole_numbers_before_it():
    copier = Copier()
    copier.array("rows", np.array([0, 1]))
    assert copier.array("rows", np.array([False, True])).dtype == bool
