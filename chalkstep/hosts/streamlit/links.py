"""Links between pages that do not reload the app.

However many links it holds, a piece of markup is one element. Each `st.page_link` would be another,
and elements are most of the cost of a visit.
"""

from html import escape

import streamlit as st

from . import assets

HOME = "./"


def anchor(address: str, label: str) -> str:
    return f'<a href="{escape(address)}">{escape(label)}</a>'


def with_links(markup: str, key: str) -> None:
    """Shows the product's own markup, which is never a user's text."""
    component = st.components.v2.component(
        "chalkstep_links", js=assets.inlined("links.js"), isolate_styles=False
    )
    component(key=key, data={"markup": markup})
