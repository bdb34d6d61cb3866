"""The app's pages. Each has the navigation bar, and under it the home page or the player."""

from functools import cache, partial

import streamlit as st

from chalkstep.contract.page import Page
from chalkstep.engine import bundle
from chalkstep.running.catalogue import PAGES

from ..web import markup
from ..web.files import linked, read
from . import assets, network

STYLESHEETS = ("web/markup.css", "streamlit/page.css", "streamlit/internals.css")


def show_current() -> None:
    """Tells Streamlit of every page in the catalogue, and shows the one that the address names."""
    home = st.Page(partial(_show_page, None), title="Chalkstep", default=True)
    others = [
        st.Page(partial(_show_page, page), title=page.title, url_path=name)
        for name, page in PAGES.items()
    ]
    # Chalkstep draws its own navigation bar, which the static site shares.
    st.navigation([home, *others], position="hidden").run()


def _show_page(page: Page | None) -> None:
    """Shows an algorithm's page or, for None, the home page."""
    st.set_page_config(markup.title_of(page), _icon(), layout="wide")
    with st.container(key="page", gap=None):
        # The browser already has the code for Markdown, but would have to fetch that for st.html.
        st.markdown(_styles(), unsafe_allow_html=True)
        _show_markup(markup.navigation(page), "navigation")
        if page:
            _show_player(page)
        else:
            _show_markup(markup.home(lambda name: assets.folder() + name), "home")


def _show_player(page: Page) -> None:
    player = st.components.v2.component(
        "chalkstep", js=linked("streamlit/loader.js"), isolate_styles=False
    )
    hostname = network.hostname_to_share(st.context.headers, st.context.ip_address)
    player(key="player", data={"page": page.name, "folder": assets.folder(), "hostname": hostname})


def _show_markup(html: str, key: str) -> None:
    """Shows HTML as a single element, because elements are most of what a visit costs."""
    component = st.components.v2.component(
        "chalkstep_links", js=linked("streamlit/links.js"), isolate_styles=False
    )
    component(key=key, data={"markup": html})


@cache
def _styles() -> str:
    rules = "".join(map(read, STYLESHEETS))
    return f"<style>{' '.join(rules.split())}</style>"


@cache
def _icon() -> str:
    return bundle.read("icon.svg")
