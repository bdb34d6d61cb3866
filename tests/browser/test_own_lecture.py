"""A lecturer's own lesson and algorithm: built, played by clicker, and done on a phone."""

import re

from playwright.sync_api import expect

from tests.browser.app import App
from tests.browser.conftest import LECTURE
from tests.browser.test_accessibility import AXE, Audit, needs_axe
from tests.browser.test_teaching import PHONE, downloaded


def opening(app, file):
    app.button("Lesson").click()
    app.page.locator("dialog input[type=file]").set_input_files(file)
    expect(app.page.get_by_text("scene 1 of")).to_be_visible()
    return app.settled()


def in_the_editor(app):
    opening(app, LECTURE).button("Leave the lesson").click()
    app.button("Lesson").click()
    return app


def work_through(app):
    """Answers every question as a student would, and the second wrongly at first."""
    question = app["own-question"]

    def go_on(to, text):
        expect(question).to_contain_text("Right.")
        app.button("Next scene").tap()
        expect(to).to_contain_text(text)
        app.settled()

    expect(app["caption"].locator("math")).to_be_visible()
    expect(question).to_contain_text("So far: wrong =")
    app.type_into("Cost C", "100")
    go_on(question, "after this update")
    for answer in ("2", "6/2"):
        for field in question.get_by_role("textbox").all():
            field.fill("")
            field.press_sequentially(answer)
        app.button("Check").tap()
    go_on(question, "support vectors")
    for point in [(3, 3), (1, 1)]:
        app.page.touchscreen.tap(*app.pixel(*point))
    app.button("Check").tap()
    go_on(question, "how many clusters")
    app.button("No").tap()
    go_on(question, "a centre")
    app.page.touchscreen.tap(*app.pixel(2, 2))
    app.button("Check").tap()
    go_on(app["caption"], "Your score: 4 of 5.")
    assert app.points == 20


def test_a_student_works_through_the_lesson_s_link_on_a_phone(visit):
    app = in_the_editor(visit("svm"))
    app.button("Copy link").click()
    expect(app.page.get_by_text("Link copied.")).to_be_visible()
    work_through(visit(app.page.evaluate("navigator.clipboard.readText()"), **PHONE))


def test_a_student_works_through_it_on_a_site_which_runs_the_own_algorithm(visit, site):
    app = visit("", on=site, wait=False, **PHONE)
    app.page.get_by_role("link", name="A lecture").tap()
    work_through(app.settled())
    app.page.get_by_role("button", name="More topics").tap()
    app.go_to("DBSCAN").type_into("radius", "0.001")
    expect(app["narration"]).to_contain_text("Clusters: 0.")


def test_a_clicker_reveals_steps_and_retraces_also_offline(visit, tmp_path):
    app = in_the_editor(visit("svm"))
    offline = downloaded(app, "Save as HTML", tmp_path).as_uri()
    app.button("Start").click()
    for one in (app, visit(offline)):
        question = one["own-question"]
        expect(question).to_contain_text("Get at most 2")
        one.press("p", "PageDown")
        expect(one["because"]).to_contain_text("buys fewer mistakes")
        one.press("PageDown")
        expect(question).to_contain_text("after this update")
        expect(one["outcome"]).to_be_hidden()
        one.settled().press("PageDown")
        expect(question).to_contain_text("w₁ = 3, w₂ = 3")
        if one is app:
            app.type_into("Learning rate η", "2")
            expect(question).to_contain_text("w₁ = 6, w₂ = 6")
        one.settled().press("PageDown")
        one.expect_step(2)
        one.press("PageUp", "PageUp")
        expect(one.button("Check")).to_be_visible()
        one.expect_step(1)


@needs_axe
def test_scenes_are_written_reordered_duplicated_and_undone(visit, tmp_path):
    audit = Audit(app := visit("perceptron?data=and&step=1", script=AXE))
    page, captions = app.page, app.page.get_by_label(re.compile("^Caption [0-9]"))

    def expect_captions(*texts):
        expect(captions).to_have_count(len(texts))
        for field, text in zip(captions.all(), texts, strict=True):
            expect(field).to_have_value(text)

    app.button("Lesson").click()
    page.get_by_text("Choose parts").click()
    page.get_by_role("checkbox", name="Data", exact=True).check()
    page.get_by_label("Caption for this scene").press_sequentially("A $w$")
    app.button("Add this scene").click()
    page.get_by_text("Add a question").click()
    page.get_by_role("textbox", name="Question").press_sequentially("How many?")
    page.get_by_label("It is answered by").select_option("a number")
    page.get_by_label("Answer", exact=True).press_sequentially("{updates}")
    expect(app["answer-preview"]).to_have_text("On this scene: 18")
    audit.check("the editor")
    app.button("Duplicate").click()
    captions.last.press("End")
    captions.last.press_sequentially(" B")
    app.button("Move down").first.click()
    expect_captions("A $w$ B", "A $w$")
    app.button("Remove").first.click()
    app.press("Control+z", "Control+z")
    expect_captions("A $w$", "A $w$ B")
    app.button("Undo the last edit").click()
    expect_captions("A $w$", "A $w$")
    app.button("Redo the edit").click()
    text = downloaded(app, "Save", tmp_path).read_text("utf-8")
    assert text.endswith("=stage&step=1&end=1\n  A $w$ B\nquestion: How many?\nanswer: {updates}\n")
    app.button("Start").click()
    expect(app["own-question"]).to_be_visible()
    expect(app["working"]).to_be_hidden()
    audit.check("the question")
    assert not audit.found, "\n".join(audit.found)


