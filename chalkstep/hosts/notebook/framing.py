"""The page inside a cell's iframe, which keeps the player's keys and styles from the notebook."""

import base64
import gzip
import json
from functools import cache

from chalkstep.engine.offline import styles_with_fonts

from ..web.files import linked, read

FRAME_STYLE = "display:block;width:100%;border:0"


def page(module: str, argument: str = "null") -> str:
    """Returns a page that calls `start`, in one of this folder's modules, with a JSON argument."""
    call = f'boot("{_packed(module)}", {argument});'.replace("<", "\\u003c")
    script = f'<script type="module">{linked("notebook/boot.js")}{call}</script>'
    return f'<!doctype html><html lang="en"><meta charset="utf-8"><body>{script}'


@cache
def _packed(module: str) -> str:
    """Returns the script and the styles compressed, as a notebook saves them in every cell."""
    styles = styles_with_fonts() + read("notebook/frame.css")
    content = json.dumps({"script": linked(f"notebook/{module}"), "styles": styles})
    return base64.b64encode(gzip.compress(content.encode(), mtime=0)).decode()
