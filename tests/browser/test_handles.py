"""Handles and buttons on the pictures, worked by mouse, finger and keyboard."""

import json
import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.test_browsers import swipe

PROBE = Path(__file__).with_name("legibility.js")
# A scene, one of its handles, that handle's label, and a key that moves it.
HANDLES = [
    ("gradient_descent", "The start", "Drag the start", "ArrowRight"),
    ("gradient_descent", "Point 1 on the starting line", "Drag the starting line", "ArrowUp"),
    (
        "svm?data=six_points&kernel=linear&line=4,1,4,3.5",
        "End 2 of your line",
        "Drag your line",
        "ArrowLeft",
    ),
    ("knn?data=moons&seed=3", "The query", "Drag the query", "ArrowDown"),
    ("k_means?data=three&seed=5&step=0", "Centre 2", "Drag a centre", "ArrowUp"),
    ("gaussian_mixture?data=three&size=60&seed=6&step=0", "Mean 1", "Drag a mean", "ArrowLeft"),
    ("pca?step=2", "The axis u", "Drag the axis", "ArrowUp"),
    ("evaluation?question=cost", "The threshold t", "Drag the threshold", "ArrowUp"),
    ("probability?topic=softmax", "The score z of B", "Drag a score", "ArrowRight"),
    ("probability?topic=normal", "End a", "Drag an end", "ArrowLeft"),
]


def handle(app, name):
    return app.page.locator(".cs-handles").get_by_role("slider", name=name, exact=True)


def value_of(slider):
    return slider.get_attribute("aria-valuetext")


def numbers_in(text):
    return [float(one.replace("−", "-")) for one in re.findall(r"= (−?[\d.]+)", text)]


def middle_of(slider):
    box = slider.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def written(app):
    return app.page.evaluate("writtenOnCanvases()")


def start_in_link(app):
    return parse_qs(urlsplit(app.share()).query)["start"][0].split(",")


@pytest.mark.parametrize(("scene", "name", "label", "key"), HANDLES)
def test_a_handle_is_labelled_and_has_a_keyboard(visit, scene, name, label, key):
    app = visit(scene, script=PROBE)
    slider = handle(app, name)
    assert min(slider.bounding_box()[side] for side in ("width", "height")) >= 24
    assert written(app).count(label) == 1
    before, numbers = value_of(slider), app.numbers()

    slider.focus()
    app.press("Shift+Tab", "Tab")
    expect(slider).to_be_focused()
    app.press(key)
    app.settled()
    expect(slider).to_be_focused()
    moved = value_of(slider)
    assert moved != before
    app.press(key)
    assert value_of(slider) not in (before, moved)
    app.settled().press("Control+z")
    app.settled().press("Control+z")
    app.settled()
    expect(slider).to_have_attribute("aria-valuetext", before)
    expect(slider).to_be_focused()
    assert app.numbers() == numbers


def test_keys_carry_a_centre_out_of_a_local_optimum(visit):
    app = visit("k_means?data=three&size=30&noise=0&seed=35")
    expect(app["outcome"]).to_contain_text("cost 120.984")
    sliders = app.page.locator(".cs-handles > *").all()
    slider = min(sliders, key=lambda one: np.hypot(*(middle_of(one) - app.pixel(-1, 2.5))))
    slider.focus()
    for key in ["Shift+ArrowRight"] * 3 + ["Shift+ArrowDown"] * 4:
        app.press(key)
        app.settled()
    expect(app["outcome"]).to_contain_text("cost 10.712")


def test_a_locked_scene_has_no_labels_sliders_or_buttons(visit):
    app = visit("gradient_descent?data=line&start=-3,-1&lock=1", script=PROBE)
    assert "x" in written(app)
    assert not [text for text in written(app) if text.startswith("Drag")]
    expect(app.page.locator(".cs-handles > *")).to_have_count(0)
    app = visit("neural_network?data=xor&epochs=5&lock=1")
    expect(app["panels"].get_by_role("img", name="Network")).to_be_visible()
    expect(app.page.locator(".cs-steppers button")).to_have_count(0)


@pytest.mark.parametrize("seed", [1, 2])
def test_the_line_and_the_ball_follow_each_other_during_a_drag(visit, seed):
    b, w = np.random.default_rng(seed).uniform(-0.6, 0.6, 2).round(2)
    app = visit(f"gradient_descent?data=line&size=20&seed={seed}&scale=none&start={b},{w}&step=0")
    left, right = (handle(app, f"Point {n} on the starting line") for n in (1, 2))
    ball, valley = handle(app, "The start"), app["panels"].get_by_role("img", name="w against b")
    mouse, pivot, target = app.page.mouse, value_of(left), middle_of(right) - (0, 60)
    # No reply has panels while this is in force, as in a drag that never pauses.
    paused = []
    app.page.route(
        "**/*",
        lambda route: (
            paused.append(route)
            if b'"settled"' in (route.request.post_data_buffer or b"")
            else route.fallback()
        ),
    )

    mouse.move(*middle_of(right))
    mouse.down()
    before = value_of(ball)
    mouse.move(*target)
    expect(ball).not_to_have_attribute("aria-valuetext", before)
    b, w = numbers_in(value_of(ball))
    expect(valley).to_have_accessible_description(re.compile(f"The ball is at {value_of(ball)}\\."))
    expect(app["panels"].locator(".cs-panel-body")).to_have_css("opacity", "1")
    assert value_of(left) == pivot
    for end in left, right:
        x = np.interp(middle_of(end)[0], [app.pixel(-5, 0)[0], app.pixel(5, 0)[0]], [-5, 5])
        assert app.pixel(x, b + w * x) == pytest.approx(middle_of(end), abs=1.5)
    assert middle_of(right) == pytest.approx(target, abs=1)
    mouse.up()

    mouse.move(*middle_of(ball))
    mouse.down()
    mouse.move(*app.pixel(1, 0, valley), steps=4)
    assert numbers_in(value_of(ball)) == [1, 0]
    for end in left, right:
        expect(end).to_have_attribute("aria-valuetext", "y = 1")
    mouse.up()
    app.page.unroute_all(behavior="ignoreErrors")
    app.click_at(-2, 4.5)
    app.expect_points(21)


