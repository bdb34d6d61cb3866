"""A page's idea as HTML. In the app, Streamlit sets the same Markdown."""

from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from chalkstep.views.core.page import Page


def _formula(latex: str, options: dict[str, Any]) -> str:
    return convert(latex, display="block" if options["display_mode"] else "inline")


MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, renderer=_formula)


def idea_of(page: Page) -> str:
    return str(MARKDOWN.render(f"## The idea\n\n{page.idea}")) if page.idea else ""
