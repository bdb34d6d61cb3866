"""The picture of the evidence has the run's own numbers."""

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

from chalkstep.algorithms.naive_bayes import Began, Decided, Fitted, Scored, Weighed
from chalkstep.vocabulary.marks import SOLID, Box, Described, Text
from chalkstep.vocabulary.text import percent
from tests.support.boards import marks_on, texts_on, told
from tests.support.scenes import cloud_table, run_of


def last_widths(frame, classes, is_solid):
    boxes = [box for box in marks_on(frame, "evidence", Box) if (box.depth == SOLID) == is_solid]
    level = boxes[-classes:] if is_solid else [b for b in boxes if b.edges[2] == boxes[-1].edges[2]]
    widths = np.zeros(classes)
    for box in level:
        widths[box.colour] = box.edges[1] - box.edges[0]
    return widths


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("columns", "classes"), [(2, 2), (3, 6), (25, 3)])
def test_each_row_has_its_likelihoods_and_the_shares_after_it(seed, columns, classes):
    data = cloud_table(seed, 60, columns, classes, gap=0.4)
    result = run_of("naive_bayes", "columns=all", data)
    X, y, case = result.problem.X, result.problem.y, np.array([result.view.setup.case])
    for step, frame in told(result, Weighed):
        seen = slice(step.place + 1)
        expected = GaussianNB().fit(X[:, seen], y).predict_proba(case[:, seen])[0]
        shares = last_widths(frame, classes, is_solid=False)
        assert shares / shares.sum() == pytest.approx(expected, abs=1e-3)
        bars, likelihoods = last_widths(frame, classes, is_solid=True), np.exp(step.log_likelihood)
        assert bars / bars.max() == pytest.approx(likelihoods / likelihoods.max(), abs=1e-3)
        (lit,) = (one for one in marks_on(frame, "evidence", Text) if one.style == "focus")
        assert frame.sentence.startswith(lit.text)


def test_a_long_case_counts_the_clues_that_are_not_in_view():
    result = run_of("naive_bayes", "columns=all", cloud_table(0, columns=25))
    for _, frame in told(result, Scored):
        texts = texts_on(frame, "evidence")
        counted = sum(int(text.split()[1]) for text in texts if text.startswith(("first ", "and ")))
        assert counted + sum(" = " in text for text in texts) == 25


@pytest.mark.parametrize("query", ["data=weather", "data=inbox", "data=three", "data=china"])
def test_it_ends_in_the_posterior_that_the_sentence_gives(query):
    ((_, frame),) = told(run_of("naive_bayes", query), Decided)
    chance = frame.sentence.split("with probability ")[1].split(". ")[0].rstrip(".")
    assert chance in texts_on(frame, "evidence")


@pytest.mark.parametrize("query", ["data=weather", "data=inbox&message=win a zebra"])
def test_predict_does_not_show_the_posterior_that_it_asks_for(query):
    *_, (step, before), (_, asking) = told(run_of("naive_bayes", query), Scored)
    share = percent(step.model.posteriors(step.scores).max())

    def said(spoilers):
        marks = marks_on(before, "evidence", Text | Described, spoilers)
        return " ".join(mark.text for mark in marks)

    assert share in said(spoilers=True)
    assert share not in said(spoilers=False)
    if "inbox" in query:
        assert asking.cue and not any(share in getattr(m, "text", "") for m in asking.cue)


def test_training_shows_a_columns_counts():
    (_, frame), *_ = told(run_of("naive_bayes", "data=weather"), Fitted)
    assert " ".join(texts_on(frame, "evidence")).endswith("overcast 0 4 rainy 2 3 sunny 3 2")


def test_equal_shares_have_no_single_largest():
    ((_, frame),) = told(run_of("naive_bayes", "", cloud_table(0, rows=40)), Began)
    (said,) = marks_on(frame, "evidence", Described)
    assert said.text == "The largest share so far is that of “c0” and “c1”: 50% each."
