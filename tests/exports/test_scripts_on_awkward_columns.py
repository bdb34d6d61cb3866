"""On huge, nearly constant and tiny columns, a script gives the page's result or is not offered."""

from random import Random

import numpy as np
import pytest

from chalkstep.inputs.reader import Choices, read_table
from chalkstep.running.run import Run
from tests.support.awkward_columns import awkward_table
from tests.support.scenes import ROOT, attempt, run_of
from tests.support.scripts import script, why_no_script

SCALES = ["none", "none", "standardise"]
SETTINGS = {
    "gaussian_mixture": {
        "k": [1, 2, 3],
        "covariance": ["full", "diagonal", "spherical"],
        "rounds": [2, 15],
    },
    "k_means": {"k": [2, 3, 5], "start": ["random", "plus_plus"], "rounds": [1, 100]},
    "pca": {"components": [1, 2, 3]},
    "gradient_descent": {
        "degree": [1, 1, 2],
        "optimiser": ["plain", "momentum", "adam"],
        "penalty": ["none", "none", "l2", "l1"],
        "epochs": [5, 400],
    },
    "neural_network": {
        "optimiser": ["plain", "momentum", "adam"],
        "activation": ["tanh", "relu", "sigmoid"],
        "extra": ["none", "none", "squares"],
        "epochs": [5, 30],
    },
}


def awkward_run(page, seed, **fixed):
    random = Random(f"{page} {seed}")
    amounts = page in ("gradient_descent", "neural_network") and random.random() < 0.5
    data, kinds = awkward_table(random, amounts)
    choices = SETTINGS[page] | {"scale": SCALES} | {name: [one] for name, one in fixed.items()}
    query = "&".join(f"{name}={random.choice(values)}" for name, values in choices.items())
    return attempt(page, query, data, staged=False), f"{seed} {kinds} {query}"


def assert_agrees(result):
    exec(script(result), names := {})
    problem, model, theirs = result.problem, result.trace.last.model, names["predictions"]
    ours = result.view.predict(model, problem.X)
    if result.page.name in ("gaussian_mixture", "k_means"):
        assert (theirs + 1).tolist() == ours.tolist()
    elif result.page.tasks and problem.classes:
        assert theirs.tolist() == [problem.classes[c] for c in ours]
    else:
        sizes = abs(ours).max(axis=0)
        assert (abs(theirs - ours) <= 1e-3 * sizes + 1e-11 * sizes.max()).all()
    if result.page.name == "gaussian_mixture":
        fitted = names["model"]
        assert fitted.weights_ == pytest.approx(model.weights, abs=1e-4)
        ours = result.trace.last.log_likelihood
        assert fitted.score_samples(names["X"]).sum() == pytest.approx(ours, abs=1e-2)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("page", SETTINGS)
def test_a_script_gives_the_pages_result_or_says_why_there_is_none(page):
    results = [awkward_run(page, seed)[0] for seed in range(40)]
    runs = [result for result in results if isinstance(result, Run)]
    assert sum(bool(script(result)) for result in runs) >= 20
    for result in runs:
        if script(result):
            assert_agrees(result)
        else:
            assert why_no_script(result) != "scikit-learn has no model that matches these settings."


@pytest.mark.parametrize("seed", [64, 122, 374])
def test_a_descent_whose_classes_rounding_would_decide_has_no_script(seed):
    assert script(awkward_run("gradient_descent", seed, epochs=3000)[0]) is None


def test_k_means_script_settles_ties_and_empty_clusters_as_the_page_does():
    for centres in ("1,3", "3,1", "2,50,60"):
        query = f"data=five_values&k={centres.count(',') + 1}&centres={centres}"
        result = run_of("k_means", query)
        exec(script(result), names := {})
        assert names["model"].cluster_centers_ == pytest.approx(result.trace.last.model)


@pytest.mark.parametrize("covariance", ["full", "diagonal", "spherical"])
def test_a_mixture_of_timestamps_has_a_script_that_prints_its_means(covariance, capsys):
    path = ROOT / "tests" / "files" / "timestamps_mixture.csv"
    data = read_table(path.read_bytes(), path.name, Choices()).checked()
    result = run_of("gaussian_mixture", f"covariance={covariance}", data)
    assert_agrees(result)
    (printed,) = (x for x in capsys.readouterr().out.splitlines() if x.startswith("means: "))
    means = np.array(printed[7:].translate({ord(c): " " for c in "[],"}).split(), float)
    assert means == pytest.approx(result.trace.last.model.means.ravel(), abs=1e-3, rel=0)
