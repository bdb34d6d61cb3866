"""The ways to install and host, for real and on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import urllib.request
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from benchmarks.harness import STREAMLIT, Server, free_port
from tests.browser.test_own_data import SEMICOLONS, upload
from tests.support import ROOT, scene_of
from tests.test_links import drawn, link_of

IGNORED = shutil.ignore_patterns(
    ".git", ".venv", "node_modules", "tests", "build", "__pycache__", ".*_cache", "*.egg-info"
)
NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi; scgi_temp_path scgi; access_log off;
    include site.conf;
}
"""


@pytest.fixture
def checkout(tmp_path):
    return shutil.copytree(ROOT, tmp_path / "checkout", ignore=IGNORED, symlinks=True)


@pytest.mark.skipif(not os.environ.get("CI"), reason="installs every dependency afresh; set CI=1")
def test_requirements_alone_and_then_the_wheel(visit, checkout, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    python = str(tmp_path / "env" / "bin" / "python")
    install = [
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--quiet",
        "--no-compile",
    ]
    subprocess.run([*install, "-r", checkout / "requirements.txt"], check=True)
    with Server([python, "-m", "streamlit", "run", "app.py"], base="~/+", folder=checkout) as host:
        assert visit("svm?data=penguins", on=host).points == 342

    subprocess.run([*install, checkout], check=True)
    shutil.rmtree(checkout)
    command = str(tmp_path / "env" / "bin" / "chalkstep")
    traced = subprocess.run(
        [command, "trace", "perceptron", "and"], cwd=tmp_path, capture_output=True, check=True
    )
    assert json.loads(traced.stdout)["model"]["w"] == [3, 2]
    subprocess.run(
        [python, "-c", "from chalkstep.algorithms.perceptron import train"],
        cwd=tmp_path,
        check=True,
    )
    with Server([command], folder=tmp_path) as installed:
        app = visit("gradient_descent?lesson=gradient_descent", on=installed)
        expect(app["caption"]).to_contain_text("Three points")
        expect(app["panels"].locator(".plot-container").first).to_be_attached()


def test_the_command_listens_on_this_computer_only(monkeypatch):
    import streamlit.web.cli

    from chalkstep.hosts.command_line import main as cli

    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(streamlit.web.cli, "main", lambda arguments, prog_name: None)
    cli.serve([])
    assert os.environ == {"STREAMLIT_SERVER_ADDRESS": "localhost"}


def test_the_snippet_plays_in_a_course_page(visit, tmp_path):
    app = visit("perceptron?data=and&step=5")
    app.button("Share").click()
    (tmp_path / "index.html").write_text(app.settled().page.get_by_label("Snippet").input_value())
    expect(app.page.get_by_alt_text("QR code")).to_be_visible()
    expect(app.page.get_by_text("Only this computer")).to_be_visible()
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as course:
        Thread(target=course.serve_forever, daemon=True).start()
        frame = visit(f"http://127.0.0.1:{course.server_port}/", wait=False).page.frame_locator(
            "iframe"
        )
        course_player = frame.get_by_test_id("player")
        try:
            expect(course_player).to_have_attribute("data-step", "5")
        finally:
            course.shutdown()
    frame.get_by_test_id("stage").click()
    expect(course_player).to_have_attribute("data-points", "5")
    frame.get_by_role("button", name="Share").click()
    assert "points=" in frame.get_by_label("Link", exact=True).input_value()


def test_an_upgrade_reloads_an_open_tab_and_keeps_its_strokes(visit, checkout):
    with Server(folder=checkout) as server:
        app = visit("knn?data=moons&size=10", on=server)
        server.stop()
        with (checkout / "chalkstep" / "player" / "dom.js").open("a") as module:
            module.write("globalThis.upgraded = true;\n")
        app.click_at(4, 4)
        server.start()
        app.page.wait_for_function("globalThis.upgraded", timeout=60_000)
        assert app.expect_points(11).last > 0


def test_a_second_visit_fetches_no_code_and_a_cleared_folder_is_refilled(visit):
    packed = """() => {
      const files = performance.getEntriesByType("resource").filter(({name}) => /gz$/.test(name));
      return files.length === 2 && files.map(({transferSize}) => transferSize > 0);
    }"""
    with Server() as server:
        first = visit("svm", on=server).page
        assert first.wait_for_function(packed).json_value() == [True, True]
        first.goto(f"{server.url}/knn")
        assert first.wait_for_function(packed).json_value() == [False, False]
        (folder,) = Path(server.scratch.name).glob("chalkstep*")
        shutil.rmtree(folder)
        expect(visit("svm", on=server)["panels"].locator(".plot-container")).to_be_attached()


def test_two_processes_behind_nginx(visit, tmp_path):
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if not nginx:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed")
    port, site = free_port(), (ROOT / "deploy" / "nginx.conf").read_text()
    with ExitStack() as stack:
        stack.enter_context(pytest.MonkeyPatch.context()).setenv(
            "STREAMLIT_SERVER_COOKIE_SECRET", "shared"
        )
        servers = [stack.enter_context(Server([*STREAMLIT, "app.py"])) for _ in range(2)]
        for old, server in zip((":8501", ":8502"), servers, strict=True):
            site = site.replace(old, f":{server.port}")
        # The header tells the test which process answered.
        site = site.replace(
            "listen 80;", f"listen 127.0.0.1:{port}; add_header Process $upstream_addr;"
        )
        (tmp_path / "site.conf").write_text(site)
        (tmp_path / "nginx.conf").write_text(NGINX)
        proxy = stack.enter_context(
            subprocess.Popen([nginx, "-p", tmp_path, "-c", tmp_path / "nginx.conf", "-e", "stderr"])
        )
        stack.callback(proxy.terminate)
        while proxy.poll() is None and not is_open(port):
            pass
        front, agents = SimpleNamespace(url=f"http://127.0.0.1:{port}"), {}
        for number in range(40):
            request = urllib.request.Request(
                front.url, headers={"User-Agent": f"Chrome/{number}", "Accept-Encoding": "gzip"}
            )
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                request
            ) as response:
                assert response.headers["Content-Encoding"] == "gzip"
                agents[int(response.headers["Process"].rpartition(":")[2])] = f"Chrome/{number}"

        first = visit(
            "knn?" + link_of(scene_of("knn", "", drawn(1900))),
            on=front,
            user_agent=agents[servers[0].port],
        )
        assert first.points == 1900
        upload(first, "t.csv", SEMICOLONS)
        second = visit(first.expect_points(8).share(), user_agent=agents[servers[1].port])
        assert second.numbers() == first.numbers()
        servers[0].stop()
        first.click_at(3, 5)
        expect(first.player).to_have_attribute("data-points", "9", timeout=60_000)


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
