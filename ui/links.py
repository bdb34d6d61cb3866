"""Links between pages that keep the session, and so the user's drawing.

However many links it holds, a piece of markup is one element. Each `st.page_link` would be another,
and elements are most of the cost of a visit.
"""

from html import escape
from urllib.parse import parse_qsl

import streamlit as st

from views.catalogue import VIEWS

from . import assets

HOME = "./"


def anchor(address: str, label: str) -> str:
    return f'<a href="{escape(address)}">{escape(label)}</a>'


def with_links(markup: str, key: str) -> None:
    """Shows the product's own markup, and goes to the page of a link that is clicked in it."""
    component = st.components.v2.component(
        "chalkstep_links", js=assets.read("links.js"), isolate_styles=False
    )
    shown = component(key=key, data={"markup": markup}, on_followed_change=lambda: None)
    if shown.followed:
        page, _, query = shown.followed.partition("?")
        script = f"pages/{page}.py" if page in VIEWS else "app.py"
        st.switch_page(script, query_params=parse_qsl(query))
