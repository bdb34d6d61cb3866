"""Stepping, and links."""

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.special import softmax
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel

from chalkstep.algorithms.preparation.features import expand, powers_for
from chalkstep.running.catalogue import PAGES


def test_stepping_needs_no_server(visit):
    app = visit("perceptron?data=and&step=0")
    sent = []
    app.page.on("request", lambda request: sent.append(request.method))
    app.press("End")
    app.expect_step(63)
    app.press("ArrowLeft", "PageUp", "PageDown")
    app.expect_step(62)
    app.button("First step").click()
    app.button("Next pass").click()
    expect(app["narration"]).to_contain_text("Pass 1 made 2 mistakes")
    app.button("Next mistake").click()
    expect(app["narration"]).to_contain_text("Pass 2: point 1")

    app.press("Escape")
    slider = app.page.get_by_role("slider", name="Step", exact=True).bounding_box()
    app.page.mouse.move(slider["x"] + 20, slider["y"] + 10)
    app.page.mouse.down()
    app.page.mouse.move(slider["x"] + slider["width"] / 2, slider["y"] + 10)
    assert 28 < app.step < 35
    app.page.mouse.up()

    app.reach("combobox", "Speed").select_option("60")
    app.press("Escape")
    app.press(" ")
    app.expect_step(63)
    expect(app.button("Play")).to_be_visible()
    if not app.button("Python").is_visible():
        app.button("Code").click()
    app.button("Python").click()
    expect(app["pseudocode"].locator("[aria-current]")).to_contain_text("mistakes == 0")
    assert "POST" not in sent


def test_keys_stay_out_of_fields_and_settings_refit(visit):
    app = visit("perceptron?data=and&step=end")
    app.type_into("Learning rate η", "0.25")
    expect(app["outcome"]).to_contain_text("w = (0.75, 0.5), b = −1")
    app.settled().press("ArrowLeft")
    app.expect_step(62)
    app.field("Learning rate η").click()
    app.press("Home", "ArrowRight", "End")
    assert app.step == 62


@pytest.mark.on_both_hosts
def test_a_gap_opens_by_replay(visit):
    app = visit("perceptron?data=xor&size=200&step=5001")
    assert (app.step, app.last > 10_000) == (5001, True)
    there = app.numbers()
    for _ in range(70):
        app.press("ArrowRight")
    app.expect_step(5071)
    for _ in range(70):
        app.press("ArrowLeft")
    app.expect_step(5001)
    assert app.numbers() == there


@pytest.mark.on_both_hosts
def test_reload_back_and_forward_lose_nothing(visit):
    app = visit("perceptron?data=blobs&size=10&rate=0.5")
    entries = app.page.evaluate("history.length")
    app.click_at(-4, -4)
    app.expect_points(11).press("Home", "ArrowRight", "ArrowRight")
    first = app.numbers()
    app.page.wait_for_url(lambda url: "step=2&" in url)
    app.page.reload()
    assert (app.settled().step, app.numbers()) == (2, first)
    assert app.page.evaluate("history.length") == entries

    app.go_to("kNN").expect_points(11).click_at(4, -4)
    second = app.expect_points(12).numbers()
    app.page.go_back()
    assert app.settled().points == 12 and app.step == 2
    assert app.path == "perceptron" and "rate=0.5" in app.page.url
    app.press("Control+z")
    assert app.expect_points(11).numbers() == first
    app.press("Control+y")
    app.expect_points(12).page.go_forward()
    assert app.settled().numbers() == second


def test_back_undoes_an_offer_of_another_page(visit):
    app = visit("perceptron?data=line&size=10")
    app.page.wait_for_url(lambda url: "end=1" in url)
    app.button("Fit a line to it on Gradient descent").click()
    expect(app["outcome"]).to_contain_text("MSE")
    assert app.settled().points == 10
    app.page.go_back()
    expect(app["outcome"]).to_contain_text("There is no result")
    assert app.path == "perceptron"


