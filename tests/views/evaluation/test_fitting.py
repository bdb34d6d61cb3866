"""Evaluation fits each model with its own page's learner, and lets their training rows go."""

import numpy as np
import pytest

from chalkstep.preparing.refusal import Refusal
from chalkstep.views.evaluation.fitting.budget import Budget
from chalkstep.views.evaluation.fitting.classifiers import CLASSIFIERS
from chalkstep.views.evaluation.settings import MODELS, EvaluationSettings
from tests.support.scenes import attempt, run_of, scene_of, table

PAGE = "evaluation"


def bytes_in(value):
    """Returns the size of every array that a value keeps alive."""
    if isinstance(value, np.ndarray):
        return value.nbytes if value.base is None else bytes_in(value.base)
    parts = value if isinstance(value, list | tuple) else getattr(value, "__dict__", {}).values()
    return sum(map(bytes_in, parts))


def test_every_classifier_can_be_chosen():
    assert list(CLASSIFIERS) == list(MODELS)


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_a_model_is_fitted_by_its_own_pages_learner(name):
    fitted = run_of(PAGE, f"data=moons&size=20&classifier={name}").trace.last.model
    assert type(fitted.learner).__module__.startswith("chalkstep.models.")


@pytest.mark.parametrize("name", sorted(set(CLASSIFIERS) - {"knn", "svm"}))
def test_a_fit_keeps_nothing_that_grows_with_its_rows_but_its_model(name):
    """The models of kNN and the SVM are made of their rows, which their learners share."""

    def kept(size):
        query = f"data=moons&size={size}&classifier={name}&degree=2&ensemble=bagging"
        return bytes_in(run_of(PAGE, query).trace.last.model.learner)

    assert kept(200) == kept(20)


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_a_learner_gives_the_same_answers_without_its_rows(name):
    rows, classifier = run_of("knn", "data=moons&size=30").problem.examples, CLASSIFIERS[name]
    learner = classifier.learner(rows, EvaluationSettings(degree=2))
    model, light = classifier.train(learner, Budget(100_000, 0)), learner.without_rows()
    assert len(learner.rows) == 30 and not len(light.rows)
    for answer in "predict", "probabilities", "logits", "scores":
        ours, theirs = (getattr(one, answer)(model, rows.X) for one in (light, learner))
        assert np.array_equal(ours, theirs)


def test_a_rater_is_found_by_its_number_even_if_a_column_has_that_name():
    rows = [("ab"[n % 2], "ab"[n > 2], "ab"[n > 3]) for n in range(8)]
    scene = scene_of(PAGE, "rater=2", table(rows, ("@2", "second", "truth")))
    intake = scene.page.intake(scene.data, scene.settings)
    assert intake.sole_feature() == {"given": "second"}
    assert intake.named_columns() == {"rater": ["second"]}


def test_a_rater_that_does_not_exist_is_refused_in_one_way():
    query = "data=weather&rater=9"
    scene = scene_of(PAGE, query)
    with pytest.raises(Refusal) as refusal:
        scene.page.intake(scene.data, scene.settings).sole_feature()
    assert str(refusal.value) == str(attempt(PAGE, query).refusal)
