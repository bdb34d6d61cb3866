"""A scene too large for a link, as a file: the same link, inside a little JSON."""

import json

from .dataset import BadInput

SUFFIX = ".chalkstep"
VERSION = 1
# A link holds no quote or bracket, and a file full of them would take long to parse.
MOST_PUNCTUATION = 1000


def write_scene_file(page: str, query: str) -> str:
    return json.dumps({"chalkstep": "scene", "version": VERSION, "page": page, "query": query})


def read_scene_file(content: bytes) -> tuple[str, str]:
    """Returns the page and the link's query."""
    try:
        if sum(map(content.count, b'"[{')) > MOST_PUNCTUATION:
            raise ValueError
        scene = json.loads(content)
        kind, version, page, query = (
            scene[key] for key in ("chalkstep", "version", "page", "query")
        )
    except (ValueError, LookupError, TypeError, RecursionError):
        raise BadInput("This is not a whole Chalkstep scene file.") from None
    if (kind, version) != ("scene", VERSION):
        raise BadInput(
            f"This release reads scene files of version {VERSION}; this file is another."
        )
    return str(page), str(query)
