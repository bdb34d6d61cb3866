"""The learner works from rows and settings alone, as it does on its page."""

from itertools import islice

import numpy as np
import pytest

from chalkstep.algorithms.core.recorder import final_model
from chalkstep.algorithms.gradient_descent.losses import softmax
from chalkstep.models.descent.course import Course
from chalkstep.models.descent.learner import Descent
from chalkstep.models.descent.settings import ModelSettings
from tests.support.scenes import run_of

PAGE = "gradient_descent"


@pytest.mark.parametrize(
    "query",
    [
        "data=line&size=20&epochs=5",
        "data=blobs&size=20&noise=1&penalty=l2&positive=first",
        "data=moons&size=20&degree=2&epochs=5&model=softmax",
    ],
)
def test_alone_it_gives_the_pages_model_and_script(query):
    view = run_of(PAGE, query, staged=False).view
    learner, X = (
        Descent(view.problem.examples, ModelSettings.of(vars(view.settings))),
        view.problem.X,
    )
    model = final_model(learner.steps())
    assert model == pytest.approx(view.last.model)
    script = learner.estimator_after(view.history, view.last, [X])
    assert vars(script) == vars(view.estimator())
    if view.problem.classes:
        assert softmax(learner.logits(model, X), 1) == pytest.approx(view.probabilities(model, X))


def test_the_script_of_a_run_that_was_cut_short_stops_where_it_did():
    rows = run_of(PAGE, "data=line&size=20&epochs=1", staged=False).problem.examples
    learner, names = Descent(rows, ModelSettings()), {"np": np}
    *_, last = islice(learner.steps(), 7)
    model, estimator = last.model, learner.estimator_after(Course(), last, [rows.X])
    exec("\n".join(estimator.imports), names)
    assert eval(estimator.expression, names).fit(rows.X, rows.y).theta_ == pytest.approx(model)
