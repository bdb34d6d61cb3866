"""What surrounds the player on every page: the navigation above it, and the idea below."""

from functools import cache

import streamlit as st

from chalkstep.engine import bundle
from chalkstep.views.catalogue import PAGES
from chalkstep.views.core.page import Page

from . import assets, network
from .links import HOME, anchor, with_links

IN_THE_BAR = 5


def page_top(page: Page | None) -> None:
    title = f"{page.title} · Chalkstep" if page else "Chalkstep"
    st.set_page_config(title, _icon(), layout="wide")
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


def algorithm_page(name: str) -> None:
    page = PAGES[name]
    page_top(page)
    player = st.components.v2.component(
        "chalkstep", js=assets.inlined("loader.js"), isolate_styles=False
    )
    hostname = network.hostname_to_share(st.context.headers, st.context.ip_address)
    player(key="player", data={"page": name, "folder": assets.folder(), "hostname": hostname})
    if page.idea:
        st.markdown(f"### The idea\n\n{page.idea}", anchors=False)


@cache
def _styles() -> str:
    return f"<style>{' '.join(assets.inlined('page.css').split())}</style>"


@cache
def _icon() -> str:
    return bundle.read("icon.svg")