def test_the_valley_is_large_and_holds_still_under_a_drag(visit):
    app = visit("gradient_descent")
    ball, valley = handle(app, "The start"), app["panels"].get_by_role("img", name="w against b")
    app.page.mouse.move(*middle_of(ball))
    plot = valley.get_attribute("data-plot")
    assert json.loads(plot)[1]["width"] * json.loads(plot)[1]["height"] >= 175_000
    app.page.mouse.down()
    app.page.mouse.move(*app.pixel(3, 2, valley), steps=3)
    app.settled()
    assert valley.get_attribute("data-plot") == plot
    app.page.mouse.up()
    expect(valley).not_to_have_attribute("data-plot", plot)
    assert start_in_link(app) == ["3", "2"]


def test_a_finger_turns_the_starting_boundary_and_draws(visit):
    phone = {"has_touch": True, "viewport": {"width": 390, "height": 720}}
    app = visit(
        "gradient_descent?data=blobs&size=20&scale=none&epochs=5&start=0,0,1&step=0", **phone
    )
    start = middle_of(handle(app, "Point 1 on the starting boundary"))
    swipe(app, "touch", start, app.pixel(-3, 3))
    expect(app["narration"]).not_to_contain_text("w = (0, 1)")
    assert app.settled().points == 20
    b, w1, w2 = map(float, start_in_link(app))
    for x, y in (-3, 3), (3.8, 0):
        assert abs(b + w1 * x + w2 * y) / np.hypot(w1, w2) < 0.06
    swipe(app, "touch", app.pixel(-4, -4), app.pixel(-1, -4))
    expect(app.player).not_to_have_attribute("data-points", "20")


@pytest.mark.parametrize("size", [(1366, 768), (390, 720)])
def test_layers_and_units_are_changed_on_the_network(visit, size):
    viewport = dict(zip(("width", "height"), size, strict=True))
    app = visit(
        "neural_network?data=xor&size=20&epochs=5&hidden=2&panel=network",
        viewport=viewport,
        has_touch=True,
    )
    network = app["panels"].get_by_role("img", name="Network")

    def button(name):
        return app["panels"].get_by_role("button", name=name, exact=True)

    button("Add a unit to layer 1").dblclick()
    expect(network).to_have_accessible_description(
        re.compile("inputs, a hidden layer of 4 units and")
    )
    button("Add a layer").focus()
    for _ in range(3):
        app.press("Enter")
        app.settled()
    expect(button("Add a layer")).to_be_disabled()
    expect(button("Add a layer")).to_be_focused()
    button("Remove a unit from layer 3").tap()
    expect(network).to_have_accessible_description(
        re.compile("4 units, a hidden layer of 3 units and")
    )

    boxes = [one.bounding_box() for one in app.page.locator(".cs-steppers button").all()]
    assert len(boxes) == 8
    assert all(min(box["width"], box["height"]) >= 24 for box in boxes)
    lefts = [box["x"] for box in boxes[:6]]
    assert np.diff(lefts).min() >= 24
    app.settled().press("Control+z")
    expect(network).not_to_have_accessible_description(re.compile("3 units"))


def test_the_stage_describes_the_model_but_gives_no_answer_away(visit):
    app = visit("svm?data=six_points&kernel=linear")
    stage = app["stage"].get_by_role("img")
    expect(stage).to_have_accessible_description(
        re.compile("has 3 and .* has 3.*margins.*Converged")
    )
    said = re.search(
        r"decision boundary, straight from (.*?\)) to (.*?\))",
        stage.get_attribute("aria-description"),
    )
    for end in said.groups():
        x, y = map(float, end.strip("()").replace("−", "-").split(","))
        assert 0.25 * x - 0.25 * y - 0.75 == pytest.approx(0, abs=1e-3)

    app = visit("gradient_descent?data=three_pairs&rate=0.1&step=0")
    stage = app["stage"].get_by_role("img")
    expect(stage).to_have_accessible_description(re.compile("the best fit, through"))
    app.button("Predict").click()
    expect(stage).not_to_have_accessible_description(re.compile("best fit|Converged"))
    expect(stage).to_have_accessible_description(re.compile("x runs from 1 to 3"))
