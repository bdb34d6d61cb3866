"""One HTML file that plays a run with no server, from the same player code."""

import base64
import html
import json
import re

import msgspec

from . import bundle
from .protocol.scenes import Controls, Shown

PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · Chalkstep</title>
<style>
{styles}
:root {{ color-scheme: light dark; }}
body {{ margin: 0 14px; background: light-dark(#fff, #12151d); font-family: system-ui; }}
h1 {{ margin: 0; font-size: 19px; line-height: 52px; }}
main {{ position: relative; }}
</style>
<script type="importmap">{imports}</script>
<h1>{title}</h1>
<main></main>
<script type="module">
import {{ playAlone }} from "chalkstep/alone.js";

playAlone(document.querySelector("main"), {shown}, "{plotly}");
</script>
</html>
"""


def data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def styles_with_fonts() -> str:
    return re.sub(
        r"\.\./(fonts/[\w-]+\.woff2)",
        lambda path: data_url("font/woff2", (bundle.PLAYER / path[1]).read_bytes()),
        bundle.styles(),
    )


def run_alone(shown: Shown) -> Shown:
    """A file that shows a run need not give away a table's other columns, or its name."""
    nothing = Controls([], [], [], 0, "")
    return msgspec.structs.replace(shown, table=None, address="", menu=None, controls=nothing)


def offline_page(title: str, shown: Shown) -> str:
    imports = {
        name: data_url("text/javascript", source.encode())
        for name, source in bundle.modules().items()
    }
    return PAGE.format(
        title=html.escape(title),
        styles=styles_with_fonts(),
        imports=json.dumps({"imports": imports}),
        shown=msgspec.json.encode(run_alone(shown)).decode().replace("<", "\\u003c"),
        plotly=base64.b64encode(bundle.gzipped_plotly()).decode(),
    )
