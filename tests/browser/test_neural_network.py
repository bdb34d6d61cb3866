import numpy as np
import pytest
from playwright.sync_api import expect

from chalkstep.algorithms.neural_network.layers import ACTIVATIONS
from chalkstep.views.neural_network.picture import NetworkPicture
from tests.support.scenes import run_of

EVALUATE = """async ([scores, xs, ys]) => {
  const { evaluate } = await import(`${chalkstepHost.folder}stage/scores.js`);
  return scores.map((score) => [...evaluate(score, xs, ys)]);
}"""


def test_rewind_and_follow_a_point_then_change_the_layers(visit):
    app = visit("neural_network?data=xor&hidden=4&rate=0.1&epochs=60&step=end")
    expect(app["outcome"]).to_contain_text(" 0 wrong of 100")
    expect(app["panels"].get_by_role("img", name="Network")).to_be_visible()
    app.press("ArrowLeft", "ArrowLeft", "ArrowLeft")
    expect(app["narration"]).to_contain_text("Epoch 58")
    app.button("Follow point 1 through this network").click()
    expect(app["narration"]).to_contain_text("Forward pass of point 1, after epoch 58")

    first_unit = app.settled()["working"].inner_text()
    app["working"].get_by_title("Work out this unit").nth(2).click()
    expect(app["working"]).not_to_have_text(first_unit, use_inner_text=True)
    app.settled().press(*["ArrowRight"] * 4)
    expect(app["narration"]).to_contain_text("The error flows back")

    app["panels"].get_by_role("button", name="Remove a layer").click()
    expect(app["outcome"]).not_to_contain_text(" 0 wrong of 100")


def test_the_browsers_units_agree_with_python(visit):
    app = visit("neural_network?data=xor_gate&epochs=1")
    queries = [f"data=iris&hidden=3,2&extra=quadratic&activation={name}" for name in ACTIVATIONS]
    for query in [*queries, "data=cars&hidden=3"]:
        result = run_of("neural_network", f"{query}&epochs=5")
        setup, plane, theta = result.view.setup, result.plane, result.trace.last.model
        xs, ys = (np.linspace(*ends, 4) for ends in plane.window)
        nodes = np.array([(x, y) for y in ys for x in xs])[:, : len(result.problem.names)]
        *inner, last = setup.learner.outputs(theta, result.problem.to_model(nodes))
        picture = NetworkPicture(setup, plane, theta)
        units = [
            picture.unit(n, unit) for n, layer in enumerate(inner) for unit in range(len(layer))
        ]
        network = picture.scores[0].network
        sent = {"kind": "Dense", "network": vars(network) | {"weights": network.weights.tolist()}}
        scores = [vars(score) | sent for score in [*units, *picture.scores]]
        found = app.page.evaluate(EVALUATE, [scores, xs.tolist(), ys.tolist()])
        expected = np.vstack([*inner, last * setup.learner.y_scale + setup.learner.y_shift])
        assert np.array(found) == pytest.approx(expected, abs=1e-4)
