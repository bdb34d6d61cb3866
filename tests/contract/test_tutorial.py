"""The page in docs/add-an-algorithm.md works, and each likely mistake in it is named."""

import json
import re
import runpy
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from chalkstep.exports.report import report
from chalkstep.running.film import render
from chalkstep.running.run import run
from chalkstep.running.scene import Scene
from tests.support.scenes import ROOT

TUTORIAL = (ROOT / "docs" / "add-an-algorithm.md").read_text("utf-8")
((PATH, SOURCE),) = re.findall(r"```python\n# (\S+)\n(.*?)```", TUTORIAL, re.S)
MISTAKES = [
    ("    @tells\n", "", "Nothing tells the step Averaged. Give MeanView a @tells method"),
    ("step: Averaged", "step", "MeanView.averaged must say which steps it tells"),
    ("return Frame(", "Frame(", "MeanView.averaged must return a Frame"),
    ("  #: ", "  # ", "train yields Averaged at line 24 with no pseudocode"),
    ("yield Averaged(means, label)", "yield means", "train must yield steps.*ndarray"),
    ("in np.unique(y):", "in []:", "train yielded no step"),
    ("shrink: float =", "shrinkage: float =", "MeanSettings.shrinkage is not a keyword argument"),
    ("shrink: float =", "shrink =", "MeanSettings.shrink needs a type"),
    ("shrink: float =", "shrink: int =", "MeanSettings.shrink has another type"),
    ("Annotated[float, Range(0, 1)]", "float", "MeanSettings.shrink needs a range"),
    ("self.settings.shrink", "self.settings.shrunk", "'MeanSettings'.*'shrunk'"),
    ("def steps(", "def step(", "MeanView needs a method `steps`"),
    ("def predict(", "def predicts(", "MeanView needs a method `predict`"),
    ("teaches=", "teach=", "'teach'"),
    ("data=three", "data=tree", "there is no sample “tree”"),
    (r"\mu = @", r"\mu = @ + @", "has 2 places for values, but 1"),
    ("for each class", "for each $label", r"no \$label"),
    ("Fact(step.model)", "step.model", "must give a Fact for “means”"),
    ('= control("Shrinkage", main=True)', "= 0.3", r"shrink needs a control.*default=0.3"),
    ("of=[train]", "of=train", "needs its functions in a list"),
    ("shrink", "size", "Links already use “size”"),
    ("working, marks,", "marks, working,", "averaged must give its working as a list of Blocks"),
    ("[question]", "question", "averaged must give its questions as a list"),
    ('f"This is the mean of {tag}."', '("It is ", tag)', "must give its sentence as text"),
    ("vec(mean.value)", "mean.value", r"takes its values as text, such as num\(x\)"),
    (", self.problem.names)", ")", "needs facts with a list of names"),
]


def film_and_report(source, folder):
    (file := folder / "page.py").write_text(source, "utf-8")
    page = replace(runpy.run_path(str(file), run_name=__name__)["page"], name="nearest_mean")
    scene = Scene.of(page)
    result = run(page, scene.data, scene.settings)
    return render(result, scene.settings), report(result, scene.settings, [], {})


def test_the_page_is_one_short_file_that_films_and_reports(tmp_path):
    film, document = film_and_report(SOURCE, tmp_path)
    assert SOURCE.count("\n") <= 60
    assert film.count == len(document["steps"]) == 3
    assert document["steps"][1]["numbers"]["mean"] == document["model"]["means"][1]


@pytest.mark.parametrize(("right", "wrong", "message"), MISTAKES)
def test_a_mistake_is_named(tmp_path, right, wrong, message):
    assert right in SOURCE
    with pytest.raises(Exception, match=message):
        film_and_report(SOURCE.replace(right, wrong), tmp_path)


def test_the_file_alone_adds_the_page_to_a_checkout(tmp_path):
    for folder in ("algorithms", "chalkstep", "sample_data"):
        # Without the links, as Git for Windows leaves a checkout.
        links = shutil.ignore_patterns("algorithms", "sample_data")
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=links)
    shutil.copy(ROOT / "cli.py", tmp_path)
    (tmp_path / PATH).parent.mkdir()

    def trace(source):
        (tmp_path / PATH).write_text(source, "utf-8")
        command = [sys.executable, "cli.py", "trace", "nearest_mean", "iris"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    means = json.loads(trace(SOURCE).stdout)["model"]["means"]
    assert means[0] == pytest.approx([5.006, 3.428, 1.462, 0.246])
    assert "must end with `page = Page(…)`" in trace(SOURCE.replace("page = ", "")).stderr
    assert "with no pseudocode" in trace(SOURCE.replace("  #: ", "  # ")).stderr
    assert trace(f"from __future__ import annotations\n{SOURCE}").returncode == 0
