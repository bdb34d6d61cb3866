"""The classic demonstrations on the tree, the perceptron and kNN."""

import re

from playwright.sync_api import expect


def test_weather_gains_overruling_and_gini(visit):
    app = visit("decision_tree?data=weather&step=5")
    expect(app["working"]).to_contain_text(re.compile("0.247.*0.029.*0.152.*0.048"))
    app["working"].get_by_role("button", name="temperature").click()
    expect(app["narration"]).to_contain_text("overruled it with temperature")
    rows = app.settled()["notes"].locator("tbody tr").all()
    yours, own = (int(row.locator("td").nth(1).inner_text()) for row in rows)
    assert yours > own == 8
    assert visit(app.settled().share()).numbers() == app.numbers()
    app.button("Let ID3 choose again").click()
    app.settled().choose("Criterion", "Gini")
    expect(app["working"]).to_contain_text("0.116")


def test_the_tree_lights_its_rows_folds_and_explains(visit):
    app = visit("decision_tree?data=weather&step=end")
    nodes = app["panels"].locator(".cs-node")
    expect(nodes).to_have_count(8)
    sunny = app["panels"].get_by_role("treeitem", name="sunny: humidity")
    sunny.hover()
    expect(app["stage"].locator("tbody tr:not(.cs-dim)")).to_have_count(5)
    sunny.click()
    expect(nodes).to_have_count(6)
    app["stage"].get_by_role("button", name="6", exact=True).click()
    app.settled().tab("Prediction")
    expect(app["panels"]).to_contain_text(
        re.compile("The prediction is.*no.*outlook.*rainy.*windy.*true")
    )


def test_and_then_xor_then_the_product(visit):
    app = visit("perceptron?data=and&step=end")
    expect(app["outcome"]).to_contain_text("18 updates: w = (3, 2), b = −4")
    app.button("Work out a prediction").click()
    app.button("Snap to grid").click()
    app.click_at(1.5, 0.5)
    expect(app["panels"]).to_contain_text(re.compile(r"3·1\.5\+2·0\.5\+\(−4\)=1\.5"))
    app.button("Relabel").click()
    app.click_at(1, 1)
    app.button("Class true").click()
    app.click_at(0, 1)
    app.click_at(1, 0)
    expect(app["outcome"]).to_contain_text("Cycling after 1 pass and 4 updates")
    app.settled().choose("Extra features", "x₁x₂")
    expect(app["outcome"]).to_contain_text("Converged")


def test_a_tied_vote_stretching_dragging_and_choosing_k(visit):
    app = visit("knn")
    app.preset("A tied vote")
    expect(app["narration"]).to_contain_text("tie, with 2 each. A tied vote goes to the class with")

    def neighbours():
        return set(app.settled()["working"].locator("tbody td:nth-child(1)").all_inner_texts()[:4])

    before = neighbours()
    app.type_into("Stretch the first input", "10")
    app.page.wait_for_url(lambda url: "stretch=10" in url)
    assert neighbours() != before
    app.button("Snap to grid").click()
    app.drag((0, -1), (2, 0))
    expect(app["outcome"]).to_contain_text("prediction at (2, 0)")
    app.button("Put it away").click()
    app.settled().click_at(9, 0.05, app.player.locator(".cs-small canvas"))
    expect(app["outcome"]).to_contain_text("With k = 9")
    assert app.settled().points == 30
