import os
import re
import shutil
import subprocess

import numpy as np
import pytest

from tests.support import run_of, scene_of, table
from tests.test_conformance import SCENES, ends_of
from views.exports.script import script
from views.exports.solution import solution

HOSTILE = [
    "<img src=x onerror=alert(1)>",
    "**a** | [b](c)",
    "$x_1$ 50% \\input{x} #&~^",
    "=1+1 '\"\n東京 é",
]
HOSTILE_DATA = table([(n, n * n % 7, HOSTILE[n // 2]) for n in range(8)], HOSTILE[1:])


def written(page, query, form, data=None):
    return solution(ends_of(run_of(page, query, data)), scene_of(page, query, data).settings, form)


def test_markdown_has_the_screens_numbers():
    text = written("decision_tree", "data=weather", "markdown")
    assert "| **outlook ✓** | **0.694** | **0.247** |" in text
    assert r"{0.940} - {0.694} = {0.247}" in text
    assert text.count("## Step") == 30
    assert "Click" not in text


def test_a_long_run_marks_what_it_leaves_out():
    assert re.search(
        r"Steps 25 to [\d,]+ are left out", written("perceptron", "data=xor", "markdown")
    )


@pytest.mark.parametrize("page", ["decision_tree", "knn", "perceptron"])
def test_users_text_stays_text_in_markdown(page):
    text = written(page, "", "markdown", HOSTILE_DATA)
    assert not any(raw in text for raw in ("<img", "**a**", "[b](c)", "$x_1$"))
    assert r"\*\*a\*\* \| \[b\](c)" in text


def test_the_latex_of_every_built_in_scene_compiles(tmp_path):
    if not shutil.which("pdflatex"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("pdflatex is not installed")
    own = [written(*scene.values, "latex") for scene in SCENES]
    assert {code for text in own for code in re.findall(r"\\glyph\{(\w+)\}", text)} == set()
    hostile = [written(page, "", "latex", HOSTILE_DATA) for page in ("decision_tree", "knn", "svm")]
    preamble = own[0].split(r"\begin{document}")[0]
    bodies = [
        text.removeprefix(preamble + r"\begin{document}").replace(r"\end{document}", "")
        for text in own + hostile
    ]
    (tmp_path / "all.tex").write_text(
        preamble + r"\begin{document}" + "".join(bodies) + r"\end{document}", encoding="utf-8"
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "all"],
        cwd=tmp_path,
        capture_output=True,
    )
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-1500:]


def predictions_of(source, capsys):
    exec(source, variables := {})
    assert capsys.readouterr().out
    return variables["predictions"]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("page", "query"),
    [
        ("decision_tree", "data=iris&criterion=gini"),
        ("decision_tree", "data=wave&max_depth=3"),
        ("gradient_descent", "data=cars"),
        ("gradient_descent", "data=wave&degree=3&scale=standardise&penalty=l2"),
        ("gradient_descent", "data=study_hours"),
        ("perceptron", "data=moons&epochs=5"),
        ("perceptron", "data=circles&extra=squares&variant=averaged"),
        ("svm", "data=moons&C=10&test=0.2"),
        ("svm", "data=iris&kernel=linear&scale=standardise"),
        ("knn", "data=moons&noise=0.5&metric=manhattan&stretch=2"),
        ("knn", "data=wave&size=20&k=3&weighting=distance"),
    ],
)
def test_the_script_predicts_as_the_page_does(page, query, capsys):
    result = run_of(page, query)
    theirs = predictions_of(script(result), capsys)
    ours = result.view.predict(result.trace.last.model, result.problem.X)
    if result.problem.classes:
        assert theirs.tolist() == np.array(result.problem.classes)[ours].tolist()
    else:
        assert theirs == pytest.approx(ours, abs=1e-2)


def test_users_text_stays_text_in_the_script(capsys):
    assert set(predictions_of(script(run_of("knn", "k=1", HOSTILE_DATA)), capsys)) == set(HOSTILE)


def test_there_is_no_script_for_a_model_that_scikit_learn_lacks():
    assert script(run_of("decision_tree", "data=weather")) is None