def test_the_controls_show_the_data_that_comes_along_to_another_page(visit):
    app = visit("perceptron?data=moons&size=10")
    for page in ("kNN", "Perceptron"):
        expect(app.go_to(page).chosen("Dataset")).to_have_text("Moons")
    app.button("More topics").click()
    app.go_to("k-means").type_into("Clusters k", "2")
    expect(app["outcome"]).to_contain_text("2 clusters")
    assert app.settled().points == 10


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ("k=0", "k must be"),
        ("v=1&check=end&data=moons&k=1", "cut off"),
        ("points=eJyrVspLzE1VslJyKUosz8xLV9JRKs", "points"),
        ("stored=abc", "another browser"),
    ],
)
def test_a_bad_link_says_what_is_wrong(visit, query, named):
    app = visit(f"knn?{query}", wait=False)
    expect(app.page.get_by_role("alert")).to_contain_text(named)
    expect(app.player).to_have_count(0)
    app.button("Open the page without it").click()
    assert app.settled().points > 0


@pytest.mark.on_both_hosts
def test_home_leads_to_every_page(visit):
    app = visit("", wait=False)
    cards = app.page.locator(".cs-card")
    expect(cards.first).to_contain_text("DBSCAN")
    shown = "[...document.images].filter((image) => image.checkVisibility())"
    app.page.wait_for_function(f"{shown}.every((image) => image.naturalWidth > 0)")
    expect(cards).to_have_count(1 + len(PAGES))
    cards.nth(1).click()
    assert "/decision_tree" in app.settled().page.url
    app.page.go_back()
    search, terms = app.page.get_by_label("Search the glossary"), app.page.locator(".cs-glossary")
    search.press_sequentially("GENERALIZATION")
    expect(terms.locator("a").first).to_have_text("Generalisation")
    search.fill("zebra")
    expect(terms).to_have_text("No term matches.")
    search.fill("gain ratio")
    expect(app.page.locator(".cs-glossary a")).to_have_count(1)
    app.page.get_by_role("link", name="Gain ratio").click()
    expect(app["working"]).to_contain_text("0.156")


def test_the_browsers_fields_agree_with_python(visit):
    app, random = visit("knn"), np.random.RandomState(0)
    xs, ys, shift, scale = random.normal(size=5), random.normal(size=4), [0.5, -1], [2, 0.25]
    U = (np.array([(x, y) for y in ys for x in xs]) - shift) / scale
    powers, centres, w = (
        powers_for(2, "quadratic"),
        random.normal(size=(5, 2)),
        random.normal(size=5),
    )
    common = {"shift": shift, "scale": scale, "w": w.tolist(), "b": 0.3}
    kernel = common | {
        "kind": "KernelSum",
        "centres": centres.ravel().tolist(),
        "gamma": 0.7,
        "coef0": 1.5,
    }
    scores = [
        common | {"kind": "Polynomial", "powers": powers.tolist()},
        kernel | {"degree": 0},
        kernel | {"degree": 3},
    ]
    features = (
        expand(U, powers),
        rbf_kernel(U, centres, 0.7),
        polynomial_kernel(U, centres, 3, 0.7, 1.5),
    )
    expected = np.array([values @ w + 0.3 for values in features])
    found = app.page.evaluate(
        """async ([scores, xs, ys]) => {
          const load = (name) => import(`${chalkstepHost.folder}stage/${name}`);
          const { evaluate } = await load("scores.js");
          const values = scores.map((score) => [...evaluate(score, xs, ys)]);
          const { winners, shares } = (await load("shading.js")).softmaxWinners(values, 0.5);
          const away = (node) => Math.hypot((node % 21) - 10, Math.floor(node / 21) - 10);
          const cone = Array.from({ length: 441 }, (_, node) => away(node));
          const circles = (await load("contours.js")).contours(cone, 7.5);
          return [values, [...winners], [...shares], circles];
        }""",
        [scores, xs.tolist(), ys.tolist()],
    )
    assert np.array(found[0]) == pytest.approx(expected)
    assert found[1] == expected.argmax(axis=0).tolist()
    assert found[2] == pytest.approx(softmax(0.5 * expected, axis=0).max(axis=0))
    (circle,) = found[3]
    assert np.linalg.norm(np.array(circle) - 10, axis=1) == pytest.approx(7.5, abs=0.02)


def test_a_page_left_on_its_result_comes_back_on_the_result_of_the_newer_table(visit):
    app = visit("perceptron")
    app.add_a_point()
    app.settled().go_to("kNN")
    app.click_at(3, -3)
    app.settled().page.go_back()
    app.page.wait_for_url("**/perceptron*")
    expect(app["outcome"]).to_contain_text("32 training points")
    assert app.settled().step == app.last
