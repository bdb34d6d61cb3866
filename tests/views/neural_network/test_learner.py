"""The learner works from rows and settings alone, as it does on its page."""

import pytest

from chalkstep.algorithms.core.recorder import final_model
from chalkstep.models.network.learner import Network
from chalkstep.models.network.settings import ModelSettings
from tests.support.scenes import run_of


@pytest.mark.parametrize(
    "query",
    [
        "data=line&scale=standardise&optimiser=plain",
        "data=line&output=sigmoid",
        "data=moons&extra=product&positive=first",
    ],
)
def test_alone_it_gives_the_pages_model_and_script(query):
    view = run_of("neural_network", f"{query}&size=20&epochs=5", staged=False).view
    learner = Network(view.problem.examples, ModelSettings.of(vars(view.settings)))
    model = final_model(learner.steps())
    assert model.tolist() == view.last.model.tolist()
    assert vars(learner.estimator(model, view.problem.X)) == vars(view.estimator())
