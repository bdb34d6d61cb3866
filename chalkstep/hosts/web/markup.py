"""The navigation, and the home page: a map of the course, and a glossary."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from html import escape

from chalkstep.contract.page import Page, Unit
from chalkstep.engine.films import successful_run
from chalkstep.engine.offline import data_url
from chalkstep.figures.figure import STAGE, Options, figure
from chalkstep.figures.svg import svg
from chalkstep.inputs.dataset import BadInput
from chalkstep.running.catalogue import ADDED_BY_ITS_OWNER, PAGES
from chalkstep.running.glossary import terms
from chalkstep.running.scene import Scene

UNITS: Mapping[Unit, str] = {
    "own": "This course’s own algorithms",
    "learning": "1 · Five ways to learn from examples",
    "judging": "2 · How good is it, and how sure?",
    "deeper": "3 · Deeper, and without labels",
}
IN_THE_BAR: Unit = "learning"
CARD = 440
MISSING = """<!doctype html>
<html lang="en" style="color-scheme: light dark; font: 18px system-ui">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>No such page · Chalkstep</title>
<main style="max-width: 36em; margin: 4em auto"><h1>{said}</h1><p>{why}</p>{more}</main>
</html>
"""


def title_of(page: Page | None) -> str:
    return f"{page.title} · Chalkstep" if page else "Chalkstep"


@cache
def navigation(here: Page | None) -> str:
    """Returns the bar of the core pages, and a menu of them all. The open page is the heading, and
    no link, because following it would drop the query from the address."""

    def in_bar(page: Page) -> str:
        if page is here:
            return f'<h1 aria-current="page">{escape(page.short_title)}</h1>'
        return _anchor(page.name, page.short_title)

    def in_menu(unit: Unit) -> str:
        links = (_anchor(page.name, page.title) for page in _pages_of(unit) if page is not here)
        hidden = " hidden" if unit == IN_THE_BAR else ""
        return f"<div{hidden}><small>{UNITS[unit]}</small>{''.join(links)}</div>"

    to_home = _anchor("./", "Home") + _anchor("./#glossary", "Glossary") if here else ""
    bar = [page for page in PAGES.values() if page.unit == IN_THE_BAR or page is here]
    return (
        f'<nav class="cs-navigation" aria-label="Pages">{_anchor("./", "Chalkstep")}'
        f"{''.join(map(in_bar, bar))}"
        '<button type="button" popovertarget="cs-topics"><span>More topics</span></button>'
        f'<div id="cs-topics" popover>{"".join(map(in_menu, filter(_pages_of, UNITS)))}'
        f'<footer>{to_home}<button type="button" data-switches-theme>Light or dark</button>'
        "</footer></div></nav>"
    )


def home(address_of: Callable[[str], str], lessons: Mapping[str, str] | None = None) -> str:
    """Returns the home page's HTML.

    `address_of` gives the address of one of the player's files. `lessons` has the title of each of
    a course's own lessons, by its link.
    """
    units = (
        f'<section><h2>{title}</h2><div class="cs-cards">'
        f"{''.join(_card(page, address_of) for page in _pages_of(unit))}</div></section>"
        for unit, title in UNITS.items()
        if _pages_of(unit)
    )
    return (
        '<div class="cs-home"><h1>Machine learning, one step at a time</h1>'
        "<p>Draw some points or bring a table. Step forwards and backwards through an algorithm, "
        "with the picture, the reason and the arithmetic of each step. Then send the link.</p>"
        f"{_course(lessons) if lessons else ''}{''.join(units)}"
        f"{_glossary()}</div>"
    )


def _pages_of(unit: Unit) -> list[Page]:
    return [page for page in PAGES.values() if page.unit == unit]


def _course(lessons: Mapping[str, str]) -> str:
    items = "".join(f"<li>{_anchor(link, title)}</li>" for link, title in lessons.items())
    return f'<h2>This course’s lessons</h2><ol class="cs-course">{items}</ol>'


def _card(page: Page, address_of: Callable[[str], str]) -> str:
    lessons = "".join(
        _anchor(f"{page.name}?lesson={name}", f"Lesson: {lesson.title}")
        for name, lesson in page.texts.lessons.items()
    )
    return (
        '<article class="cs-card">'
        f'<div class="cs-picture">{_pictures(page, address_of)}</div>'
        f"<h3>{_anchor(page.name, page.title)}</h3><p>{escape(page.teaches)}</p>"
        f"{lessons}</article>"
    )


def _pictures(page: Page, address_of: Callable[[str], str]) -> str:
    """Returns a card's picture in each theme. A browser fetches only the one that is shown."""
    if page.is_own:
        return f'<img src="{_drawn(page)}" alt="" width="{CARD}" height="{CARD}">'
    return "".join(
        f'<img class="cs-in-{theme}" src="{address_of(f"cards/{page.name}_{theme}.webp")}" '
        f'alt="" width="{CARD}" height="{CARD}" loading="lazy">'
        for theme in ("light", "dark")
    )


@cache
def _drawn(page: Page) -> str:
    """Returns the address of a picture of the page's example, or of a blank if that cannot run."""
    scene, drawing = Scene.of(page), '<svg xmlns="http://www.w3.org/2000/svg"/>'
    with suppress(BadInput):
        run, options = successful_run(scene), Options(width=CARD, height=CARD, alone=True)
        drawing = svg(figure(run, scene.settings, run.trace.count - 1, STAGE, options))
    return data_url("image/svg+xml", drawing.encode())


def missing_page(name: str) -> str:
    """Returns the whole HTML page for an address that is no page of this app or site."""
    which = f"page called “{escape(name)}”" if name else "such page"
    to_home = f"<p>{_anchor('./', 'See the pages that are here')}</p>" if name else ""
    return MISSING.format(said=f"There is no {which} here", why=ADDED_BY_ITS_OWNER, more=to_home)


def _glossary() -> str:
    entries = (
        f"<div><dt>{_anchor(term.link, term.name)}{_also(term.other_names)}</dt>"
        f"<dd>{escape(term.meaning)}</dd></div>"
        for term in terms()
    )
    return (
        '<h2 id="glossary">Glossary</h2>'
        '<label class="cs-search">Search the glossary<input type="search"></label>'
        f'<dl class="cs-glossary">{"".join(entries)}</dl>'
    )


def _also(names: Sequence[str]) -> str:
    return f" <span>({escape(', '.join(names))})</span>" if names else ""


def _anchor(address: str, label: str) -> str:
    return f'<a href="{escape(address)}">{escape(label)}</a>'
