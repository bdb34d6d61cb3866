"""Evaluation fits each model with its own page's learner, and keeps few of those learners."""

import gc
import weakref

import numpy as np
import pytest

from chalkstep.algorithms.evaluation.judging import Validated
from chalkstep.preparing.refusal import Refusal
from chalkstep.views.evaluation.fitting.classifiers import CLASSIFIERS
from chalkstep.views.evaluation.fitting.learners import MOST_REMEMBERED
from chalkstep.views.evaluation.settings import MODELS
from tests.support.scenes import attempt, run_of, scene_of, steps_of, table

PAGE = "evaluation"


def test_every_classifier_can_be_chosen():
    assert list(CLASSIFIERS) == list(MODELS)


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_a_model_is_fitted_by_its_own_pages_learner(name):
    fitted = run_of(PAGE, f"data=moons&size=20&classifier={name}").trace.last.model
    assert type(fitted.learner).__module__.startswith("chalkstep.models.")


def test_a_run_of_many_fits_keeps_only_the_latest_learners():
    query = "data=moons&size=30&question=validation&classifier=gradient_descent"
    fits = [step.model for step in steps_of(run_of(PAGE, query), Validated)]
    learners = [weakref.ref(fitted.learner) for fitted in fits]
    gc.collect()
    assert sum(learner() is not None for learner in learners) == MOST_REMEMBERED < len(fits)


@pytest.mark.parametrize("vary", ["noise", "size", "jitter"])
def test_a_learner_that_is_made_again_has_the_same_rows(vary):
    result = run_of(PAGE, f"data=moons&size=30&question=complexity&vary={vary}&scale=standardise")
    for step in result.view.tried:
        rows, training = step.model.learner.rows, step.training.examples
        assert np.array_equal(rows.X, step.model.encoding(training.X))
        assert np.array_equal(step.model.seen[rows.y], training.y)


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
