"""JupyterLab, on loopback, as a user works it."""

import json
import os
import secrets
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

from benchmarks.harness import free_port
from tests.browser.app import App
from tests.browser.programs import is_open, running, until

QUIET = {
    "LabApp.news_url": "None",
    "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    "LabApp.extension_manager": "readonly",
    "LabApp.expose_app_in_browser": "True",
    "ServerApp.allow_root": "True",
    "ServerApp.port_retries": "0",
}
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false"},
    # A cell that is out of sight is then laid out like any other.
    "notebook-extension/tracker": {"windowingMode": "none"},
}


@contextmanager
def jupyter_lab(folder, home, python_path, settings=SETTINGS):
    """Gives a function from a notebook's name to its address."""
    for name, values in settings.items():
        file = home / f"lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    port, token = free_port(), secrets.token_hex()
    own = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    env = os.environ | dict.fromkeys(own, str(home))
    env |= {"PYTHONPATH": str(python_path), "JUPYTER_TOKEN": token}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--ip=127.0.0.1"]
    command += [f"--port={port}", *(f"--{name}={value}" for name, value in QUIET.items())]
    with (
        (home / "log").open("w") as log,
        running(command, cwd=folder, env=env, stdout=log, stderr=subprocess.STDOUT),
    ):
        until(lambda: is_open(port))
        yield lambda name: f"http://127.0.0.1:{port}/lab/tree/{name}?reset&token={token}"


class Notebook(App):
    def open(self, address):
        self.page.goto(address)
        self.page.wait_for_selector(".jp-Notebook .jp-Cell", timeout=60_000)
        self.page.evaluate("jupyterapp.restored")
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)
        return self

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }"
        self.page.evaluate(script, [name, arguments])

    def wait_for_kernel(self):
        self.page.wait_for_function(
            "jupyterapp.shell.currentWidget.sessionContext?.session?.kernel?.status === 'idle'"
        )

    def cell(self, text):
        """The first code cell that has this in its source."""
        source = self.page.locator(".jp-InputArea", has_text=text)
        return self.page.locator(".jp-CodeCell").filter(has=source).first

    def output(self, text):
        return self.cell(text).locator(".jp-OutputArea")

    def run(self, text, source=None):
        self.cell(text).locator(".cm-content").click()
        if source:
            self.page.evaluate(
                "text => jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel"
                ".setSource(text)",
                source,
            )
        self.command("notebook:run-cell")

    def player_in(self, text):
        return Framed(self.page, self.output(text).locator("iframe"))


class Framed(App):
    """The player in one cell."""

    def __init__(self, page, element):
        self.page, self.element, self.frame = page, element, element.content_frame
        self.player = self["player"]
        element.scroll_into_view_if_needed()
        self.settled()
