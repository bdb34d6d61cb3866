"""Sliders, fields and counters."""

import pytest
from playwright.sync_api import expect


@pytest.mark.on_both_hosts
def test_the_picture_follows_a_slider_that_has_not_been_let_go(visit):
    app = visit("svm?data=moons&size=60&kernel=rbf")
    box, seen = app.slider("Gamma γ").bounding_box(), set()
    app.page.mouse.move(box["x"] + 10, box["y"] + 10)
    app.page.mouse.down()
    for share in (0.3, 0.5, 0.7):
        app.page.mouse.move(box["x"] + share * box["width"], box["y"] + 10, steps=4)
        assert app.settled().step == app.last
        assert f"gamma={app.field('Gamma γ').input_value()}&" in app.page.url
        seen.add(app["stage"].locator("canvas").evaluate("canvas => canvas.toDataURL()"))
    app.page.mouse.up()
    assert len(seen) == 3


def test_the_player_s_keys_work_after_any_control(visit):
    app = visit("knn?data=moons&size=20&step=0")
    uses = [
        lambda: app.slider("Neighbours k").click(),
        lambda: app.type_into("Neighbours k", "3"),
        lambda: (app.page.get_by_label("Distance").focus(), app.choose("Distance", "Manhattan")),
        lambda: app.button("More").click(),
    ]
    for use in uses:
        use()
        settings = app.settled().page.url.partition("&step=")[0]
        app.press("Home", "ArrowRight", "ArrowRight", "p")
        expect(app.player).to_have_attribute("data-modes", "present")
        app.press("p")
        assert (app.settled().step, app.page.url.partition("&step=")[0]) == (2, settings)
    app.field("Neighbours k").click()
    app.press("Tab", "ArrowRight")
    expect(app.field("Neighbours k")).to_have_value("4")


def test_a_fault_stays_beside_its_field_until_it_is_mended(visit):
    app = visit("svm?data=blobs&size=10&C=3")
    fault = app.player.get_by_role("alert")
    app.type_into("Cost C", "1,500")
    expect(fault).to_contain_text("could be 1.5 or 1500")
    app.settled().click_at(4, -4)
    expect(app.expect_points(11).field("Cost C")).to_have_value("1,500")
    expect(fault).to_be_visible()
    assert "&C=3&" in app.page.url
    app.type_into("Cost C", "1,5")
    expect(app.settled().field("Cost C")).to_have_value("1.5")
    expect(fault).to_have_count(0)


def test_a_reply_does_not_overwrite_what_is_being_typed(visit):
    app = visit("probability")
    app.field("Prevalence").select_text()
    app.page.keyboard.type("0.021")
    app.field("Sensitivity").select_text()
    app.page.keyboard.type("0.9")
    app.page.wait_for_url("**&prevalence=0.021&**")
    app.page.keyboard.type("8\n")
    app.page.wait_for_url("**&sensitivity=0.98&**")
    expect(app.settled().field("Sensitivity")).to_have_value("0.98")


def test_starting_weights_have_a_field_each(visit):
    app = visit("perceptron?data=and&step=end")
    app.button("More").click()
    fields = app.page.get_by_role("group", name="Starting weights").get_by_role("textbox")
    for field, typed in zip(fields.all(), ["1", "1", "−3/2"], strict=True):
        field.select_text()
        app.page.keyboard.type(f"{typed}\n")
    expect(app["outcome"]).to_contain_text("0 updates")


def test_quick_presses_of_plus_all_count(visit):
    app = visit("neural_network?data=xor_gate&hidden=2&epochs=5")
    app.button("Add a unit to layer 1").click(click_count=3)
    app.button("Add a layer").click()
    app.page.wait_for_url("**&hidden=5,4&**")
    expect(app.page.get_by_label("Units in layer 2")).to_have_text("4")
