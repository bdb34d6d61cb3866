import json
import re
import shutil
import subprocess
import sys

import pytest

from chalkstep.running.catalogue import PAGES
from tests.support.scenes import ROOT

DOCS = ROOT / "docs"


def test_the_example_algorithm_runs(tmp_path):
    for folder in ("algorithms", "chalkstep", "sample_data"):
        # Without the links, as Git for Windows leaves a checkout.
        links = shutil.ignore_patterns("algorithms", "sample_data")
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=links)
    shutil.copy(ROOT / "cli.py", tmp_path)
    files = re.findall(
        r"```python\n# (\S+)\n(.*?)```", (DOCS / "add-an-algorithm.md").read_text("utf-8"), re.S
    )
    for name, source in files:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(source, "utf-8")
    check = (
        "import sys; from chalkstep.running.scene import Scene;"
        "from chalkstep.engine.films import whole_film;"
        "from chalkstep.running.catalogue import PAGES;"
        "assert whole_film(Scene.of(PAGES['nearest_mean'])).count == 3;"
        "sys.argv[1:] = ['trace', 'nearest_mean', 'iris']; import cli"
    )
    done = subprocess.run(
        [sys.executable, "-c", check], cwd=tmp_path, capture_output=True, check=True
    )
    assert len(files) == 3
    assert json.loads(done.stdout)["model"]["means"][0] == pytest.approx(
        [5.006, 3.428, 1.462, 0.246]
    )


@pytest.mark.parametrize("page", PAGES)
def test_every_setting_is_documented(page):
    shared, *sections = (DOCS / "settings.md").read_text("utf-8").split("\n## ")
    (section,) = (text for text in sections if text.startswith(f"`{page}`"))
    assert [s.name for s in PAGES[page].declared if f"`{s.name}`" not in shared + section] == []


def test_links_between_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *DOCS.glob("*.md")]:
        targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))
        assert [target for target in targets if not (page.parent / target).exists()] == []
