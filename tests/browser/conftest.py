import os

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.harness import Server, launch_browser
from tests.browser.app import App

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        browser = launch_browser(playwright)
        if browser is None:
            advice = "No browser: install Chromium or Chrome, or run `playwright install chromium`."
            (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def server(browser):
    with Server() as server:
        yield server


@pytest.fixture
def visit(browser, server):
    """Opens a path or a link in a new browser context, and checks that nothing went wrong."""
    apps, logged = [], len(server.output())

    def visit(address, *, wait=True, on=server, **context):
        options = {
            "viewport": {"width": 1366, "height": 768},
            "permissions": ["clipboard-read", "clipboard-write"],
        }
        apps.append(app := App(browser.new_context(**options | context).new_page()))
        app.page.goto(address if "://" in address else f"{on.url}/{address}")
        return app.settled() if wait else app

    yield visit
    for app in apps:
        app.page.context.close()
    assert [error for app in apps for error in app.errors] == []
    assert [url for app in apps for url in app.outside_requests] == []
    assert "Traceback" not in server.output()[logged:]
