"""What surrounds every page: the navigation, the controls, and the player between them."""

from functools import cache
from pathlib import Path
from urllib.parse import urlencode

import streamlit as st

from views.catalogue import VIEWS
from views.core.view import View

from . import assets
from .controls import plain, settings_panel
from .data_panel import data_panel
from .films import whole_film
from .session import Session, current
from .stage import stage
from .thumbnails import thumbnail_styles

IDEAS = Path(__file__).parent.parent / "views" / "ideas"
IN_THE_BAR = 5


def page_top(view: type[View] | None) -> None:
    title = f"{view.title} · Chalkstep" if view else "Chalkstep"
    st.set_page_config(title, assets.read("icon.svg"), layout="wide")
    # As Markdown, which the browser has at once; it would have to fetch the code for st.html.
    st.markdown(_styles(), unsafe_allow_html=True)
    with st.container(
        key="navigation", horizontal=True, vertical_alignment="center", gap="xxsmall"
    ):
        st.page_link("app.py", label="**Chalkstep**")
        views = list(VIEWS.values())
        for other in views[:IN_THE_BAR]:
            _page_link(other, other.short_title, view)
        if view and view in views[IN_THE_BAR:]:
            _page_link(view, view.short_title, view)
        topics = st.popover(
            "More topics", type="tertiary", key=f"topics_{view and view.name}", on_change="rerun"
        )
        with topics:
            for other in views[IN_THE_BAR:] if topics.open else ():
                _page_link(other, other.title, view)


def _page_link(view: type[View], label: str, open_view: type[View] | None) -> None:
    if view is open_view:
        # Not a link: following it would empty the address bar.
        st.html(f'<span class="cs-here" aria-current="page">{label}</span>', width="content")
    else:
        st.page_link(f"pages/{view.name}.py", label=label)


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
    with st.container(key="page", horizontal=True, wrap=False):
        controls = st.container(key="controls", width=236, gap="xsmall")
        with st.container(key="player"):
            stage()
    if not session.awaited:
        film = whole_film(session.scene)
        with controls:
            if view.uses_data:
                data_panel(session, film.inputs)
            settings_panel(session, film.resolved)
    if idea := _idea(view.name):
        st.container(key="idea").markdown(idea, anchors=False)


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
