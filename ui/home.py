"""The home page: a card for each algorithm."""

import streamlit as st

from views.catalogue import VIEWS
from views.core.view import View

from . import assets
from .frame import page_top
from .lessons import built_in
from .session import current


def home_page() -> None:
    page_top(None)
    current().page = ""
    with st.container(key="home"):
        st.title("Machine learning, one step at a time", anchor=False)
        st.markdown(
            "Draw some points or bring a table. Step forwards and backwards through an algorithm, "
            "with the picture, the reason and the arithmetic of each step. Then send the link."
        )
        with st.container(key="cards", horizontal=True):
            for view in VIEWS.values():
                _card(view)


def _card(view: type[View]) -> None:
    page, picture = f"pages/{view.name}.py", f"{assets.player_url()}cards/{view.name}"
    with st.container(key=f"card_{view.name}", gap=None):
        st.html(
            f'<picture><source srcset="{picture}_dark.webp" media="(prefers-color-scheme: dark)">'
            f'<img src="{picture}_light.webp" alt="" width="440" height="440"></picture>'
        )
        st.page_link(page, label=f"**{view.title}**")
        st.markdown(view.teaches)
        if lesson := built_in().get(view.name):
            with st.container(key=f"lesson_{view.name}"):
                label = f"Lesson: {lesson.title}"
                st.page_link(page, label=label, query_params={"lesson": view.name})
