"""Work that is done while the server is slow, busy, away, or has forgotten the user."""

import re
import sys

from playwright.sync_api import expect

from benchmarks.harness import Server
from tests.browser.test_own_data import SEMICOLONS, upload

DETAIL = r'"detail":"(\w+)"'


def test_a_restart_loses_nothing_and_stepping_goes_on(visit):
    with Server(base="course/ml") as server:
        app = visit("perceptron?data=blobs&size=10&step=0", on=server)
        app.click_at(-4, -4)
        app.expect_points(11).click_at(-3, -4)
        app.expect_points(12).button("Undo").click()
        app.expect_points(11)
        server.stop()
        app.type_into("Learning rate η", "2")
        app.click_at(-4, -3)
        app.click_at(-4, -2)
        expect(app.player).to_contain_text("The server is away")
        app.press("PageDown", "PageDown", "PageDown")
        app.expect_step(3)
        app.click_at(-4, -1)
        server.start()
        expect(app.player).to_have_attribute("data-points", "14", timeout=60_000)
        assert (app.settled().step, "rate=2" in app.page.url) == (3, True)
        assert visit(app.share()).numbers() == app.numbers()


def test_an_unsent_stroke_on_an_upload_survives_a_reload(visit):
    app = visit("knn")
    upload(app, "t.csv", SEMICOLONS)
    app.page.route("**/engine", lambda route: route.abort())
    app.click_at(3, 5)
    app.page.reload()
    app.page.unroute("**/engine")
    app.expect_points(9)


def test_slow_work_shows_its_progress_and_gives_way_to_a_newer_wish(visit):
    app = visit("neural_network?data=spiral&size=1000&hidden=8,8,8&epochs=1")
    app.type_into("Batch size", "1")
    app.type_into("Epochs", "100000")
    expect(app.page.get_by_role("progressbar")).to_be_visible()
    app.type_into("Epochs", "2")
    expect(app.settled()["outcome"]).to_contain_text("2 epochs")
    expect(app.page.get_by_role("progressbar")).to_be_hidden()


def test_a_busy_server_sends_every_frame_only_to_someone_who_steps(visit):
    busy = "from chalkstep.engine import showing; showing.SPARE_TIME.most = 0; import cli"
    with Server([sys.executable, "-c", busy]) as server:
        app, details = visit("perceptron?data=blobs&size=10", on=server), []
        app.page.on(
            "request", lambda sent: details.extend(re.findall(DETAIL, sent.post_data or ""))
        )
        app.click_at(-4, 4)
        app.expect_points(11)
        assert details == ["frame", "settled"]
        app.press("Home")
        app.expect_step(0)
        app.press("ArrowRight", "End")
        assert (app.settled().step, details[2:]) == (app.last, ["whole"])


def test_predict_stays_on_if_it_is_chosen_while_other_data_is_on_its_way(visit):
    app, held = visit("gradient_descent"), []
    app.page.route("**/engine", lambda route: held.append(route), times=1)
    app.reach("combobox", "Dataset").select_option("cars")
    app.button("Predict").click()
    held[0].continue_()
    app.expect_points(50)
    expect(app["question"]).to_be_visible()


def test_a_proxy_that_refuses_the_engines_route_is_named(visit):
    app = visit("perceptron?data=and")
    app.page.route("**/engine", lambda route: route.fulfill(status=403, body="No"))
    app.click_at(0.5, 1.5)
    expect(app.player).to_contain_text("/engine answered with status 403")
    expect(app.player).not_to_have_attribute("data-busy", "")
    app.page.route("**/engine", lambda route: route.fulfill(status=502, body="Restarting"))
    app.click_at(1.5, 0.5)
    expect(app.player).to_contain_text("/engine answered with status 502")
    app.page.unroute_all()
    app.expect_points(6)
