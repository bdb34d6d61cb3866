"""Filled gaps are shown, and stay gaps in the user's table."""

import numpy as np
from playwright.sync_api import expect

from chalkstep.inputs.packing import pack
from tests.browser.test_stage import rows_in
from tests.support.scenes import table

HOLED = table([(0, 0, "a"), (np.nan, 4, "a"), (2, 1, "b"), (6, 3, "b")])


def test_only_moving_a_point_writes_into_its_gap(visit):
    app = visit(f"decision_tree?points={pack(HOLED)}")
    app.button("Relabel").click()
    app.button("Class b").click()
    app.click_at(2, 4)
    assert rows_in(app.settled().page.url)[1] == ("", "4", "b")

    app.button("Erase").click()
    app.click_at(2, 4)
    app.expect_points(3)
    app.button("Undo").click()
    assert rows_in(app.expect_points(4).page.url)[1] == ("", "4", "b")

    app.button("Snap to grid").click()
    app.button("Move a point").click()
    app.drag((2, 4), (4, 2))
    assert rows_in(app.settled().page.url)[1] == ("4", "2", "b")
    app.button("Undo").click()
    assert rows_in(app.settled().page.url)[1] == ("", "4", "b")


def test_filled_cells_are_marked_until_their_rows_are_dropped(visit):
    app = visit("decision_tree?data=penguins&features=bill_length_mm,island,sex")
    expect(app["stage"].locator(".cs-filled").first).to_have_text("44.45")
    app.button("Leave out the rows with gaps").click()
    app.expect_points(333)
    expect(app["stage"].locator(".cs-filled")).to_have_count(0)
    app.button("Fill the gaps instead").click()
    app.expect_points(344)
