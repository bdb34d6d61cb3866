"""What surrounds every page: the navigation, the controls, and the player between them."""

from functools import cache
from pathlib import Path
from urllib.parse import urlencode

import streamlit as st

from chalkstep.views.catalogue import VIEWS
from chalkstep.views.core.view import View

from . import assets, memory
from .controls import plain, settings_panel
from .data_panel import data_panel
from .films import whole_film
from .links import HOME, anchor, with_links
from .session import Session, current
from .stage import stage
from .thumbnails import thumbnail_styles

IDEAS = Path(__file__).parents[2] / "views" / "ideas"
IN_THE_BAR = 5

memory.tune()


def page_top(view: type[View] | None) -> None:
    title = f"{view.title} · Chalkstep" if view else "Chalkstep"
    st.set_page_config(title, assets.read("icon.svg"), layout="wide")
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


def algorithm_page(view: type[View]) -> None:
    page_top(view)
    session = current()
    if session.page != view.name:
        pairs = [
            (name, value) for name in st.query_params for value in st.query_params.get_all(name)
        ]
        session.enter(view, urlencode(pairs, safe=",@"))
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
            if view.uses_data:
                data_panel(session)
            settings_panel(session, film)
    if idea := _idea(view.name):
        st.markdown(idea, anchors=False)


@cache
def _styles() -> str:
    return f"<style>{' '.join(assets.read('page.css').split())}{thumbnail_styles()}</style>"


@cache
def _idea(page: str) -> str:
    path = IDEAS / f"{page}.md"
    return f"### The idea\n\n{path.read_text(encoding='utf-8')}" if path.exists() else ""


def _bad_link(session: Session) -> None:
    def dismiss() -> None:
        session.bad_link = ""

    with st.container(key="bad_link"):
        st.error(f"**This link cannot be opened.**\n\n{plain(session.bad_link)}")
        st.button("Open the page without it", on_click=dismiss, type="primary")
