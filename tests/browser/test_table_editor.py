"""Typing in the table. No test waits for the server after a cell, because no user does."""

import re

import pytest
from playwright.sync_api import expect


def grid_of(app):
    return (
        app.page.get_by_role("tabpanel").get_by_test_id("data-grid-canvas").locator("visible=true")
    )


def type_in_cell(app, column, row, text, then=None):
    """The grid is a canvas, so a cell is reached by the arrow keys. Column 0 numbers the rows.

    `then` names a button to press in the very instant that the grid shows the text.
    """
    grid = grid_of(app)
    grid.focus()
    app.press("Control+Home", *["ArrowRight"] * column, *["ArrowDown"] * row, "Enter")
    field = app.page.locator("#portal textarea")
    field.fill(text)
    if then:
        app.button(then).evaluate(
            """(button, field) => new MutationObserver((_, observer) => {
                if (field.isConnected) return;
                observer.disconnect();
                button.click();
            }).observe(document.body, {childList: true, subtree: true})""",
            field.element_handle(),
        )
    app.press("Enter")
    expect(field).to_have_count(0)
    if not then:
        expect(grid).to_contain_text(text)


def open_table(visit, address):
    app = visit(address)
    app.button("Table").click()
    return app


def downloaded(app):
    with app.page.expect_download() as saved:
        app.page.get_by_role("button", name="rows as CSV").click()
    return saved.value.path().read_text("utf-8-sig").splitlines()


def test_the_last_cell_is_applied(visit):
    app = open_table(visit, "decision_tree?data=weather&step=0")
    type_in_cell(app, 5, 0, "maybe", then="Apply")
    expect(app["narration"]).to_contain_text(re.compile("1 .*maybe"))


def test_the_last_cell_is_downloaded(visit):
    app = open_table(visit, "gradient_descent?data=cars")
    type_in_cell(app, 2, 0, "2,5", then="Download")
    assert downloaded(app)[1:3] == ['"4","2.5"', '"4","10"']


def test_rows_are_added_and_deleted_and_downloaded_one_way_only(visit):
    app = open_table(visit, "gradient_descent?data=cars")
    grid = grid_of(app)
    grid.hover(position={"x": 15, "y": 50}, force=True)
    app.page.mouse.down()
    app.page.mouse.up()
    app.press("Delete")
    expect(app.page.get_by_role("button", name="Download as CSV")).to_have_count(0)
    app.page.get_by_role("button", name="Add row").click()
    type_in_cell(app, 1, 49, "30")
    type_in_cell(app, 2, 49, "99", then="Download")
    _, first, *others, last = downloaded(app)
    assert (first, len(others), last) == ('"4","10"', 48, '"30","99"')


def test_edits_wait_until_they_are_applied(visit):
    app = open_table(visit, "decision_tree?data=weather&step=0")
    type_in_cell(app, 5, 0, "Yes", then="Close")
    expect(app.page.get_by_text("Your edits are not applied")).to_be_visible()
    expect(app["narration"]).not_to_contain_text("Yes")
    app.button("Table").click()
    expect(app.page.get_by_role("alert")).to_contain_text("Yes will be a value of its own")
    app.button("Apply").click()
    expect(app["narration"]).to_contain_text(re.compile("1 .*Yes"))


@pytest.mark.parametrize(
    ("address", "column", "text", "remark"),
    [
        ("decision_tree?data=weather", 5, "Yes", "Yes will be a value of its own"),
        ("gradient_descent?data=cars", 2, "1,250", "could be 1250 or 1.25"),
    ],
)
def test_a_doubtful_cell_is_queried_and_can_be_discarded(visit, address, column, text, remark):
    app = open_table(visit, address)
    type_in_cell(app, column, 0, text, then="Apply")
    expect(app.page.get_by_role("alert")).to_contain_text(remark)
    app.button("Discard edits").click()
    expect(app.page.get_by_role("alert")).to_have_count(0)
    expect(grid_of(app)).not_to_contain_text(text)


def test_a_new_table_keeps_its_cells_under_new_names(visit):
    app = open_table(visit, "decision_tree")
    app.page.get_by_role("tab", name="New table").click()
    for row, cells in enumerate([("sun", "hot", "go"), ("rain", "hot", "wait")]):
        for column, text in enumerate(cells, 1):
            type_in_cell(app, column, row, text)
    app.page.get_by_label("Column names").fill("sky, _index, plan")
    app.press("Enter")
    expect(grid_of(app).locator("th").nth(1)).to_have_text("sky")
    type_in_cell(app, 3, 1, "stay", then="Use this table")
    app.expect_points(2).press("Home")
    expect(app["narration"]).to_contain_text(re.compile("1 .*go and 1 .*stay"))
    app.press("ArrowRight")
    expect(app["narration"]).to_contain_text("sky")
