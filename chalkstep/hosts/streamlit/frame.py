"""What surrounds every page: the navigation, the controls, and the player between them."""

from functools import cache
from urllib.parse import urlencode

import streamlit as st

from chalkstep.views.catalogue import PAGES
from chalkstep.views.core.page import Page

from . import assets, memory
from .controls import plain, settings_panel
from .data_panel import data_panel
from .films import whole_film
from .links import HOME, anchor, with_links
from .session import Session, current
from .stage import stage
from .thumbnails import thumbnail_styles

IN_THE_BAR = 5

memory.tune()


def page_top(page: Page | None) -> None:
    title = f"{page.title} · Chalkstep" if page else "Chalkstep"
    st.set_page_config(title, assets.read("icon.svg"), layout="wide")
    # As Markdown, which the browser has at once; it would have to fetch the code for st.html.
    st.markdown(_styles(), unsafe_allow_html=True)
    with_links(_navigation(page), "navigation")


@cache
def _navigation(here: Page | None) -> str:
    def item(page: Page, label: str) -> str:
        # The open page is no link: following it would empty the address bar.
        current = f'<span aria-current="page">{label}</span>'
        return current if page is here else anchor(page.name, label)

    pages = list(PAGES.values())
    bar = [page for place, page in enumerate(pages) if place < IN_THE_BAR or page is here]
    return (
        f'<nav class="cs-navigation" aria-label="Pages">{anchor(HOME, "Chalkstep")}'
        f"{''.join(item(page, page.short_title) for page in bar)}"
        '<button type="button" popovertarget="cs-topics">More topics</button>'
        f'<div id="cs-topics" popover>{"".join(item(v, v.title) for v in pages[IN_THE_BAR:])}</div>'
        "</nav>"
    )


def algorithm_page(page_name: str) -> None:
    page = PAGES[page_name]
    page_top(page)
    session = current()
    if session.page != page.name:
        pairs = [
            (name, value) for name in st.query_params for value in st.query_params.get_all(name)
        ]
        session.enter(page, urlencode(pairs, safe=",@"))
    if session.bad_link:
        _bad_link(session)
        return
    session.controls_stale = False
    # page.css lays the page out: rows and columns would each be one more element to send.
    # With a height, which page.css overrules, a container holds its place even while it is empty.
    controls = st.container(key="controls", height=1, border=False)
    stage()
    if not session.awaited:
        film = whole_film(session.scene)
        with controls:
            if page.uses_data:
                data_panel(session)
            settings_panel(session, film)
    if page.idea:
        st.markdown(f"### The idea\n\n{page.idea}", anchors=False)


@cache
def _styles() -> str:
    return f"<style>{' '.join(assets.read('page.css').split())}{thumbnail_styles()}</style>"


def _bad_link(session: Session) -> None:
    def dismiss() -> None:
        session.bad_link = ""

    with st.container(key="bad_link"):
        st.error(f"**This link cannot be opened.**\n\n{plain(session.bad_link)}")
        st.button("Open the page without it", on_click=dismiss, type="primary")