def test_a_challenge_in_a_lesson_is_shown_with_its_caption_and_counts(visit, tmp_path):
    (file := tmp_path / "l.txt").write_text(
        "chalkstep lesson 4\nscene: knn?challenge=fool-knn\nGo."
    )
    app = opening(visit("svm"), file)
    expect(app["challenge"]).to_be_visible()
    expect(app["caption"]).to_have_text("Go.")
    for place in [(-2.5, -1.8), (-1.6, -1.9), (-2.5, -1.2)]:
        app.settled().click_at(*place)
    expect(app["challenge"]).to_contain_text("Done!")
    app.button("Next scene").click()
    expect(app["caption"]).to_contain_text("Your score: 1 of 1.")


def test_an_own_page_is_drawn_on_and_a_missing_one_says_so(visit, host):
    app = visit("", wait=False)
    expect(app.page.locator(".cs-card img").first).to_have_js_property("naturalWidth", 440)
    app.go_to("DBSCAN").add_a_point()
    app.expect_points(81).press("Home")
    expect(app["pseudocode"].locator("[aria-current]")).to_contain_text("core")
    app.page.goto(f"{host.url}/optics?data=moons")
    expect(app.page.get_by_role("heading")).to_have_text("There is no page called “optics” here")


def test_a_scene_s_theme_ends_with_it_and_a_place_is_asked_on_the_plot(visit, tmp_path):
    scenes = "scene: knn?theme=dark\nscene: decision_tree\nquestion: Where?\nplace: (0, 0)"
    (file := tmp_path / "l.txt").write_text(f"chalkstep lesson 4\n{scenes}")
    app = opening(visit("svm"), file)
    expect(app.player).to_have_attribute("data-theme", "dark")
    app.press("p", "PageDown")
    expect(app["own-question"]).to_contain_text("Where?")
    expect(app.player).to_have_attribute("data-theme", "light")
    expect(app.page.locator(".cs-first").get_by_test_id("stage")).to_be_visible()


def test_a_question_takes_clicks_again_after_the_clicker_goes_back(visit, tmp_path):
    scene = "scene: knn?data=and\nquestion: Where?\nplace: (0, 0)"
    (file := tmp_path / "l.txt").write_text(f"chalkstep lesson 4\n{scene}")
    app = opening(visit("svm"), file)
    app.press("p", "PageDown", "PageUp")
    app.settled().click_at(0, 0)
    app.button("Check").click()
    expect(app["own-question"]).to_contain_text("Right.")


def test_the_editor_follows_another_tab_s_edit(visit):
    app = in_the_editor(visit("svm"))
    scenes = app.page.locator(".cs-slides > li")
    before, other = scenes.count(), App(app.page.context.new_page())
    other.page.goto(app.page.url)
    other.settled().button("Lesson").click()
    other.page.get_by_role("button", name="Remove", exact=True).first.click()
    expect(scenes).to_have_count(before - 1)
    assert other.errors == []


def test_home_has_its_navigation_after_a_scene_of_chosen_parts(visit):
    app = visit("", wait=False)
    app.page.locator("a.cs-card, .cs-card a").first.click()
    app.settled().page.evaluate(
        """() => {
          history.replaceState(null, "", `${location.pathname}?show=stage`);
          dispatchEvent(new PopStateEvent("popstate"));
        }"""
    )
    expect(app.page.locator(".cs-navigation")).to_be_hidden()
    app.page.go_back()
    expect(app.page.locator(".cs-navigation")).to_be_visible()


def test_an_own_algorithm_has_no_questions_and_so_no_predict(visit):
    app = visit("dbscan")
    expect(app.button("Predict")).to_have_count(0)
    app.button("Share").click()
    expect(app.page.get_by_label("Ask the student to predict")).to_be_hidden()
    app.press("Escape")
    expect(app.go_to("kNN").button("Predict")).to_be_visible()
