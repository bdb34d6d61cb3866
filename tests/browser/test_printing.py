"""Keys and worksheets, printed to PDF."""

import re
import subprocess
import sys

import pytest

from chalkstep.exports.solution import solution
from chalkstep.running.catalogue import PAGES
from tests.support.scenes import ROOT, run_of, scene_of


@pytest.fixture(scope="module")
def pages_of(browser):
    tab = browser.new_page()

    def pages_of(page, query):
        tab.set_content(solution(run_of(page, query), scene_of(page, query).settings, "html"))
        tab.evaluate("document.fonts.ready")
        # Letter is shorter than A4.
        return len(re.findall(rb"/Type /Page\b", tab.pdf(format="Letter")))

    yield pages_of
    tab.close()


def test_the_weather_tree_s_key_fits_three_pages(pages_of):
    assert 1 <= pages_of("decision_tree", "data=weather") <= 3


@pytest.mark.parametrize("page", PAGES)
def test_no_key_of_an_example_or_a_preset_passes_six_pages(page, pages_of):
    scenes = {"example": "", **PAGES[page].texts.presets}
    counts = {name: pages_of(page, query) for name, query in scenes.items()}
    assert {name: count for name, count in counts.items() if not 1 <= count <= 6} == {}


@pytest.mark.parametrize("page", ["knn", "gaussian_mixture"])
def test_a_variant_from_a_table_with_long_names_fits_one_page(browser, page, tmp_path):
    flags = ["--data", "penguins", "--variants", "2", "--set", "seed=5"]
    command = [sys.executable, "cli.py", "worksheet", page, *flags, "--output", tmp_path / "paper"]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    with browser.new_page() as tab:
        tab.set_content((tmp_path / "paper/questions.html").read_text("utf-8"))
        assert len(re.findall(rb"/Type /Page\b", tab.pdf(format="Letter"))) == 2
