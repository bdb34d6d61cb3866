"""Work that is done while the server is slow, away, or has forgotten the user."""

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg

from benchmarks.harness import Server
from tests.browser.test_own_data import SEMICOLONS, upload

AWAY = "[data-test-connection-state]:not([data-test-connection-state=CONNECTED])"


def with_player(app, script):
    app.player.evaluate(f"async ({{ parentElement }}) => ({script})(await parentElement.player)")


def test_a_restart_loses_nothing_and_stepping_goes_on(visit):
    with Server(base="course/ml") as server:
        app = visit("perceptron?data=blobs&size=10&step=0", on=server)
        app.type_into("Learning rate η", "2")
        app.page.wait_for_url(lambda url: "rate=2" in url)
        app.settled().click_at(-4, -4)
        app.expect_points(11).click_at(-3, -4)
        app.expect_points(12).button("Undo").click()
        app.expect_points(11)
        server.stop()
        app.page.wait_for_selector(AWAY)
        app.click_at(-4, -3)
        app.click_at(-4, -2)
        expect(app.player).to_contain_text("The server is away")
        app.page.wait_for_timeout(5000)
        expect(app.page.get_by_role("dialog")).to_have_count(0)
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
    with_player(app, "({ server }) => { server.post = () => {} }")
    app.click_at(3, 5)
    app.page.reload()
    app.expect_points(9)


@pytest.mark.parametrize("mounted_again", [False, True])
def test_a_setting_that_is_changed_in_an_outage_reaches_an_upload(visit, mounted_again):
    with Server() as server:
        app = visit("knn", on=server)
        upload(app, "t.csv", SEMICOLONS)
        server.stop()
        app.page.wait_for_selector(AWAY)
        app.button("Work out a prediction").click()
        app.click_at(3, 5)
        if mounted_again:
            app.mount_again()
        server.start()
        expect(app["outcome"]).to_contain_text("at (3, 5)", timeout=60_000)


def test_a_new_player_takes_no_stale_link_from_a_new_server(visit):
    with Server() as server:
        app = visit("knn?data=moons&size=20", on=server)
        upload(app, "t.csv", SEMICOLONS)
        # After a fragment's run, Streamlit reconnects with the address that it first saw.
        with_player(app, "({ server }) => server.ask()")
        app.settled().page.evaluate("window.dispatchEvent = () => true")
        server.stop()
        app.page.wait_for_selector(AWAY)
        app.click_at(3, 5)
        app.mount_again()
        server.start()
        expect(app.player).to_have_attribute("data-points", "9", timeout=60_000)


def test_a_progress_bar_lets_a_stroke_through(visit):
    app = visit("neural_network?data=spiral&size=1000")
    with_player(app, "(player) => player.apply({ hidden: '8,8,8', batch: '1', epochs: '100000' })")
    lets_through = app.page.wait_for_function(
        """() => {
          const bar = document.querySelector("[data-testid=stProgress]");
          if (!bar) return false;
          const { x, y, width, height } = bar.getBoundingClientRect();
          return [document.elementFromPoint(x + width / 2, y + height / 2).tagName];
        }"""
    )
    assert lets_through.json_value() == ["CANVAS"]


def test_a_request_in_the_instant_of_leaving_goes_before_the_change_of_page(visit):
    app, sent = visit("knn?data=moons&size=20"), []
    app.page.on("websocket", lambda socket: socket.on("framesent", lambda one: sent.append(one)))
    app.page.reload()
    app.settled()
    sent.clear()
    leave = "document.querySelector('nav a[href=svm]').click()"
    with_player(app, f"({{ server }}) => {{ server.ask(); {leave} }}")
    app.page.wait_for_url("**/svm?*end=1")
    first, second = (BackMsg.FromString(one).rerun_script for one in sent[:2])
    assert first.fragment_id and second.is_history_navigation
