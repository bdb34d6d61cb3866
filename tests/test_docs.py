import re

import pytest

from docs.reference import updated_pages
from tests.support.scenes import ROOT

MANUAL = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_generated_tables_are_up_to_date():
    stale = [path.name for path, text in updated_pages().items() if path.read_text("utf-8") != text]
    assert stale == [], "Run `python -m docs.reference`."


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_links_between_the_docs_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors_in(target), f"{target.name} has no #{anchor}"
