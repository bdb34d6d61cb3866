"""The exact solver, and a lecture on overfitting that follows the page's own offers."""

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import Lasso, LogisticRegression, Ridge
from sklearn.svm import SVC

from chalkstep.inputs.reader import read_table
from chalkstep.running.run import run
from chalkstep.vocabulary.blocks import Offer
from chalkstep.vocabulary.plain_text import as_text
from tests.support.scenes import ROOT, cloud_table, last_frame, run_of, scene_of, text_of

PAGE = "gradient_descent"


class Lecture:
    def __init__(self, scene):
        self.scene, self.run = scene, run(scene.page, scene.data, scene.settings)
        notes = list(self.run.view.notes())
        self.said, self.offers = text_of(notes), [one for one in notes if isinstance(one, Offer)]
        problem = self.run.problem
        predicted = self.run.view.predict(self.run.view.last.model, problem.X_test)
        self.error = np.mean((predicted - problem.y_test) ** 2)

    def following(self, words):
        (offer,) = [one for one in self.offers if words in one.label]
        return Lecture(self.scene.patched(offer.patch))


def temperatures():
    path = ROOT / "tests" / "files" / "day_temperatures.csv"
    return read_table(path.read_bytes(), path.name).checked()


@pytest.mark.parametrize("seed", [None, 1, 2, 3])
def test_the_pages_offers_lead_to_overfitting_and_to_both_cures(seed):
    wave = f"data=wave&size=25&noise=0.5&seed={seed}&" if seed else ""
    stopped = Lecture(scene_of(PAGE, f"{wave}degree=12&test=0.4", None if seed else temperatures()))
    assert "straight to the minimum" in stopped.offers[0].label
    overfitted = stopped.following("straight to the minimum")
    assert "Overfitting" in overfitted.said
    for cure in ("Lower the degree", "L2 penalty"):
        assert overfitted.following(cure).error < 0.75 * overfitted.error


@pytest.mark.parametrize(
    ("query", "overfits"),
    [
        ("seed=0&degree=5&optimiser=exact&penalty=l2&strength=10", False),
        ("seed=5&degree=1&optimiser=exact", False),
        ("seed=0&degree=5&epochs=2", False),
        ("seed=3&degree=9&optimiser=exact&loss=absolute", True),
    ],
)
def test_a_poor_fit_is_called_overfitting_only_if_it_is_too_flexible(query, overfits):
    scene = scene_of(PAGE, f"data=wave&size=14&noise=0.3&test=0.3&scale=standardise&{query}")
    assert ("Overfitting" in Lecture(scene).said) == overfits


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("query", "classes", "model"),
    [
        ("penalty=l2&strength=3&reduction=sum&ridge=whole", 0, Ridge(3)),
        ("penalty=l1&strength=0.8&reduction=half_mean", 0, Lasso(0.8, tol=1e-12)),
        ("penalty=l2&strength=2&reduction=sum", 2, LogisticRegression(C=0.5, tol=1e-10)),
        (
            "loss=hinge&penalty=l2&strength=2&reduction=sum",
            2,
            SVC(kernel="linear", C=0.5, tol=1e-9),
        ),
    ],
)
def test_the_exact_fit_agrees_with_scikit_learn(query, classes, model, seed):
    data = cloud_table(seed, columns=4, classes=classes, gap=0.6)
    result = run_of(PAGE, f"{query}&optimiser=exact&scale=none", data)
    model.fit(result.problem.X, result.problem.y)
    assert result.view.describe()["w"] == approx(model.coef_.ravel(), abs=2e-4)


def test_the_normal_equations_are_shown():
    result = run_of(PAGE, "data=three_pairs&optimiser=exact&scale=none")
    assert "6 b + 14 w = 23" in "".join(map(as_text, last_frame(result).working))
    assert "b = 0.3333, w = 1.5" in result.outcome()


def test_the_lassos_zeros_are_named():
    query = "data=moons&size=60&scale=standardise&penalty=l1&strength=0.26&optimiser=exact"
    assert "Feature selection: the lasso gives “x1”" in text_of(run_of(PAGE, query).view.notes())


@pytest.mark.parametrize("extra", ["", "&size=8", "&seed=3", "&degree=2", "&size=6&grid=1"])
def test_the_hinge_loss_on_a_clean_split_has_a_best_fit_of_modest_size(extra):
    last = run_of("gradient_descent", f"data=blobs&loss=hinge&optimiser=exact{extra}").view.last
    assert last.overall.loss < 1e-9
    assert abs(last.model).max() < 100
