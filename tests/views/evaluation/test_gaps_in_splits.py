"""Where a page makes its own splits, each fit fills gaps from its own training rows."""

import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

from chalkstep.running.film import render
from tests.support.scenes import clouds, frames_of, run_of, table
from tests.support.scripts import figures_of
from tests.views.evaluation.test_evaluation import EVERY_INQUIRY

NAN = float("nan")


def gapped(seed=0):
    X, y = clouds(seed, rows=60, gap=0.8)
    X[np.random.RandomState(seed).random_sample(len(X)) < 0.3, 0] = NAN
    return X, y


def dataset(*columns):
    return table(list(zip(*columns, strict=True)), [f"c{n}" for n in range(len(columns))])


def labelled(X, y):
    return dataset(*X.T, ["ab"[c] for c in y])


def test_each_fold_fills_from_its_own_training_rows():
    X, y = gapped()
    result = run_of("evaluation", "question=validation&classifier=naive_bayes", labelled(X, y))
    oracle = make_pipeline(SimpleImputer(strategy="median"), GaussianNB(var_smoothing=0))
    expected = cross_val_score(oracle, X, y, cv=StratifiedKFold(5))
    assert result.view.describe()["scores"] == pytest.approx(expected)
    for one in result.view.rounds:
        assert one.model.encoding.fills == pytest.approx(
            np.nanmedian(X[one.split.training], axis=0)
        )


def test_held_out_rows_change_nothing_that_is_learnt():
    X, y = gapped()
    before = run_of("evaluation", "scale=standardise", labelled(X, y))
    X[before.view.held.rows, 0] += 100
    after = run_of("evaluation", "scale=standardise", labelled(X, y))
    assert after.problem.medians[0] > before.problem.medians[0]
    assert np.array_equal(after.trace.last.model.model.X, before.trace.last.model.model.X)


@pytest.mark.parametrize("inquiry", EVERY_INQUIRY)
def test_the_script_fills_as_the_page_does(inquiry):
    X, y = gapped()
    data = labelled(X, y) if "task" not in inquiry else dataset(*X.T, X[:, 1] + y)
    query = f"{inquiry}&classifier=gradient_descent&rival=naive_bayes&league=0"
    result = run_of("evaluation", query, data)
    assert figures_of(result)
    assert render(result, vars(result.view.settings)).count == result.trace.count


def test_a_residual_is_drawn_at_a_filled_point():
    X, y = gapped()
    result = run_of("evaluation", "columns=all&holdout=0.5", dataset(*X.T, X[:, 1] + y))
    sticks = [mark.points for mark in frames_of(result)[-2].marks if hasattr(mark, "points")]
    assert len(sticks) >= 30
    assert all(np.isfinite(stick).all() for stick in sticks)


def test_naive_bayes_fills_its_split_and_its_case_from_the_training_part():
    amounts = [1, 2, 3, NAN, 4, 5, 6, 7, 100, 200]
    data = dataset(amounts, list("pq" * 5), list("ab" * 5))
    result = run_of("naive_bayes", "split=ordered&query=,p", data)
    assert result.trace.last.model.columns[0].means == pytest.approx([3.5, 4.5])
    assert result.view.setup.case[0] == 4
    assert "1 in c0 with 4." in " ".join(result.problem.notes)
