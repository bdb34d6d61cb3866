"""Backpropagation as other textbooks set it."""

import json
import re
import subprocess
import sys
from itertools import product

import numpy as np
import pytest

import chalkstep
from chalkstep.algorithms.neural_network.backpropagation import (
    Scored,
    Trained,
    backpropagate,
    mean_loss,
    result_of,
)
from chalkstep.algorithms.neural_network.layers import training_for
from chalkstep.vocabulary.blocks import AllTerms, Formula, Table
from chalkstep.vocabulary.mathml import to_mathml
from tests.support.calculator import disagreements
from tests.support.scenes import ROOT, attempt, clouds, frames_of, run_of, steps_of, table, text_of
from tests.support.scripts import script

PAGE = "neural_network"
REDUCTIONS = "mean", "half_mean", "sum", "half_sum"
BOOK = "hidden=2&activation=sigmoid&output=sigmoid&loss=squared&reduction=half_sum&optimiser=plain"
HAN = f"{BOOK}&rate=0.9&epochs=1&start=-.4,.2,.4,-.5,.2,-.3,.1,.2,.1,-.3,-.2"
HAN_AFTER = [-0.4079, 0.1921, 0.4, -0.5079, 0.1941, -0.3059, 0.1, 0.1941, 0.2181, -0.2608, -0.138]


def han(query=""):
    return run_of(PAGE, HAN + query, table([(1, 0, 1, 1)], ("a", "b", "c", "y")))


def test_han_and_kamber():
    result = han()
    (scored,), (trained,) = steps_of(result, Scored), steps_of(result, Trained)
    assert result.view.predict(scored.model, result.problem.X) == pytest.approx([0.4739], abs=5e-5)
    assert scored.deltas.item() == pytest.approx(-0.1312, abs=5e-5)
    assert trained.model == pytest.approx(HAN_AFTER, abs=5e-5)
    (updates,) = (one for one in frames_of(result, Trained)[0].working if isinstance(one, Table))
    shown = [float(row[-1].replace("−", "-")) for row in updates.rows]
    assert shown == pytest.approx(HAN_AFTER, abs=5e-5)


def test_a_file_of_one_example_is_used_as_it_is(tmp_path):
    (path := tmp_path / "han.csv").write_text("a,b,c,y\n1,0,1,1\n")
    settings = dict(pair.split("=") for pair in HAN.split("&"))
    model = chalkstep.trace(PAGE, path, **settings).model
    assert model["output"] == "sigmoid"
    assert model["layers"][1]["w"][0] == pytest.approx(HAN_AFTER[-2:], abs=5e-5)


def test_a_large_network_keeps_its_updates_a_click_away():
    result = run_of(PAGE, "data=circles&epochs=1")
    (opened,) = (
        one.blocks()
        for one in frames_of(result, Trained)[0].working
        if isinstance(one, AllTerms) and "updates" in one.label
    )
    assert len({row[0] for row in opened[0].rows}) == result.view.setup.network.size


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_every_choice_agrees_with_finite_differences(classes):
    X, y = clouds(1, 6, classes=classes or 2)
    y = y if classes else np.linspace(0, 1, 6)
    choices = product([None, "squared", "cross_entropy"], [None, "sigmoid", "linear"], REDUCTIONS)
    for loss, output, reduction in choices:
        training = training_for(
            X, y, classes, hidden="2", loss=loss, output=output, reduction=reduction
        )
        theta = training.network.starting_weights((), 0)
        slopes = [
            (mean_loss(training, theta + nudge) - mean_loss(training, theta - nudge)) / 2e-6
            for nudge in 1e-6 * np.eye(len(theta))
        ]
        assert result_of(backpropagate(training, theta, None)) == pytest.approx(slopes, abs=1e-7)


@pytest.mark.parametrize("reduction", REDUCTIONS)
def test_scikit_learn_retraces_each_reduction(reduction):
    X, y = clouds(2, 8)
    data = table([(*x, x[0] + label) for x, label in zip(X, y, strict=True)], ("a", "b", "y"))
    query = f"optimiser=plain&rate=0.005&epochs=5&penalty=l2&strength=0.1&reduction={reduction}"
    result = run_of(PAGE, query + "&columns=all&scale=none", data)
    estimator, names = result.view.estimator(), {}
    assert not estimator.adjustments
    exec("\n".join([*estimator.imports, f"model = {estimator.expression}"]), names)
    theirs = names["model"].fit(result.problem.X, result.problem.y).predict(result.problem.X)
    assert result.view.predict(result.trace.last.model, result.problem.X) == pytest.approx(theirs)


def test_no_script_is_offered_for_a_network_that_scikit_learn_lacks():
    assert script(han()) is None
    assert script(run_of(PAGE, "data=blobs&epochs=1&loss=squared")) is None


