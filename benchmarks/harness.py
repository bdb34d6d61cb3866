"""A real server on loopback and a real browser, for the benchmarks and the browser tests."""

import atexit
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from types import TracebackType
from typing import Self

from playwright.sync_api import Browser, Playwright

ROOT = Path(__file__).parent.parent
# The shell is the same engine without the browser's own window, and opens a page sooner.
BROWSERS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
)
STREAMLIT = (sys.executable, "-m", "streamlit", "run")
BASELINE = (*STREAMLIT, "benchmarks/baseline/page.py")
QUIET = [
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class Server:
    """`command` takes Streamlit's flags; by default it runs this checkout's app.
    `options` are those of Streamlit's `server` section."""

    health = "_stcore/health"

    def __init__(
        self,
        command: Sequence[str] = (*STREAMLIT, "app.py"),
        base: str = "",
        folder: Path = ROOT,
        **options: str,
    ) -> None:
        self.port, self.folder = free_port(), folder
        self.url = f"http://127.0.0.1:{self.port}/{base}".rstrip("/")
        flags = {"port": self.port, "address": "127.0.0.1", "headless": "true", "baseUrlPath": base}
        self.command = [
            *command,
            *(f"--server.{name}={value}" for name, value in (flags | options).items()),
        ]

    def start(self) -> Self:
        self.log = tempfile.TemporaryFile("a+")  # noqa: SIM115 (open for as long as the server)
        self.process = subprocess.Popen(
            self.command, cwd=self.folder, stdout=self.log, stderr=self.log
        )
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for _ in range(600):
            try:
                direct.open(f"{self.url}/{self.health}", timeout=5).close()
                return self
            except OSError:
                if self.process.poll() is not None:
                    break
                time.sleep(0.1)
        self.process.kill()
        raise RuntimeError(f"The server did not start:\n{self.output()}")

    def output(self) -> str:
        self.log.seek(0)
        return self.log.read()

    def processor_seconds(self) -> float:
        """Linux only."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.stop()
        self.log.close()


class FileServer(Server):
    """Python's own, with no special headers. The site is in `folder`, under a sub-path."""

    health = ""

    def __init__(self, folder: Path) -> None:
        super().__init__(base=folder.name, folder=folder.parent)
        self.command = [sys.executable, "-m", "http.server", "--bind=127.0.0.1", str(self.port)]


def publish(folder: Path, *flags: str | Path) -> Path:
    command = [sys.executable, ROOT / "cli.py", "site", folder, *flags]
    # What the command prints would break the benchmarks' tables.
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
    return folder


@cache
def site() -> Path:
    """Builds the static site once, for all the benchmarks that visit it."""
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    return publish(folder / "site")


def browser_path(playwright: Playwright) -> str:
    """The first that is on PATH, or else Playwright's own."""
    return next(filter(None, map(shutil.which, BROWSERS)), playwright.chromium.executable_path)


def launch_browser(playwright: Playwright) -> Browser | None:
    path = browser_path(playwright)
    return (
        playwright.chromium.launch(executable_path=path, args=QUIET)
        if Path(path).exists()
        else None
    )
