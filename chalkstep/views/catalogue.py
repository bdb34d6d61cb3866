"""Every page, in the order of the course."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from importlib.resources import files

from chalkstep.inputs.dataset import BadInput, excerpt

from .core.page import Page

FOLDERS = {one.name for one in files(__package__).iterdir() if (one / "page.py").is_file()} - {
    "core"
}


@cache
def _loaded(name: str) -> Page:
    module = import_module(f"{__package__}.{name}.page").__name__
    (page,) = (one for one in Page.__subclasses__() if one.__module__ == module)
    return page()


class Catalogue(Mapping[str, Page]):
    """A page is imported when it is first wanted: in a browser, all of them take half a second."""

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
