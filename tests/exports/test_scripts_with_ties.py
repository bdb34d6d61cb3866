"""On tables with ties, duplicates and huge numbers, a script gives the page's result or is none."""

from random import Random

import numpy as np
import pytest

from chalkstep.running.run import Run
from tests.support.scenes import attempt, run_of, table
from tests.support.scripts import figures_of, script, why_no_script
from tests.views.evaluation.test_evaluation import EVERY_INQUIRY
from tests.views.evaluation.test_scores import read, sure_of_itself
from tests.views.evaluation.test_script import CHOICES
from tests.views.naive_bayes.test_zero_one_columns import bits

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore:divide by zero")
COLUMNS = {
    "grid": lambda random: random.randint(-3, 3),
    "tenths": lambda random: random.randint(-9, 9) / 10,
    "bits": lambda random: random.randint(0, 1),
    "amounts": lambda random: round(random.gauss(0, 3), 4),
    "seconds": lambda random: 1_700_000_000 + random.randint(0, 300),
    "prices": lambda random: round(random.gauss(3e7, 1e7), 2),
    "tiny": lambda random: random.randint(1, 400) * 1e-9,
    "words": lambda random: random.choice("pqr"),
}
SHARED = {"test": [0, 0, 0.3], "seed": [0, 1, 2]}
SETTINGS = {
    "decision_tree": {
        "max_depth": [1, 2, 200, 200],
        "min_rows": [2, 2, 5],
        "criterion": ["auto", "auto", "gini"],
    },
    "knn": {
        "k": [1, 1, 2, 3, 4, 5],
        "ties": ["earlier", "all"],
        "weighting": ["equal", "distance"],
        "metric": ["euclidean", "euclidean", "manhattan", "chebyshev", "minkowski"],
        "scale": ["none", "standardise"],
    },
    "naive_bayes": {"smoothing": [0, 0.5, 1], "divisor": ["n", "n-1"]},
    "perceptron": {
        "rate": [1, 1, 0.1],
        "epochs": [2, 6],
        "variant": ["plain", "averaged"],
        "intercept": [1, 1, 0],
        "extra": ["none", "none", "product"],
        "scale": ["none", "standardise"],
    },
}


def awkward_table(random, classes):
    """With no classes, the target is one more awkward column."""
    kinds = random.choices([*COLUMNS], k=random.randint(1, 3))
    rows = [[COLUMNS[kind](random) for kind in kinds] for _ in range(random.randint(8, 24))]
    rows += [list(row) for row in random.sample(rows, random.choice([0, 0, 3]))]
    if kinds[0] != "words" and random.random() < 0.2:
        random.choice(rows)[0] = np.nan
    amount = COLUMNS[random.choice(["tenths", "amounts", "seconds", "prices", "tiny"])]
    for n, row in enumerate(rows):
        row.append("abc"[n % classes] if classes else amount(random))
    return table(rows, [f"c{n}" for n in range(len(kinds) + 1)])


def awkward_run(page, choices, seed, query=""):
    random = Random(f"{page} {query} {seed}")
    data = awkward_table(random, random.choice([0, 2, 2, 2, 3]))
    chosen = (f"{n}={random.choice(values)}" for n, values in choices.items() if n not in query)
    return attempt(page, "&".join([*filter(None, [query]), *chosen]), data, staged=seed % 2 == 0)


def check_script(result):
    exec(script(result), variables := {})
    problem = result.problem
    for name, X in {"predictions": problem.X, "test_predictions": problem.X_test}.items():
        if not len(X):
            continue
        ours = result.view.predict(result.trace.last.model, X)
        if problem.classes:
            assert variables[name].tolist() == [problem.classes[c] for c in ours]
        else:
            assert variables[name] == pytest.approx(ours, rel=0, abs=1e-6 * np.ptp(problem.y))


@pytest.mark.parametrize("page", SETTINGS)
def test_a_script_predicts_as_the_page_does(page):
    runs = (awkward_run(page, SHARED | SETTINGS[page], seed) for seed in range(80))
    scripted = [one for one in runs if isinstance(one, Run) and script(one)]
    for result in scripted:
        check_script(result)
    assert len(scripted) >= 10


@pytest.mark.sweep
def test_evaluations_script_gives_the_pages_figures():
    choices = CHOICES | {"classifier": ["knn", "naive_bayes"], "rival": ["naive_bayes"]}
    runs = (awkward_run("evaluation", choices, n, one) for one in EVERY_INQUIRY for n in range(4))
    assert len([figures_of(one) for one in runs if isinstance(one, Run) and script(one)]) >= 5


@pytest.mark.parametrize("staged", [True, False])
def test_a_tree_on_timestamps_has_no_script(staged):
    data = read("timestamps.csv").with_features(["t"])
    result = run_of("decision_tree", "", data, staged)
    assert script(result) is None
    assert "single precision" in why_no_script(result)


def test_neighbours_whose_vote_is_tied_have_no_script():
    result = run_of("knn", "ties=all&k=1&weighting=distance", read("knn_all_ties.csv"))
    assert script(result) is None
    assert "A tie decides" in why_no_script(result)


@pytest.mark.parametrize("page", ["decision_tree", "knn", "naive_bayes"])
def test_harmless_ties_leave_a_script(page):
    check_script(run_of(page, "data=iris&columns=all"))


def test_scripts_count_columns_of_0s_and_1s():
    mixed = table([(n % 2, n * n % 11, "ab"[n % 3 > 0]) for n in range(12)])
    for data in (read("binary_columns.csv"), mixed):
        check_script(result := run_of("naive_bayes", "", data))
        assert "CategoricalNB" in script(result)
    result = run_of("evaluation", "classifier=naive_bayes&question=cost&holdout=0", bits(1)[2])
    assert figures_of(result)
    assert "BernoulliNB" in script(result)


def test_the_script_ranks_probabilities_that_round_to_1():
    assert figures_of(sure_of_itself(0)[0])["roc_area"] < 1


@pytest.mark.parametrize("page", [*SETTINGS, "evaluation"])
def test_a_script_holds_only_the_columns_in_use(page):
    rows = [(f"person{n}", 7654321 + n, 1 + n**1.5, n * 7.3 % 5, "ab"[n > 5]) for n in range(12)]
    data = table(rows, ("name", "pin", "x1", "x2", "label")).with_features(["x1", "x2"])
    source = script(run_of(page, "", data))
    assert "x1" in source
    assert not any(secret in source for secret in ("person", "76543", "pin'"))
