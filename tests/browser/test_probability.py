import pytest
from playwright.sync_api import expect


def test_type_drag_step_and_share(visit):
    app = visit("probability?topic=joint")
    expect(app["outcome"]).to_contain_text("P(x) = (0.6, 0.4), P(y) = (0.7, 0.3)")
    cell = app.page.get_by_role("textbox", name="x = 0, y = 0")
    cell.fill("-1")
    app.press("Enter")
    expect(app["narration"]).to_contain_text("cannot be negative")
    expect(app["stage"]).to_have_text("")
    app.button("Set the negative ones to 0").click()
    expect(app["notes"]).to_contain_text("The cells sum to 0.6")

    app.settled().choose("Topic", "Entropy and Gini")
    expect(app["outcome"]).to_contain_text("Entropy 1.75")
    app.settled().drag((-0.2, 0.5), (-0.2, 0.25))
    expect(app["notes"]).to_contain_text("The weights of p sum to 0.75")
    expect(app["outcome"]).to_contain_text("Entropy 1.918")

    app.settled().press("Home", "ArrowRight")
    app.expect_step(1)
    expect(app["narration"]).to_contain_text("Divide each by that sum")
    expect(app["pseudocode"].locator("[aria-current]")).to_contain_text("divide each")
    numbers = app.numbers()
    other = visit(app.share())
    assert (other.step, other.numbers()) == (1, numbers)


@pytest.mark.parametrize("patient", [True, False])
def test_tabbing_through_a_table_loses_no_number(visit, patient):
    app = visit("probability?topic=joint")
    app.page.get_by_role("textbox", name="x = 0, y = 0").select_text()
    for number in "5793":
        app.press(number, "Tab")
        if patient:
            app.settled()
    app.page.wait_for_url(lambda url: "joint=5,7,9,3&" in url)
    expect(app["notes"]).to_contain_text("The cells sum to 24")


def test_a_drawing_outlasts_a_visit(visit):
    app = visit("perceptron?data=blobs&size=10")
    app.add_a_point()
    before = app.expect_points(11).numbers()[-1]

    app.button("More topics").click()
    app.go_to("Probability").press("Escape")
    expect(app["outcome"]).to_contain_text("P(ill | positive) = 0.2687")
    app.type_into("Prevalence", "0.5")
    expect(app["outcome"]).to_contain_text("0.9474")
    app.settled().button("Predict").click()
    app["question"].get_by_role("textbox").fill("450")
    app.press("Enter")
    expect(app["question"]).to_contain_text("Right.")

    assert app.go_to("kNN").points == 11
    assert app.go_to("Perceptron").numbers()[-1] == before
