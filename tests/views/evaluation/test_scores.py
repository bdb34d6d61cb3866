"""Scores are ranked as they are by hand, however near to 0 or 1."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as oracle
from sklearn.naive_bayes import GaussianNB

import chalkstep
from chalkstep.algorithms.evaluation.judging import Lowered
from chalkstep.algorithms.evaluation.metrics import Curves, reaches
from chalkstep.hosts.command_line.trace_command import trace
from chalkstep.inputs.reader import read_table
from chalkstep.running.film import render
from chalkstep.running.run import run
from chalkstep.running.trimming import trimmed
from chalkstep.vocabulary.marks import Rings
from tests.support.scenes import (
    ROOT,
    attempt,
    clouds,
    frames_of,
    run_of,
    scene_of,
    steps_of,
    table,
    text_of,
)

PAGE = "evaluation"
INPUTS = ROOT / "tests" / "files"


def read(name):
    return read_table((INPUTS / name).read_bytes(), name).checked()


@pytest.mark.parametrize("question", ["errors", "cost"])
def test_tiny_scores_are_not_ties(question):
    result = run_of(PAGE, f"given=score&question={question}", read("tiny_scores.csv"))
    assert result.view.describe()["roc_area"] == 1


def test_a_tiny_threshold_parts_tiny_scores():
    result = run_of(PAGE, "given=score&threshold=1e-18", read("tiny_scores.csv"))
    assert result.trace.last.matrix.wrong == 0


@pytest.mark.parametrize("seed", range(5))
def test_scores_of_any_size_give_scikit_learns_curves(seed):
    random = np.random.RandomState(seed)
    truth, steps = np.arange(40) % 2 == 0, random.randint(1, 30, 40)
    for scores in (10.0 ** (-9 * steps), 1 - steps * 1e-15, 1.7e14 + steps, steps * -1e-20):
        curves = Curves.of(truth, scores)
        assert curves.area == pytest.approx(oracle.roc_auc_score(truth, scores))
        precision = oracle.average_precision_score(truth, scores)
        assert curves.average_precision == pytest.approx(precision)


@pytest.mark.parametrize("size", [1, 1e-30])
def test_scores_that_are_equal_by_hand_tie(size):
    scores = np.array([0.1 + 0.2, 0.3]) * size
    assert Curves.of(np.array([True, False]), scores).area == 0.5
    assert reaches(scores, scores[0]).all()


def sure_of_itself(seed):
    """Returns a run of Bayes on copies of one column, which make it far too sure."""
    X, y = clouds(seed, rows=60, columns=1, gap=0)
    X = np.repeat(X + 2 * y[:, None], 150, axis=1)
    data = table([(*x, "ab"[c]) for x, c in zip(X, y, strict=True)], [*map(str, range(151))])
    return run_of(PAGE, "question=cost&classifier=naive_bayes&holdout=0.5", data), X, y


@pytest.mark.parametrize("seed", range(3))
def test_probabilities_that_round_to_0_and_1_are_ranked_by_their_log_odds(seed):
    result, X, y = sure_of_itself(seed)
    training, test = result.view.training.rows, result.view.test.rows
    logs = GaussianNB(var_smoothing=0).fit(X[training], y[training]).predict_log_proba(X[test])
    assert (result.trace.last.scores == 1).sum() > 1
    assert result.trace.last.curves.area == pytest.approx(
        oracle.roc_auc_score(y[test], logs[:, 1] - logs[:, 0])
    )
    steps, frames = steps_of(result, Lowered), frames_of(result, Lowered)
    assert [step.matrix.called[1] for step in steps] == [*range(1, len(test) + 1)]
    assert "log-odds" in text_of(frames[0].working)
    for step, frame in zip(steps, frames, strict=True):
        (rings,) = (mark for mark in frame.marks if isinstance(mark, Rings))
        assert len(rings.rows) == step.matrix.wrong


def test_posteriors_that_are_equal_by_hand_tie():
    # Every column has the same counts, so only the number of q's in a row matters.
    kinds = [("qpppp", "a"), ("qqppp", "a"), ("qpqpp", "b"), ("qqqqp", "b")]
    rows = [(*np.roll(list(row), n).tolist(), c) for row, c in kinds for n in range(5)]
    data = table(rows, [*"vwxyz", "label"])
    result = run_of(PAGE, "question=cost&classifier=naive_bayes&holdout=0", data)
    assert len(result.trace.last.curves.thresholds) == 3


@pytest.mark.parametrize("question", ["errors", "cost"])
def test_scores_in_the_last_column_are_not_the_target(question, capfd):
    path = INPUTS / "scores_last.csv"
    on_page = run_of(PAGE, f"given=y_score&question={question}", read(path.name))
    assert on_page.problem.plan.target == "y_true"
    assert trace([PAGE, str(path), "--set=given=y_score", f"--set=question={question}"]) == 0
    printed = json.loads(capfd.readouterr().out)
    assert printed["target"] == "y_true"
    settings = {"given": "y_score", "question": question, "scale": "none"}
    in_python = chalkstep.trace(PAGE, pd.read_csv(path), **settings)
    for model in (on_page.view.describe(), printed["model"], in_python.model):
        assert model["roc_area"] == pytest.approx(0.6)


def answers(seed):
    truth, said, other = np.random.RandomState(seed).randint(2, size=(3, 30))
    return {"y_true": truth, "y_pred": said, "other": other, "y_score": (said + other) / 2.5}


@pytest.mark.parametrize(
    ("names", "query"),
    [
        ("y_true y_pred", "given=y_pred"),
        ("y_true y_pred", "rater=2"),
        ("y_true other y_pred", "rater=3"),
        ("y_true y_pred y_score", "given=y_pred"),
        ("y_true y_pred y_score", "rater=2"),
        ("y_true y_pred y_score", "given=y_score&threshold=0.1"),
    ],
)
def test_a_guessed_target_gives_way_to_the_true_classes(names, query):
    columns = answers(len(query))
    data = table(zip(*map(columns.get, names.split()), strict=True), names.split())
    said = columns["y_score"] >= 0.1 if "threshold" in query else columns["y_pred"]
    scene, result = scene_of(PAGE, query, data), run_of(PAGE, query, data)
    expected = oracle.confusion_matrix(columns["y_true"], said).tolist()
    assert result.trace.last.matrix.counts.tolist() == expected
    assert render(result, scene.settings).content
    shared = trimmed(scene)
    assert shared.data.target == "y_true"
    assert run(shared.page, shared.data, shared.settings).trace.last.matrix.total == 30


@pytest.mark.parametrize("query", ["given=1", "rater=1"])
def test_a_target_that_was_chosen_is_not_judged_by_itself(query):
    data = table([("ab"[n % 2], n, "ab"[n % 3 > 0]) for n in range(9)], ("truth", "x", "said"))
    assert "is the target" in str(attempt(PAGE, f"target=truth&{query}", data).refusal)
