"""From lecture to homework: present, compare, predict, lessons and export."""

import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.harness import Server
from tests.browser.app import App

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
SMALLEST_TEXT = """() => {
  const player = document.querySelector('.cs-player');
  const texts = document.createTreeWalker(player, NodeFilter.SHOW_TEXT);
  let smallest = Infinity;
  while (texts.nextNode()) {
    const holder = texts.currentNode.parentElement;
    if (!texts.currentNode.data.trim() || !holder.checkVisibility()) continue;
    smallest = Math.min(smallest, parseFloat(getComputedStyle(holder).fontSize));
  }
  return smallest;
}"""


def downloaded(app, button, folder):
    with app.page.expect_download() as download:
        app.button(button).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_from_lecture_to_homework(visit, browser, tmp_path):
    with Server() as server:
        lecturer = visit(
            "perceptron?data=blank", on=server, viewport={"width": 1920, "height": 1080}
        )
        lecturer.button("Snap to grid").click()
        lecturer.click_at(-1, -2)
        lecturer.button("Class B").click()
        lecturer.click_at(2, 1)
        lecturer.expect_points(2).button("Present").click()
        assert lecturer.player.bounding_box() == {"x": 0, "y": 0, "width": 1920, "height": 1080}
        expect(lecturer["pseudocode"]).to_be_hidden()
        lecturer.button("Add points").click()
        lecturer.click_at(-3, 3)
        lecturer.expect_points(3).press("Home", "PageDown", "PageDown", "PageDown", "PageUp")
        expect(lecturer["narration"]).to_contain_text("Update 1")
        assert lecturer.page.evaluate(SMALLEST_TEXT) >= 24
        lecturer.press("?")
        expect(lecturer.page.get_by_role("dialog")).to_contain_text("Page Down")
        lecturer.button("Close").click()
        lecturer.press("p")

        lecturer.button("Compare").click()
        lecturer.settled().type_into("Learning rate η", "2")
        expect(lecturer["difference"]).to_contain_text("η 1 and 2")
        expect(lecturer["pinned-working"]).to_contain_text("=(1, 2)")
        expect(lecturer["working"]).to_contain_text("=(2, 4)")
        both = visit(lecturer.settled().share())
        expect(both["difference"]).to_contain_text("η 1 and 2")
        lecturer.button("Stop comparing").click()
        expect(lecturer["difference"]).to_be_hidden()
        link = lecturer.settled().share("Lock the data", "Ask the student")

        student = visit(link, **PHONE)
        assert student.page.evaluate("document.documentElement.scrollWidth <= 390")
        assert student["stage"].bounding_box()["y"] < student["narration"].bounding_box()["y"] < 600
        expect(student["question"]).to_contain_text("what are w and b")
        assert not re.search(r"\(2, 4\)|Converged", student.player.inner_text())
        student.page.touchscreen.tap(*student.pixel(0, 4))
        expect(student.page.get_by_label("Learning rate").first).to_be_disabled()
        for answers, verdict in [(("2", "4", "2"), "Not quite"), (("4/2", "4,0", "−2"), "Right")]:
            for field, answer in zip(
                student["question"].get_by_role("textbox").all(), answers, strict=True
            ):
                field.fill(answer)
            student.button("Check").tap()
            expect(student["question"]).to_contain_text(verdict)
        expect(student["working"]).to_contain_text("=(2, 4)")
        expect(student["question"]).to_contain_text("Score 0 of 1")
        assert student.points == 3

        on_screen = lecturer.numbers()
        lecturer.button("Export").click()
        assert Image.open(downloaded(lecturer, "Save as PNG", tmp_path)).height == 1440
        assert "## Step 2" in downloaded(lecturer, "Markdown", tmp_path).read_text("utf-8")
        file = downloaded(lecturer, "Offline player", tmp_path)

    with browser.new_context(offline=True) as context:
        offline = App(context.new_page())
        offline.page.goto(file.as_uri())
        offline.expect_step(2)
        assert offline.numbers() == on_screen
        expect(offline.page.locator(".cs-palette button:visible span:last-child")).to_have_text(
            ["A", "B"]
        )
        offline.press("End")
        expect(offline["narration"]).to_contain_text("so it stopped")
        expect(offline.player.locator(".plot-container")).to_be_attached()
        offline.button("Export").click()
        assert Image.open(downloaded(offline, "The stage, PNG", tmp_path)).height == 1440
        assert Image.open(downloaded(offline, "The open panel, PNG", tmp_path)).height == 1440
        assert offline.errors == offline.outside_requests == []


