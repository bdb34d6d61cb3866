"""The home page: a map of the course, and a glossary."""

from html import escape

import streamlit as st

from chalkstep.views.catalogue import PAGES
from chalkstep.views.core.page import Page
from chalkstep.views.glossary import matching

from . import assets
from .frame import page_top
from .links import anchor, with_links

CORE = ("decision_tree", "gradient_descent", "perceptron", "svm", "knn")
JUDGING = ("evaluation", "naive_bayes", "probability")
UNITS = {
    "1 · Five ways to learn from examples": CORE,
    "2 · How good is it, and how sure?": JUDGING,
    "3 · Deeper, and without labels": [name for name in PAGES if name not in (*CORE, *JUDGING)],
}


def home_page() -> None:
    page_top(None)
    with st.container(key="home"):
        st.title("Machine learning, one step at a time", anchor=False)
        st.markdown(
            "Draw some points or bring a table. Step forwards and backwards through an algorithm, "
            "with the picture, the reason and the arithmetic of each step. Then send the link."
        )
        with_links(f'<div class="cs-units">{"".join(map(_unit, UNITS))}</div>', "units")
        _glossary()


def _unit(title: str) -> str:
    cards = "".join(_card(PAGES[name]) for name in UNITS[title])
    return f'<section><h2>{title}</h2><div class="cs-cards">{cards}</div></section>'


def _card(page: Page) -> str:
    picture, lesson = f"{assets.folder()}cards/{page.name}", page.lesson
    return (
        '<article class="cs-card">'
        f'<picture><source srcset="{picture}_dark.webp" media="(prefers-color-scheme: dark)">'
        f'<img src="{picture}_light.webp" alt="" width="440" height="440"></picture>'
        f"<h3>{anchor(page.name, page.title)}</h3><p>{escape(page.teaches)}</p>"
        f"{anchor(f'{page.name}?lesson={page.name}', f'Lesson: {lesson.title}') if lesson else ''}"
        "</article>"
    )


@st.fragment
def _glossary() -> None:
    st.header("Glossary", anchor=False)
    terms = matching(st.text_input("Search the glossary", type="search", live=True, width=380))
    if not terms:
        st.caption("No term matches.")
    entries = (
        f"<div><dt>{anchor(term.link, term.name)}</dt><dd>{escape(term.meaning)}</dd></div>"
        for term in terms
    )
    with_links(f'<dl class="cs-glossary">{"".join(entries)}</dl>', "glossary")
