"""The learner works from rows and settings alone, as it does on its page."""

import numpy as np
import pytest

from chalkstep.algorithms.core.recorder import final_model
from chalkstep.algorithms.neural_network.backpropagation import Scored
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.models.network.learner import HeldOut, Network
from chalkstep.models.network.settings import ModelSettings
from tests.support.scenes import run_of, steps_of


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
    losses = list(learner.losses_along(learner.steps()))
    script = learner.estimator_after(losses, view.last, view.trace.stop)
    assert vars(script) == vars(view.estimator())


@pytest.mark.parametrize(("answer", "output"), [(0.5, "sigmoid"), (2.0, "linear")])
def test_a_test_row_that_a_sigmoid_cannot_reach_makes_the_output_linear(answer, output):
    X = np.array([[0.0], [1.0]])
    rows = Examples(X, np.array([0.2, 0.8]), np.arange(2), 0, (False,))
    test = HeldOut(X[:1], np.array([answer]), np.empty((1, 0)))
    assert Network(rows, ModelSettings(output="sigmoid"), test=test).scoring.output == output


@pytest.mark.parametrize("query", ["data=moons", "data=iris", "data=line&scale=none"])
def test_the_outputs_of_a_pass_are_the_learners_answers(query):
    result = run_of("neural_network", f"{query}&epochs=2")
    view, step = result.view, steps_of(result, Scored)[0]
    x, outputs = view.problem.X[[view.setup.row]], view.facts(step)["outputs"]
    answer = view.probabilities if view.problem.classes else view.predict
    assert outputs.value == pytest.approx(answer(step.model, x).ravel()[-len(outputs.names) :])
    assert not outputs.exported
