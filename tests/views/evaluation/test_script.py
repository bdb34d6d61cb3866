"""The evaluation page's script gives the page's own figures, or does not exist."""

from itertools import islice
from random import Random

import pytest

from chalkstep.running.run import Run
from tests.support.scenes import attempt, clouds, run_of, table
from tests.support.scripts import figures_of, script
from tests.views.evaluation.test_evaluation import EVERY_INQUIRY, PAGE, PRESETS

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
CHOICES = {
    "classifier": ["knn", "knn", "svm", "gradient_descent", "naive_bayes"],
    "rival": ["naive_bayes", "gradient_descent"],
    "k": [1, 2, 4, 5, 50],
    "C": [0.3, 1, 10],
    "kernel": ["linear", "quadratic", "poly", "rbf"],
    "degree": [1, 1, 2],
    "strength": [0, 0.01, 0.1, 1],
    "scale": ["none", "standardise"],
    "holdout": [0, 0.3, 0.3, 0.5],
    "threshold": ["", "", 0.3, 0.8],
    "losses": ["0,1,1,0", "0,1,4,0"],
    "positive": ["auto", "first"],
    "shuffle": [0, 1],
    "league": [0],
}


def random_run(inquiry, seed):
    random = Random(f"{inquiry} {seed}")
    classes = random.choice([0, 2, 2, 3])
    X, y = clouds(seed, random.randint(12, 40), random.randint(1, 4), classes or 2, gap=0.8)
    X = (X * 3).round(random.choice([0, 2, 5]))
    words = [[random.choice("pqr") for _ in y]] * (random.random() < 0.3)
    target = ["+-o"[c] for c in y] if classes else X[:, 0] + y + 0.5
    columns = [*X.T, *words, target]
    data = table(list(zip(*columns, strict=True)), [f"c{n}" for n in range(len(columns))])
    settings = {name: random.choice(values) for name, values in CHOICES.items()}
    query = "&".join(f"{name}={value}" for name, value in settings.items() if name not in inquiry)
    return attempt(PAGE, f"{inquiry}&{query}&seed={seed}", data)


@pytest.mark.parametrize("inquiry", EVERY_INQUIRY)
@pytest.mark.sweep
def test_the_script_gives_the_pages_figures(inquiry):
    runs = (random_run(inquiry, seed) for seed in range(40))
    scripted = (one for one in runs if isinstance(one, Run) and script(one))
    assert len([figures_of(one) for one in islice(scripted, 4)]) == 4


def test_the_script_keeps_the_test_rows_out_of_training(capsys):
    result = run_of(PAGE, "data=moons&size=100&noise=0.6")
    figures_of(result)
    assert f"{result.trace.last.matrix.wrong} wrong of 30" in capsys.readouterr().out


def test_the_script_and_new_cases_use_what_validation_chose():
    result = run_of(PAGE, PRESETS["Tune, then test once"])
    assert figures_of(result)["chosen"] == result.view.final.model.k != 5


def test_k_beyond_the_rows_does_not_break_the_script():
    assert figures_of(run_of(PAGE, "data=xor_gate&holdout=0.25"))["accuracy"] == 0


def test_five_folds_of_iris_have_a_script():
    assert figures_of(run_of(PAGE, PRESETS["Five folds of iris"]))["mean"] == pytest.approx(0.98)


def test_there_is_no_script_where_a_tie_or_the_model_is_our_own():
    twins = table([(n // 2, 0, "ab"[n % 2]) for n in range(10)])
    assert script(run_of(PAGE, "k=1&holdout=0", twins)) is None
    assert script(run_of(PAGE, "classifier=perceptron")) is None


@pytest.mark.parametrize("degree", [1, 3])
def test_logistic_regression_is_one_flat_pipeline_that_reaches_the_pages_probabilities(degree):
    query = f"data=moons&size=80&noise=0.5&classifier=gradient_descent&degree={degree}"
    result, names = run_of(PAGE, f"{query}&strength=0.01&question=cost"), {}
    exec(code := script(result), names)
    assert code.count("make_pipeline(") == 1 and 'solver="newton-cg"' in code
    fitted, judged = result.view.trial
    assert names["p"] == pytest.approx(fitted.confidences(judged.X)[:, fitted.positive], abs=1e-6)
