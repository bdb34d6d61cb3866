"""One HTML file that plays a run with no server, from the same player code."""

import base64
import html
import json
import re

from . import assets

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
import {{ bytesOf }} from "chalkstep/film.js";
import {{ Player }} from "chalkstep/player.js";

new Player(document.querySelector("main"), null).receive(bytesOf("{message}"));
</script>
</html>
"""


def data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def plotly_data_url() -> str:
    return data_url("application/gzip", assets.packed_plotly())


def offline_page(title: str, message: bytes) -> str:
    # A module in a data URL has no folder, so it cannot import by a relative path.
    imports = {
        f"chalkstep/{name}": data_url(
            "text/javascript", assets.read(name).replace('from "./', 'from "chalkstep/').encode()
        )
        for name in assets.MODULES
    }
    styles = re.sub(
        r"fonts/[\w-]+\.woff2",
        lambda path: data_url("font/woff2", (assets.STATIC / path[0]).read_bytes()),
        assets.styles(),
    )
    return PAGE.format(
        title=html.escape(title),
        styles=styles,
        imports=json.dumps({"imports": imports}),
        message=base64.b64encode(message).decode(),
    )