def test_choosing_clicking_and_a_new_exercise(visit):
    app = visit("decision_tree?data=weather&predict=1&step=0")
    assert "0.94" not in app.player.inner_text()
    app.press("End")
    app["question"].get_by_role("textbox").fill("0,94")
    app.press("Enter")
    app.button("Next question").click()
    app["question"].get_by_role("button", name="outlook").click()
    expect(app["question"]).to_contain_text("Score 2 of 2")
    app.button("New exercise").click()
    app.expect_points(10)
    expect(app.page.locator(".cs-datasets option:checked")).to_have_text("Exercise")
    expect(app.page.locator(".cs-datasets optgroup[label=Yours]")).to_have_count(0)
    expect(app["question"]).to_contain_text("What is its entropy?")
    expect(app["panels"]).not_to_contain_text("H =")

    app = visit("svm?data=li_hang&kernel=linear&predict=1&step=1")
    app.click_at(3, 3)
    app.click_at(1, 1)
    app.button("Check").click()
    expect(app["question"]).to_contain_text("Score 1 of 1")


def test_predict_marks_as_a_worksheet_does(visit):
    app = visit("decision_tree?data=weather&predict=1")
    for typed, verdict in [
        ("0.9", "That is close. Give three significant figures."),
        ("-0,94", "That loses the minus sign"),
        ("1/0", "Type a number"),
        ("0.96", "That is close."),
        ("93.5 %", "Right."),
    ]:
        app["question"].get_by_role("textbox").click()
        app.press("ControlOrMeta+a")
        app.page.keyboard.type(typed)
        app.press("Enter")
        expect(app["question"].get_by_role("status")).to_contain_text(verdict)


@pytest.mark.on_both_hosts
def test_a_shipped_lesson_by_clicker(visit):
    app = visit("", wait=False)
    app.page.get_by_role("link", name="Lesson: Learning from mistakes").click()
    expect(app["caption"]).to_contain_text("Three points")
    app.settled().press("PageDown")
    app.expect_step(1)
    app.settled().press(*["PageDown"] * 4)
    app.expect_step(5)
    app.press("PageDown")
    expect(app["caption"]).to_contain_text("After seven updates")
    expect(app["narration"]).to_contain_text("so it stopped")
    app.page.reload()
    expect(app["caption"]).to_contain_text("After seven updates")


def test_an_unsaved_lesson_outlasts_a_shipped_one_and_new(visit):
    app = visit("svm")
    app.button("Lesson").click()
    app.page.get_by_label("Caption for this scene").fill("Mine")
    app.button("Add this scene").click()
    expect(app.page.get_by_label("Caption 1")).to_have_value("Mine")
    app.press("Escape")
    app.page.get_by_role("link", name="Chalkstep").click()
    app.page.get_by_role("link", name="Lesson: Learning from mistakes").click()
    expect(app["caption"]).to_contain_text("Three points")
    expect(app.settled().go_to("kNN")["caption"]).to_contain_text("on another page")
    app.button("Next scene").click()
    expect(app["caption"]).to_contain_text("Three points")
    expect(app["outcome"]).to_contain_text("updates")

    app.settled().button("Lesson").click()
    scenes = app.page.get_by_label("Caption 1")
    app.button("New").click()
    expect(scenes).to_have_count(0)
    app.page.get_by_label("Caption for this scene").fill("Second")
    app.button("Add this scene").dblclick()
    expect(app.page.get_by_label(re.compile("^Caption [0-9]"))).to_have_count(1)
    app.button("New").click()
    app.page.reload()
    app.settled().button("Lesson").click()
    app.button("Bring back").last.click()
    expect(scenes).to_have_value("Mine")
    app.button("Bring back").click()
    expect(scenes).to_have_value("Second")
    expect(app.button("Bring back")).to_have_count(1)


def test_a_caption_lights_the_point_that_it_names(visit):
    app = visit("perceptron?data=and")
    app.button("Lesson").click()
    app.page.get_by_label("Caption for this scene").fill("Watch point 2.")
    app.button("Add this scene").click()
    app.page.get_by_label("Caption 1").fill("Watch point 3.")
    app.button("Start").click()
    named = app["caption"].locator("[data-from='3']")
    expect(named).to_have_text("point 3")
    app.settled().page.reload()
    expect(named).to_have_text("point 3")
    plain = app.settled()["stage"].screenshot()
    named.hover()
    assert app["stage"].screenshot() != plain


