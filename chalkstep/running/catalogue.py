"""Every page, in the order of the course."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import cache
from importlib import import_module
from importlib.resources import files

from chalkstep.contract.page import VIEWS, Page
from chalkstep.inputs.dataset import BadInput, excerpt

FOLDERS = {one.name for one in files(VIEWS).iterdir() if (one / "page.py").is_file()}


@cache
def _loaded(name: str) -> Page:
    page = getattr(import_module(f"{VIEWS}.{name}.page"), "page", None)
    if not isinstance(page, Page):
        raise LookupError(f"views/{name}/page.py must end with `page = Page(…)`.")
    return replace(page, name=name, short_title=page.short_title or page.title)


class Catalogue(Mapping[str, Page]):
    """The pages by name. Each is imported when it is first wanted, since importing them all takes a
    browser half a second. The user's `own` come last."""

    def __init__(self) -> None:
        self.own: dict[str, Page] = {}
        self._guest: ContextVar[Page | None] = ContextVar("guest", default=None)

    @contextmanager
    def including(self, page: Page) -> Iterator[None]:
        """Adds a page for the caller alone, as a notebook's cells may each have a `train`."""
        token = self._guest.set(page if page.is_own else None)
        try:
            yield
        finally:
            self._guest.reset(token)

    @property
    def _added(self) -> Mapping[str, Page]:
        guest = self._guest.get()
        return self.own | {guest.name: guest} if guest else self.own

    def __getitem__(self, name: str) -> Page:
        return _loaded(name) if name in FOLDERS else self._added[name]

    def __iter__(self) -> Iterator[str]:
        yield from sorted(FOLDERS, key=lambda name: (self[name].order, name))
        yield from self._added

    def __len__(self) -> int:
        return len(FOLDERS) + len(self._added)


PAGES = Catalogue()
ADDED_BY_ITS_OWNER = (
    "If it is somebody's own algorithm, it is only where they have added it with --page."
)


def page_named(name: str) -> Page:
    if name not in PAGES:
        raise BadInput(f"There is no page called {excerpt(name)} here. {ADDED_BY_ITS_OWNER}")
    return PAGES[name]
