"""Every page, in the order of the course."""

from importlib import import_module
from importlib.resources import files

from chalkstep.inputs.dataset import BadInput, excerpt

from .core.page import Page

for folder in files("chalkstep.views").iterdir():
    # A build may hold compiled files alone.
    if (folder / "page.py").is_file() or (folder / "page.pyc").is_file():
        import_module(f"chalkstep.views.{folder.name}.page")

PAGES: dict[str, Page] = {
    page.name: page() for page in sorted(Page.__subclasses__(), key=lambda page: page.order)
}


def page_named(name: str) -> Page:
    if name not in PAGES:
        raise BadInput(f"There is no page called {excerpt(name)}.")
    return PAGES[name]
