"""The example notebook in real JupyterLab. With CI=1, Chalkstep is an installed wheel."""

import json
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

import chalkstep
from tests.browser.app import App
from tests.browser.lab import Framed, Notebook, jupyter_lab
from tests.browser.test_hosting import IGNORED
from tests.support.scenes import ROOT

SVM, PERCEPTRON, EXPLORE = 'trace("svm"', "perceptron.check", "chalkstep.explore"
WIDE = {"width": 1600, "height": 1000}


@pytest.fixture
def lab(tmp_path):
    folder, home, installed = tmp_path / "course", tmp_path / "home", ROOT
    folder.mkdir()
    shutil.copy(ROOT / "docs/example.ipynb", folder)
    (folder / "algorithms.py").write_text("raise RuntimeError('the student has not finished')")
    if os.environ.get("CI"):
        installed = tmp_path / "installed"
        checkout = shutil.copytree(ROOT, tmp_path / "checkout", ignore=IGNORED, symlinks=True)
        install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-compile"]
        subprocess.run([*install, "--target", installed, f"{checkout}[notebook]"], check=True)
        shutil.rmtree(checkout)
    with jupyter_lab(folder, home, installed) as address:
        yield SimpleNamespace(address=address, folder=folder, installed=installed)


@pytest.fixture
def window(browser):
    apps = []

    def window(kind):
        apps.append(kind(browser.new_context(viewport=WIDE).new_page()))
        return apps[-1]

    yield window
    for app in apps:
        app.page.context.close()
    # Jupyter's own scripts are served, and may complain that there is no kernel.
    assert [e for app in apps for e in app.errors if "blob:" in e or "/static/" not in e] == []
    assert [url for app in apps for url in app.outside_requests] == []


def test_the_example_runs_and_then_plays_with_no_kernel(lab, window):
    notebook = window(Notebook).open(lab.address("example.ipynb"))
    notebook.wait_for_kernel()
    notebook.command("notebook:run-all-cells")
    expect(notebook.output("page.data")).to_contain_text("passed")
    expect(
        notebook.page.locator("[data-mime-type='application/vnd.jupyter.stderr']")
    ).to_have_count(0)
    expect(notebook.output(PERCEPTRON)).to_contain_text("Your states depart at update 1")

    # The keys go to one player, or else to the notebook.
    explorer, svm = notebook.player_in(EXPLORE), notebook.player_in(SVM)
    step, other_step = svm.step, explorer.step
    svm["narration"].click()
    svm.press("ArrowLeft")
    svm.expect_step(step - 1)
    cells = notebook.page.locator(".jp-Cell")
    count = cells.count()
    notebook.cell("svm.predict").locator(".jp-InputPrompt").click()
    notebook.press("ArrowLeft", "b")
    expect(cells).to_have_count(count + 1)
    assert (svm.step, explorer.step) == (step - 1, other_step)

    # A second page on the same table has a drawing of its own.
    notebook.run("svm.predict", 'twin = chalkstep.explore("svm", students)\ntwin')
    twin = notebook.player_in("twin =")
    twin.button("Objective").click()
    expect(twin["panels"].locator(".plot-container").first).to_be_attached()
    explorer = notebook.player_in("page = ").expect_points(8)
    explorer.click_at(5.5, 2)
    explorer.expect_points(9)
    report = "print(len(page.data), len(twin.data), page.data.passed.dtype, chalkstep.__file__)"
    notebook.run("page.data", f"{report}\nprint('at', round(page.data.sleep.iloc[-1]))")
    expect(notebook.output("page.data")).to_contain_text(f"9 8 bool {lab.installed}")
    expect(notebook.output("page.data")).to_contain_text("at 2")
    assert twin.points == 8

    expect(svm.player).to_have_attribute("data-theme", "light")
    notebook.command("apputils:change-theme", theme="JupyterLab Dark")
    for player in (svm, explorer):
        expect(player.player).to_have_attribute("data-theme", "dark")

    notebook.command("docmanager:save")
    notebook.page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    saved = json.loads((lab.folder / "example.ipynb").read_text("utf-8"))
    assert len(json.dumps(saved)) < 1_700_000
    assert notebook.page.evaluate("""async () => {
        const preference = {shouldStart: false, canStart: false};
        jupyterapp.shell.currentWidget.dispose();
        const opened = await jupyterapp.commands.execute(
            "docmanager:open", {path: "example.ipynb", kernelPreference: preference});
        await opened.context.ready;
        await opened.sessionContext.ready;
        return opened.sessionContext.session === null;
    }""")
    svm = notebook.player_in(SVM)
    svm.expect_step(step)
    svm.button("Previous step").click()
    svm.expect_step(step - 1)
    expect(svm["working"].locator("math").first).to_be_visible()


@pytest.mark.filterwarnings("ignore::chalkstep.DataWarning")
def test_a_cell_draws_its_charts_without_plotly_and_with_it(window, tmp_path):
    result, app = chalkstep.trace("gradient_descent", "cars"), window(App)
    cells = [result._repr_html_(), result.show(step=3, plotly=True)._repr_html_()]
    (tmp_path / "cells.html").write_text(f"<meta charset=utf-8>{''.join(cells)}", "utf-8")
    app.page.goto((tmp_path / "cells.html").as_uri())
    light, full = (Framed(app.page, app.page.locator("iframe").nth(n)) for n in range(2))
    full.expect_step(3)
    expect(full["panels"].locator(".plot-container").first).to_be_attached()
    expect(light["panels"].locator("svg path[fill-rule]").first).to_be_attached()
    light.button("3D").click()
    expect(light["panels"]).to_contain_text("plotly=True")
    assert "trust the notebook" not in app.page.locator("body").inner_text()
    light.button("Present").click()
    expect(light.player).to_have_attribute("data-modes", "present")
    assert light.player.evaluate("player => player.offsetWidth - innerWidth") == 0


@pytest.mark.filterwarnings("ignore::chalkstep.DataWarning")
def test_a_notebook_that_is_not_trusted_says_so(lab, window):
    html = chalkstep.trace("perceptron", "and")._repr_html_()
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": html}}
    cell = {"cell_type": "code", "execution_count": 1, "id": "a", "metadata": {}}
    cells = [cell | {"source": "stranger", "outputs": [output]}]
    content = {"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": cells}
    (lab.folder / "untrusted.ipynb").write_text(json.dumps(content), "utf-8")
    notebook = window(Notebook).open(lab.address("untrusted.ipynb"))
    expect(notebook.output("stranger")).to_contain_text("trust the notebook")
    expect(notebook.output("stranger").locator("iframe")).to_have_count(0)