@pytest.mark.parametrize("labels", ["abab", "abca", (0.1, 0.9, 0.3, 1), (3.5, 9, -2, 4)])
@pytest.mark.parametrize("choice", ["loss=squared", "loss=cross_entropy", "output=sigmoid"])
@pytest.mark.parametrize("reduction", ["half_mean", "sum&penalty=l2"])
def test_the_working_adds_up_in_theta(labels, choice, reduction):
    data = table(list(zip([0, 1, 2, 3], [1, 0, 2, 1], labels, strict=True)), ("u", "v", "t"))
    query = f"hidden=2&optimiser=plain&epochs=1&notation=theta&{choice}&reduction={reduction}"
    result = run_of(PAGE, query + "&columns=all", data)
    frames, symbols = frames_of(result), result.view.notation.tips
    blocks = [block for frame in frames for block in frame.working]
    blocks += result.view.explain(result.trace.last.model, result.problem.X[0]).working
    assert disagreements(blocks)[1] == []
    questions = [one for frame in frames for one in frame.questions]
    said = " ".join([text_of(blocks), *(one.prompt for one in questions)])
    assert not re.search(r"η|\\eta|\b[wb](_| =)", said)
    markup = " ".join(to_mathml(one.template) for one in blocks if isinstance(one, Formula))
    assert {"θ", "θ_0", "α"} <= symbols.keys() & set(re.findall('data-symbol="(.*?)"', markup))
    assert all(slip.values[0] != one.values[0] for one in questions for slip in one.slips)


def test_the_pseudocode_follows_the_notation():
    result = han("&notation=theta")
    lines = [result.view.notation.text(line).strip() for line in result.listing.pseudocode]
    assert {"z ← θ₀ + Θa, a ← f(z)", "θ ← θ − αd"} <= set(lines)
    assert result.page.control("rate", "theta").label == "Learning rate α"


def test_the_tip_calls_the_rate_by_its_letter():
    assert han("&notation=theta").view.notation.tips["α"].startswith("alpha, ")


def test_a_slip_names_the_other_convention():
    (question,) = frames_of(han(), Scored)[0].questions
    remarks = {round(slip.values[0], 3): slip.remark for slip in question.slips[:2]}
    assert "no ½" in remarks[-0.262]
    assert "cross-entropy" in remarks[-0.526]


def test_mazur(tmp_path):
    (path := tmp_path / "mazur.csv").write_text("i1,i2,o1,o2\n.05,.1,.01,.99\n")
    query = f"{BOOK}&rate=0.5&epochs=1&start=.35,.15,.2,.35,.25,.3,.6,.4,.45,.6,.5,.55"
    command = [sys.executable, "cli.py", "trace", PAGE, path, "--target", "o1,o2"]
    command += ["--format", "json", *(f"--set={pair}" for pair in query.split("&"))]
    report = json.loads(subprocess.run(command, capture_output=True, check=True, cwd=ROOT).stdout)
    scored = next(step["numbers"] for step in report["steps"] if step["kind"] == "Scored")
    assert (report["features"], report["model"]["targets"]) == (["i1", "i2"], ["o1", "o2"])
    assert 1 / (1 + np.exp(-np.array(scored["sums"]))) == pytest.approx([0.7514, 0.7729], abs=5e-5)
    assert sum(scored["losses"]) == pytest.approx(0.29837, abs=5e-6)
    weights = np.ravel(report["model"]["layers"][1]["w"])
    assert weights == pytest.approx([0.3589, 0.4087, 0.5113, 0.5614], abs=5e-5)


@pytest.mark.parametrize("choice", ["output=linear", "output=sigmoid", "loss=cross_entropy"])
@pytest.mark.parametrize("further", ["s", "@2,s"])
def test_several_targets_are_worked_out_on_the_page(choice, further):
    rows = [(0, 1, 0.2, 0), (1, 0, 0.9, 1), (2, 0.5, 0.4, 1), (3, 1, 0.1, 0)]
    query = f"more_targets={further}&{choice}&hidden=2&epochs=2&unit=2&test=0.25"
    result = run_of(PAGE, query, table(rows, ("u", "v", "s", "t")))
    blocks = [block for frame in frames_of(result) for block in frame.working]
    blocks += result.view.explain(result.trace.last.model, result.problem.X[0]).working
    assert disagreements(blocks)[1] == []
    assert result.view.setup.network.widths == ((2, 2, 2) if further == "s" else (1, 2, 3))
    assert script(result) is None


@pytest.mark.parametrize("further", ["nothing", "@9", "words", "gaps"])
def test_a_bad_further_target_is_refused_with_a_remedy(further):
    data = table([(0, "a", 1, 0.5), (1, "b", np.nan, 0.7)], ("u", "words", "gaps", "t"))
    assert "one target" in attempt(PAGE, f"more_targets={further}", data).refusal.offers[0].label
