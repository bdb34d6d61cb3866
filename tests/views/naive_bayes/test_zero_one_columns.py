"""Naive Bayes counts columns of 0s and 1s, on its own page and in Evaluation."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import BernoulliNB

import chalkstep
from chalkstep.algorithms.naive_bayes import Counts, Normals
from chalkstep.inputs.packing import pack
from chalkstep.running.film import render
from chalkstep.vocabulary.blocks import Offer
from tests.support.scenes import run_of, scene_of, table
from tests.views.evaluation.test_scores import INPUTS, read

BINARY = read("binary_columns.csv")
BAYES = {"naive_bayes": "smoothing=1", "evaluation": "classifier=naive_bayes&holdout=0"}


def bits(seed, columns=4):
    random = np.random.RandomState(seed)
    X, y = random.randint(2, size=(24, columns)), np.arange(24) % 3
    rows = [(*x, "abc"[c]) for x, c in zip(X.tolist(), y, strict=True)]
    return X, y, table(rows, [*"pqrs"[:columns], "label"])


def kinds_fitted(result):
    model = result.trace.last.model
    return [type(column) for column in getattr(model, "model", model).columns]


def test_the_worked_posterior_on_the_page_and_in_python():
    result = run_of("naive_bayes", "smoothing=0&query=0,1,0", BINARY)
    assert result.trace.last.posteriors[1] == pytest.approx(0.3752, abs=5e-5)
    traced = chalkstep.trace(
        "naive_bayes", pd.read_csv(INPUTS / "binary_columns.csv"), smoothing=0, query=[0, 1, 0]
    )
    assert traced.steps.filter(like="posteriors").iloc[-1, 1] == pytest.approx(0.3752, abs=5e-5)


@pytest.mark.parametrize("page", BAYES)
@pytest.mark.parametrize("seed", range(4))
def test_they_are_counted_as_scikit_learn_counts_them(page, seed):
    X, y, data = bits(seed, columns=1 + seed)
    query = BAYES[page] + ("&scale=standardise" if page == "evaluation" else "")
    result = run_of(page, query, data)
    ours = result.view.probabilities(result.trace.last.model, result.problem.X)
    assert ours == pytest.approx(BernoulliNB().fit(X, y).predict_proba(X))
    assert render(result, scene_of(page, query, data).settings).content


@pytest.mark.parametrize("page", BAYES)
def test_only_the_0_1_columns_are_counted(page):
    data = table([(n % 2, n % 3, "ab"[n > 4]) for n in range(12)])
    assert kinds_fitted(run_of(page, BAYES[page], data)) == [Counts, Normals]


@pytest.mark.parametrize("page", BAYES)
def test_drawn_coordinates_keep_their_curves(page):
    drawn = replace(bits(0, columns=2)[2], ranges={"p": (-1, 2), "q": (-1, 2)})
    assert kinds_fitted(run_of(page, BAYES[page], drawn)) == [Normals, Normals]


@pytest.mark.parametrize("page", BAYES)
@pytest.mark.parametrize("version", ["1", "2"])
def test_an_old_link_keeps_its_curves_and_offers_to_count(page, version):
    query = f"points={pack(BINARY)}&{BAYES[page]}"
    old = run_of(page, f"v={version}&{query}")
    assert set(kinds_fitted(old)) == {Normals}
    (offer,) = (o for o in old.view.notes() if isinstance(o, Offer) and "zero_one" in o.patch)
    mended = "&".join(map("=".join, offer.patch.items()))
    assert kinds_fitted(run_of(page, f"{query}&{mended}")) == [Counts] * 3


def test_a_gap_filled_with_a_half_is_not_counted_as_0():
    rows = [(0, 0, "a"), (1, 0, "a"), (np.nan, 1, "a"), (0, 1, "b"), (1, 1, "b")]
    counted = run_of("naive_bayes", "", table(rows)).trace.last.model.columns[0]
    assert counted.counts.tolist() == [[1, 1], [1, 1]]


def test_validation_can_choose_their_smoothing():
    assert run_of("naive_bayes", "split=ordered", bits(0)[2]).view.tested


def test_no_boundary_is_drawn_between_categories():
    data = bits(0, columns=2)[2]
    assert run_of("evaluation", "classifier=knn", data).view.picture.draws
    assert not run_of("evaluation", "classifier=naive_bayes", data).view.picture.draws
