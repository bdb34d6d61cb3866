from playwright.sync_api import expect


def test_drag_a_centre_out_of_a_local_optimum_and_reveal_the_labels(visit):
    app = visit("k_means?data=three&size=90&noise=0.1&centres=-3,-1.5,-1.5,-2,2,1&step=0")
    expect(app["notes"]).to_contain_text("A local optimum")
    app.drag((-1.5, -2), (2, -2))
    expect(app["outcome"]).to_contain_text("cost 64.609")
    assert app.settled().points == 90
    app.press("End")
    app.button("More").click()
    app.page.get_by_text("Show the true labels").click()
    expect(app["panels"]).to_contain_text("90 of 90")


def test_draw_on_a_table_of_amounts_and_predict_a_step(visit):
    app = visit("k_means?data=line&size=20&k=2&step=end")
    app.click_at(-4, 4)
    app.expect_points(21)

    app = visit("k_means?data=six_points&k=2&centres=0,2,4,2&predict=1&step=0")
    expect(app["question"]).to_contain_text("point 1 at (3, 4)")
    app["question"].get_by_role("button", name="2").click()
    expect(app["question"]).to_contain_text("Score 1 of 1")


def test_a_centre_dragged_at_the_result_runs_again_from_there(visit):
    app = visit("k_means?data=three&size=30&noise=0&seed=35")
    expect(app["outcome"]).to_contain_text("cost 120.984")
    app.drag((-1, 2.5), (2.2, -1.3))
    expect(app["outcome"]).to_contain_text("cost 10.712")
    assert (app.settled().points, app.step) == (30, 0)
