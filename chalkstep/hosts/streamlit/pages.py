"""The app's pages. Each has the navigation bar, and under it the home page or the player."""

from functools import cache, partial

import streamlit as st

from chalkstep.contract.page import Page
from chalkstep.engine import bundle
from chalkstep.running.catalogue import PAGES

from ..web import markup
from ..web.files import linked, read
from . import assets, network


def show_current() -> None:
    """Tells Streamlit of every page in the catalogue, and shows the one that the address names."""
    home = st.Page(_home_page, title="Chalkstep", default=True)
    others = [
        st.Page(partial(_algorithm_page, name), title=page.title, url_path=name)
        for name, page in PAGES.items()
    ]
    # Chalkstep draws its own navigation bar, which the static site shares.
    st.navigation([home, *others], position="hidden").run()


def _home_page() -> None:
    _page_top(None)
    _show(markup.home(lambda name: assets.folder() + name), "home")


def _algorithm_page(name: str) -> None:
    page = PAGES[name]
    _page_top(page)
    player = st.components.v2.component(
        "chalkstep", js=linked("streamlit/loader.js"), isolate_styles=False
    )
    hostname = network.hostname_to_share(st.context.headers, st.context.ip_address)
    player(key="player", data={"page": name, "folder": assets.folder(), "hostname": hostname})


def _page_top(page: Page | None) -> None:
    st.set_page_config(markup.title_of(page), _icon(), layout="wide")
    # As Markdown, which the browser has at once; it would have to fetch the code for st.html.
    st.markdown(_styles(), unsafe_allow_html=True)
    _show(markup.navigation(page), "navigation")


def _show(html: str, key: str) -> None:
    """As one element, however many links it holds: elements are most of the cost of a visit."""
    component = st.components.v2.component(
        "chalkstep_links", js=linked("streamlit/links.js"), isolate_styles=False
    )
    component(key=key, data={"markup": html})


@cache
def _styles() -> str:
    rules = read("web/markup.css") + read("streamlit/page.css")
    return f"<style>{' '.join(rules.split())}</style>"


@cache
def _icon() -> str:
    return bundle.read("icon.svg")
