import re

import pytest

from chalkstep.running.catalogue import PAGES
from tests.support.scenes import ROOT

DOCS = ROOT / "docs"


@pytest.mark.parametrize("page", PAGES)
def test_every_setting_is_documented(page):
    shared, *sections = (DOCS / "settings.md").read_text("utf-8").split("\n## ")
    (section,) = (text for text in sections if text.startswith(f"`{page}`"))
    assert [s.name for s in PAGES[page].declared if f"`{s.name}`" not in shared + section] == []


def test_links_between_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *DOCS.glob("*.md")]:
        targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))
        assert [target for target in targets if not (page.parent / target).exists()] == []