def test_a_lesson_that_was_refused_opens_once_it_is_mended(visit, tmp_path):
    app, file = visit("svm"), tmp_path / "lesson.txt"
    app.button("Lesson").click()
    chooser = app.page.get_by_role("dialog").locator("input[type=file]")
    file.write_text("chalkstep lesson 3\nscene: knn?k=0\n  Mended")
    chooser.set_input_files(file)
    expect(app.page.get_by_text("Scene 1:")).to_be_visible()
    expect(chooser).to_have_value("")
    file.write_text("chalkstep lesson 3\nscene: knn?k=1\n  Mended")
    chooser.set_input_files(file)
    expect(app["caption"]).to_have_text("Mended")


@pytest.mark.parametrize(("page", "shown"), [("decision_tree", True), ("perceptron", False)])
def test_present_keeps_a_panel_that_the_run_is_about(visit, page, shown):
    app = visit(f"{page}?present=1")
    expect(app["panels"]).to_be_visible(visible=shown)
    app.button("Show the panels").click()
    expect(app["panels"]).to_be_visible(visible=not shown)


def test_two_presented_stages_have_the_whole_height_until_the_panels_are_shown(visit):
    app = visit("svm?data=moons&vs=knn&present=1")
    expect(app["working"]).to_be_hidden()
    before = app["stage"].bounding_box()["height"]
    assert before > 450
    app.button("Show the panels").click()
    expect(app["panels"].locator(".plot-container")).to_be_attached()
    assert app["stage"].bounding_box()["height"] < before


@pytest.mark.on_both_hosts
def test_building_saving_and_opening_a_lesson(visit, tmp_path):
    app = visit("perceptron?data=and&step=7")
    for count, (caption, page) in enumerate([("<b>First</b>", "kNN"), ("Second", None)], 1):
        app.button("Lesson").click()
        app.page.get_by_label("Caption for this scene").fill(caption)
        app.button("Add this scene").click()
        expect(app.page.get_by_label(f"Caption {count}")).to_have_value(caption)
        if page:
            app.press("Escape")
            app.go_to(page)
    file = downloaded(app, "Save", tmp_path)

    other = visit("svm?present=1")
    other.press("p")
    other.button("Lesson").click()
    other.page.locator("dialog input[type=file]").set_input_files(file)
    expect(other["outcome"]).to_contain_text("18 updates")
    expect(other["caption"]).to_have_text("<b>First</b>")
    assert other.settled().step == 7
    other.press("p", "PageDown")
    expect(other["outcome"]).to_contain_text("With k = 4")
    expect(other.player).to_have_attribute("data-modes", "present")


def test_back_returns_to_a_lesson_s_scene_and_another_link_ends_the_lesson(visit, tmp_path):
    scenes = "scene: svm?data=and\n  One.\nscene: knn?data=and\n  Two.\n"
    (file := tmp_path / "lesson.txt").write_text(f"chalkstep lesson 2\n{scenes}")
    app = visit("svm")
    app.button("Lesson").click()
    app.page.get_by_role("dialog").locator("input[type=file]").set_input_files(file)
    app.expect_points(4).button("Next scene").click()
    app.page.wait_for_url("**/knn?*")
    app.settled().page.reload()
    app.settled().page.go_back()
    expect(app["caption"]).to_have_text("One.")
    app.page.goto(f"{app.page.url.split('?')[0]}?data=moons")
    expect(app.settled()["caption"]).to_be_hidden()


def test_a_lesson_on_a_drawing_does_not_list_it_again(visit):
    app = visit("perceptron?data=blobs&size=10")
    app.click_at(4, -4)
    app.expect_points(11).button("Lesson").click()
    app.button("Add this scene").click()
    expect(app.page.get_by_label("Caption 1")).to_be_visible()
    app.button("Start").click()
    expect(app.page.get_by_text("scene 1 of 1")).to_be_visible()
    yours = app.settled().page.locator(".cs-datasets optgroup[label=Yours] option")
    expect(yours).to_have_text(["Blobs, edited: 11 rows"])


def test_a_question_has_its_subject_in_view_on_a_projector(visit):
    app = visit("neural_network?data=blobs&size=6&epochs=2&predict=1&present=1")
    expect(app["question"]).to_contain_text("what sum z")
    expect(app.page.locator(".cs-first .cs-panels")).to_be_visible()


def test_predict_leaves_no_room_for_what_it_hides(visit):
    tree = visit("decision_tree?predict=1")
    expect(tree["narration"]).to_have_text("Answer the question to begin.")
    expect(tree["working"]).to_be_hidden()
    descent = visit("gradient_descent?epochs=2&predict=1")
    expect(descent["question"]).to_be_visible()
    expect(descent["model"]).to_be_hidden()
