"""The home page: a map of the course, and a glossary."""

from html import escape

import streamlit as st

from views.catalogue import VIEWS
from views.core.view import View
from views.glossary import matching

from . import assets
from .frame import page_top
from .lessons import built_in
from .session import current

CORE = ("decision_tree", "gradient_descent", "perceptron", "svm", "knn")
JUDGING = ("evaluation", "naive_bayes", "probability")
FURTHER = tuple(name for name in VIEWS if name not in (*CORE, *JUDGING))


def home_page() -> None:
    page_top(None)
    current().page = ""
    with st.container(key="home"):
        st.title("Machine learning, one step at a time", anchor=False)
        st.markdown(
            "Draw some points or bring a table. Step forwards and backwards through an algorithm, "
            "with the picture, the reason and the arithmetic of each step. Then send the link."
        )
        _unit("1 · Five ways to learn from examples", CORE)
        left, right = st.columns(2, gap="medium")
        with left:
            _unit("2 · How good is it, and how sure?", JUDGING)
        with right:
            _unit("3 · Deeper, and without labels", FURTHER)
        _glossary()


def _unit(title: str, pages: tuple[str, ...]) -> None:
    st.header(title, anchor=False)
    with st.container(key=f"cards_{pages[0]}", horizontal=True):
        for name in pages:
            _card(VIEWS[name])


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


@st.fragment
def _glossary() -> None:
    st.header("Glossary", anchor=False)
    terms = matching(st.text_input("Search the glossary", type="search", live=True, width=380))
    if not terms:
        st.caption("No term matches.")
    # One element: a widget for each term would take the browser seconds to build.
    entries = (
        (
            "<div><dt><a "
            f'href="{escape(term.link)}">{escape(term.name)}</a></dt><dd>{escape(term.meaning)}</dd></div>'
        )
        for term in terms
    )
    st.html(f'<dl class="cs-glossary">{"".join(entries)}</dl>')
