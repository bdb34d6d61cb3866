"""The user's own numbers, table and case, typed key by key."""

import re

from playwright.sync_api import expect

from tests.browser.test_own_data import upload

THREE_FEATURES = (
    b"x1,x2,x3,y\n0,3,0,Red\n2,0,0,Red\n0,1,3,Red\n0,1,2,Green\n-1,0,1,Green\n1,1,1,Red"
)


def test_a_typed_number_is_the_number_that_is_used(visit):
    app = visit("probability")
    for typed, used in [("0.021", "0.021"), ("3,5%", "0.035"), ("1/8", "0.125")]:
        app.type_into("Prevalence", typed)
        app.page.wait_for_url(f"**&prevalence={used}&**")
        expect(app.settled().page.get_by_role("textbox", name="Prevalence")).to_have_value(used)
    app = visit("gradient_descent?data=cars&scale=none")
    app.type_into("Most epochs", "1,000")
    expect(app["outcome"]).to_contain_text("1,000 epochs")


def test_every_feature_is_fitted_until_two_are_asked_for(visit):
    app = visit("knn?k=1")
    upload(app, "colours.csv", THREE_FEATURES)
    for column in ("x1", "x2", "x3"):
        field = app["panels"].get_by_role("textbox", name=column)
        field.click()
        app.press("ControlOrMeta+a", "0", "Tab")
    expect(app["outcome"]).to_contain_text("at (0, 0, 0) is")
    expect(app["outcome"]).to_contain_text("Green")
    assert visit(app.settled().share()).numbers() == app.numbers()
    app.button(re.compile("Fit only .* and draw them")).click()
    expect(app["table-notes"]).to_contain_text("alone, of 3 features")
    expect(app.settled().go_to("SVM")["table-notes"]).to_contain_text("alone, of 3 features")


def test_a_day_is_chosen_column_by_column(visit):
    app = visit("naive_bayes?data=weather&smoothing=0")
    app.button("Prediction").click()
    for column, word in {"temperature": "cool", "windy": "true"}.items():
        app["panels"].get_by_role("combobox", name=column).select_option(word)
    expect(app["outcome"]).to_contain_text("0.7954")
    app.settled().go_to("Tree")["stage"].get_by_role("button", name="3", exact=True).click()
    app.settled().tab("Prediction")
    expect(app["panels"]).to_contain_text("outlook = overcast")
    expect(app["panels"]).to_contain_text("(row 3)")


def test_a_comparison_keeps_its_split_on_another_page(visit):
    app = visit("knn?data=moons&noise=0.5&test=0.3")
    app.button("Compare").click()
    app.page.wait_for_url("**vs=knn**")
    expect(app.settled().go_to("Tree")["outcome"]).to_contain_text("of 70 training points")
    assert "&test=0.3" in app.page.url
    assert "vs.test=0.3" in app.page.url


def test_a_reload_of_ones_own_table_asks_the_question_again(visit):
    app = visit("knn?k=3")
    upload(app, "colours.csv", THREE_FEATURES)
    app.button("Predict").first.click()
    app.page.wait_for_url("**predict=1**")
    app.page.reload()
    expect(app.settled()["outcome"]).to_contain_text("hidden while you predict")
    assert "predict=1" in app.page.url


def test_a_reload_keeps_an_answer_in_view_and_the_next_question_open(visit):
    def is_kept(linked_step):
        def moment():
            return app.step, app["question"].inner_text(), app.numbers()

        app.page.wait_for_url(re.compile(f"step={linked_step}&"))
        before = moment()
        app.page.reload()
        app.settled()
        return moment() == before

    # This step asks for a mean, and then for a weight.
    app = visit("gaussian_mixture?data=five_values&k=2&means=2,5&step=2&predict=1")
    app.button("Show me").click()
    expect(app["question"]).to_contain_text("What is its new weight?")
    assert is_kept(2)
    app.button("Show me").click()
    app.expect_step(2)
    assert is_kept(2)
    app.button("Next question").click()
    assert is_kept(1)


def test_a_reload_does_not_score_a_question_twice(visit):
    app = visit("perceptron?data=and&predict=1")
    app.button("No").click()
    app.page.wait_for_url(re.compile("step=1&"))
    app.page.reload()
    app.settled().button("Yes").click()
    expect(app["question"]).to_contain_text("Right.")
    expect(app["question"]).to_contain_text("Score 0 of 1")
