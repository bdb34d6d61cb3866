"""Every page, in the order of the course."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from importlib import import_module
from importlib.resources import files

from chalkstep.contract.page import Page
from chalkstep.inputs.dataset import BadInput, excerpt

VIEWS = "chalkstep.views"
FOLDERS = {one.name for one in files(VIEWS).iterdir() if (one / "page.py").is_file()}


@cache
def _loaded(name: str) -> Page:
    page = getattr(import_module(f"{VIEWS}.{name}.page"), "page", None)
    if not isinstance(page, Page):
        raise LookupError(f"views/{name}/page.py must end with `page = Page(…)`.")
    return replace(page, name=name, short_title=page.short_title or page.title)


class Catalogue(Mapping[str, Page]):
    """The pages by name. Each is imported when it is first wanted, since importing them all takes a
    browser half a second."""

    def __getitem__(self, name: str) -> Page:
        if name not in FOLDERS:
            raise KeyError(name)
        return _loaded(name)

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(FOLDERS, key=lambda name: (self[name].order, name)))

    def __len__(self) -> int:
        return len(FOLDERS)


PAGES = Catalogue()


def page_named(name: str) -> Page:
    if name not in PAGES:
        raise BadInput(f"There is no page called {excerpt(name)}.")
    return PAGES[name]
