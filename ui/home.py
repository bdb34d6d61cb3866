"""The home page: a card for each algorithm."""

import streamlit as st

from views.catalogue import VIEWS

from .frame import page_top
from .session import current


def home_page() -> None:
    page_top(None)
    current().page = ""
    for view in VIEWS.values():
        st.page_link(f"pages/{view.name}.py", label=view.title)
