"""Firefox and WebKit as Debian has them, which Playwright cannot drive. Each speaks WebDriver."""

import base64
import json
import os
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection

from websockets.sync.client import connect

from benchmarks.harness import free_port
from tests.browser.programs import installed, is_open, running, until

# A new profile would call on Mozilla's services.
OFFLINE = {"network.dns.disabled": True, "network.proxy.type": 0, "network.trr.mode": 5}


class Firefox:
    def __init__(self, socket):
        self.socket = socket
        self.call("session.new", capabilities={})
        self.tab = self.call("browsingContext.create", type="tab")["context"]
        size = {"width": 1366, "height": 768}
        self.call("browsingContext.setViewport", context=self.tab, viewport=size)

    def call(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self.socket.recv(90))
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url):
        self.call("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def reload(self):
        self.call("browsingContext.reload", context=self.tab, wait="complete")

    def ask(self, expression):
        reply = self.call(
            "script.evaluate",
            expression=f"JSON.stringify(({expression}) ?? null)",
            target={"context": self.tab},
            awaitPromise=False,
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def act(self, source):
        self.call("input.performActions", context=self.tab, actions=[source])

    def screenshot(self):
        reply = self.call("browsingContext.captureScreenshot", context=self.tab)
        return base64.b64decode(reply["data"])


class WebKit:
    def __init__(self, port):
        self.port, self.path = port, "/session"
        self.path += "/" + self.call("", capabilities={})["sessionId"]
        self.call("/window/rect", width=1366, height=820)

    def call(self, command, method="POST", **params):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request(
            method, self.path + command, json.dumps(params) if method == "POST" else None
        )
        with connection.getresponse() as response:
            reply = json.load(response)
        connection.close()
        assert response.status == 200, reply
        return reply["value"]

    def open(self, url):
        self.call("/url", url=url)

    def reload(self):
        self.call("/refresh")

    def ask(self, expression):
        return self.call("/execute/sync", script=f"return {expression}", args=[])

    def act(self, source):
        self.call("/actions", actions=[source])

    def screenshot(self):
        return base64.b64decode(self.call("/screenshot", "GET"))


def _quietly(folder, **variables):
    environment = {n: v for n, v in os.environ.items() if not n.lower().endswith("_proxy")}
    environment |= {"HOME": str(folder)} | variables
    return {"env": environment, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@contextmanager
def firefox(folder):
    port, program = free_port(), installed("firefox-esr")
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in OFFLINE.items())
    (folder / "user.js").write_text("".join(lines))
    flags = ["--headless", "--no-remote", "--profile", folder, f"--remote-debugging-port={port}"]
    with running([program, *flags], **_quietly(folder)):
        until((folder / "WebDriverBiDiServer.json").exists)
        with connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as socket:
            yield Firefox(socket)


@contextmanager
def webkit(folder):
    port, program = free_port(), installed("WebKitWebDriver")
    screen = [installed("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x900x24"]
    with running(screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as display:
        variables = {
            "DISPLAY": f":{display.stdout.readline().strip()}",
            "NO_AT_BRIDGE": "1",
        }
        with running([program, f"--port={port}"], **_quietly(folder, **variables)):
            until(lambda: is_open(port))
            yield WebKit(port)
