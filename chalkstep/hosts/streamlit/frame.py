"""What surrounds the player on every page: the navigation above it, and the idea below."""

from functools import cache

import streamlit as st

from chalkstep.engine import bundle
from chalkstep.views.catalogue import VIEWS
from chalkstep.views.core.view import View

from . import assets
from .links import HOME, anchor, with_links

IN_THE_BAR = 5


def page_top(view: type[View] | None) -> None:
    title = f"{view.title} · Chalkstep" if view else "Chalkstep"
    st.set_page_config(title, _icon(), layout="wide")
    # As Markdown, which the browser has at once; it would have to fetch the code for st.html.
    st.markdown(_styles(), unsafe_allow_html=True)
    with_links(_navigation(view), "navigation")


@cache
def _navigation(here: type[View] | None) -> str:
    def item(view: type[View], label: str) -> str:
        # The open page is no link: following it would empty the address bar.
        current = f'<span aria-current="page">{label}</span>'
        return current if view is here else anchor(view.name, label)

    views = list(VIEWS.values())
    bar = [view for place, view in enumerate(views) if place < IN_THE_BAR or view is here]
    return (
        f'<nav class="cs-navigation" aria-label="Pages">{anchor(HOME, "Chalkstep")}'
        f"{''.join(item(view, view.short_title) for view in bar)}"
        '<button type="button" popovertarget="cs-topics">More topics</button>'
        f'<div id="cs-topics" popover>{"".join(item(v, v.title) for v in views[IN_THE_BAR:])}</div>'
        "</nav>"
    )


def algorithm_page(name: str) -> None:
    view = VIEWS[name]
    page_top(view)
    player = st.components.v2.component(
        "chalkstep", js=assets.inlined("loader.js"), isolate_styles=False
    )
    player(key="player", data={"page": name, "folder": assets.folder(), "hostname": ""})
    if view.idea:
        st.markdown(f"### The idea\n\n{view.idea}", anchors=False)


@cache
def _styles() -> str:
    return f"<style>{' '.join(assets.inlined('page.css').split())}</style>"


@cache
def _icon() -> str:
    return bundle.read("icon.svg")
