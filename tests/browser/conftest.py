import os
import shutil
import sys
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.harness import QUIET, FileServer, Server, browser_path, launch_browser, publish
from chalkstep.inputs.packing import pack
from chalkstep.sample_data import catalogue
from tests.browser.app import App
from tests.browser.warm_tab import WarmTab
from tests.support.scenes import ROOT

expect.set_options(timeout=20_000)
USUAL = {
    "viewport": {"width": 1366, "height": 768},
    "permissions": ["clipboard-read", "clipboard-write"],
    "reduced_motion": "reduce",
}
COURSE = """<input autofocus>
<script>heard = []; onmessage = ({data}) => heard.push(JSON.stringify(data))</script>"""
OWN_PAGE = ("--page", str(ROOT / "docs" / "examples" / "dbscan.py"))
LECTURE = ROOT / "tests" / "files" / "lecture.txt"
OWN_LESSON = """chalkstep lesson 2
title: Margins <b>& more</b>

scene: svm?data=and&kernel=linear&margin=hard&step=end
  The widest street.

scene: knn?points={}&step=end
  And the neighbours.
""".format(pack(catalogue.load("moons").taking(np.arange(12))))


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(playwright):
    browser = launch_browser(playwright)
    if browser is None:
        advice = "No browser: install Chromium or Chrome, or run `playwright install chromium`."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)
    yield browser
    browser.close()


@pytest.fixture(scope="session")
def warm_browser(playwright, browser, tmp_path_factory):
    """A profile on disk keeps Streamlit's and Plotly's compiled scripts, which halves a visit."""
    profile, path = tmp_path_factory.mktemp("profile"), browser_path(playwright)
    with playwright.chromium.launch_persistent_context(
        profile, executable_path=path, args=QUIET, **USUAL
    ) as context:
        yield context


@pytest.fixture(scope="session")
def server(browser):
    with Server([sys.executable, "cli.py", *OWN_PAGE]) as server:
        yield server


@pytest.fixture(scope="session")
def site(browser, tmp_path_factory):
    if not (shutil.which("npm") or os.environ.get("CI")):
        pytest.skip("A site needs npm.")
    # The workers of one run have sibling folders, and one's build serves the others.
    base = tmp_path_factory.getbasetemp()
    built = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "published"
    if not built.exists():
        folder = tmp_path_factory.mktemp("www")
        (lesson := folder / "Week 1.txt").write_text(OWN_LESSON, "utf-8")
        publish(folder / "ml", "--lesson", lesson, "--lesson", LECTURE, *OWN_PAGE)
        # Another may have finished first.
        with suppress(OSError):
            folder.rename(built)
    with FileServer(built / "ml") as site:
        yield site


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("on_both_hosts"):
        metafunc.parametrize("host", ["server", "site"], indirect=True)


@pytest.fixture
def host(request):
    return request.getfixturevalue(getattr(request, "param", "server"))


@pytest.fixture
def visit(browser, warm_browser, host, monkeypatch):
    """Opens a path or a link as a new user, and checks that nothing went wrong."""
    apps, logged = [], len(host.output())
    tab = None if isinstance(host, FileServer) else WarmTab(warm_browser, host, monkeypatch)

    def new_app(address, options):
        is_usual = tab and address.startswith(host.url)
        is_taken = any(not app.page.is_closed() for app in apps)
        if is_taken or not is_usual or options.keys() - {"viewport", "color_scheme"}:
            return App(browser.new_context(**USUAL | options).new_page())
        app = tab.lend()
        app.page.set_viewport_size((USUAL | options)["viewport"])
        app.page.emulate_media(color_scheme=options.get("color_scheme", "light"))
        return app

    def visit(address, *, wait=True, on=host, script=None, **options):
        address = address if "://" in address else f"{on.url}/{address}"
        apps.append(app := new_app(address, options))
        if script:
            app.page.add_init_script(path=script)
        app.page.goto(address)
        return app.settled() if wait else app

    yield visit
    contexts = {app.page.context for app in apps}
    if warm_browser in contexts:
        tab.take_back()
    for context in contexts - {warm_browser}:
        context.close()
    assert [error for app in apps for error in app.errors] == []
    assert [url for app in apps for url in app.outside_requests] == []
    # A file server logs one for each download that a closing tab cuts off.
    assert isinstance(host, FileServer) or "Traceback" not in host.output()[logged:]


@pytest.fixture
def course(visit, tmp_path):
    """Opens a page of another origin that holds this markup."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        Thread(target=site.serve_forever, args=[0.05], daemon=True).start()

        def course(markup):
            (tmp_path / "index.html").write_text(COURSE + markup)
            return visit(f"http://127.0.0.1:{site.server_port}/", wait=False)

        yield course
        site.shutdown()
