"""A page's idea as HTML. In the app, Streamlit sets the same Markdown."""

import re
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from chalkstep.views.core.page import Page


def _formula(latex: str, options: dict[str, Any]) -> str:
    markup = convert(latex, display="block" if options["display_mode"] else "inline")
    # As in LaTeX: a bar grows only when asked to, and a sign after = or ( is no operation.
    markup = re.sub(r"<mo\b(?![^>]*stretchy)", '<mo stretchy="false"', markup)
    return re.sub(
        r"(&#x000(?:3D|28);</mo><mo)(?=[^>]*>&#x0(?:2212|002B);)", r'\1 form="prefix"', markup
    )


MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, renderer=_formula)


def idea_of(page: Page) -> str:
    return str(MARKDOWN.render(f"## The idea\n\n{page.idea}")) if page.idea else ""
