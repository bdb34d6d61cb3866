"""These fail if Streamlit changes something that chalkstep/hosts/streamlit/internals.* rely on."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import Server
from chalkstep.hosts.streamlit import internals
from tests.browser.test_framed import Framed, cloud  # noqa: F401 (a fixture)
from tests.support.scenes import ROOT

INTERNAL = re.compile(
    r"from streamlit\b|import streamlit\.|st\.__file__|files\(.streamlit|get_objects|__streamlit"
    r"|data-test-|data-stale|testid=.st[A-Z]|stCommVersion|PopStateEvent|/~/\+/"
)


def test_no_other_file_relies_on_streamlits_internals():
    files = [path for kind in ("py", "js", "css") for path in ROOT.glob(f"chalkstep/**/*.{kind}")]
    found = {path.name for path in files if INTERNAL.search(path.read_text("utf-8"))}
    assert found == {"internals.py", "internals.js", "internals.css"}


def test_streamlit_follows_a_link_without_a_reload(visit):
    app = visit("perceptron")
    app.page.evaluate("window.isSameDocument = true")
    app.go_to("SVM")
    expect(app.page.locator("nav [aria-current]")).to_have_text("SVM")
    assert app.page.evaluate("window.isSameDocument")


def test_a_lost_connection_opens_no_dialog_and_the_page_catches_up(visit):
    with Server() as server:
        home = visit("", on=server, wait=False)
        card = home.page.get_by_role("link", name="Perceptron", exact=True).first
        card.wait_for()
        # Streamlit posts this to its parent, here the page itself, when it would open a dialog.
        home.page.evaluate("""() => addEventListener("message", ({data}) => {
          window.hasGivenUp ||= data.type === "CLIENT_ERROR_DIALOG";
        })""")
        server.stop()
        home.page.wait_for_function("window.hasGivenUp")
        card.click(timeout=5000)
        assert home.page.get_by_role("dialog").count() == 0
        server.start()
        assert home.settled().page.url.startswith(f"{server.url}/perceptron?")


def test_cloud_is_sent_the_message_that_streamlit_sends(visit, cloud):  # noqa: F811
    app = Framed(visit(f"{cloud}/perceptron?data=and&step=1", wait=False)).settled()
    app.page.evaluate("""() => addEventListener("message", ({data}) => {
      if (data.queryParams?.includes("step=2")) window.ours = data;
      if (data.queryParams?.includes("lesson=svm")) window.streamlits = data;
    })""")
    app.press("ArrowRight")
    ours = app.page.wait_for_function("window.ours").json_value()
    # Only Streamlit acts on an event with this state.
    app.page.frames[1].evaluate("""() => {
      history.pushState(null, "", "svm?lesson=svm");
      dispatchEvent(new PopStateEvent("popstate", {state: "for Streamlit"}));
    }""")
    streamlits = app.page.wait_for_function("window.streamlits").json_value()
    assert ours | {"queryParams": "?lesson=svm"} == streamlits


@pytest.mark.parametrize(("width", "margin"), [(1920, 12), (390, 8)])
def test_the_page_has_no_header_and_only_narrow_margins(visit, width, margin):
    app = visit("perceptron", viewport={"width": width, "height": 768})
    expect(app["stHeader"]).to_have_css("display", "none")
    bar = app.page.get_by_role("navigation", name="Pages").bounding_box()
    assert (bar["x"], bar["y"], bar["width"]) == (margin, 0, width - 2 * margin)


def test_the_site_is_given_the_font_that_the_app_uses(visit):
    page = visit("perceptron").page
    fetched = page.evaluate("performance.getEntriesByType('resource').map(({name}) => name)")
    fonts = [page.request.get(url).body() for url in fetched if url.endswith(".woff2")]
    assert internals.text_font() in fonts
